#include "io/ply/ply_file.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "io/file.hpp"
#include "io/model/formats.hpp"
#include "io/parse.hpp"
#include "util/stop.hpp"

namespace sfumato {
namespace {

struct TypeName {
  std::string_view name;
  std::string_view sized_name;
  std::size_t bytes;
};

/// In the order of PlyType.
constexpr std::array<TypeName, 10> kTypes{{{"char", "int8", 1},
                                           {"uchar", "uint8", 1},
                                           {"short", "int16", 2},
                                           {"ushort", "uint16", 2},
                                           {"int", "int32", 4},
                                           {"uint", "uint32", 4},
                                           {"int64", "int64", 8},
                                           {"uint64", "uint64", 8},
                                           {"float", "float32", 4},
                                           {"double", "float64", 8}}};

/// The file that a line of the header names as a texture, if it does.
std::optional<std::string_view> texture_named_in(std::string_view line) {
  const bool names_one = take_word(line) == "comment" && lower_case(take_word(line)) == "texturefile";
  return names_one ? std::optional{as_name(line)} : std::nullopt;
}

}  // namespace

std::optional<std::size_t> PlyElement::find(std::initializer_list<std::string_view> names) const {
  for (std::size_t i = 0; i < properties.size(); ++i) {
    if (std::ranges::find(names, properties[i].name) != names.end()) return i;
  }
  return std::nullopt;
}

PlyFile::PlyFile(std::string_view bytes, const std::filesystem::path& file) : text_(bytes, file), rest_(text_.all()) {
  if (lower_case(take_word(rest_)) != "ply") {
    throw Error{{{file}, "this is not a PLY file: it does not start with 'ply'", "check its extension"}};
  }
  for (std::string_view keyword; keyword != "end_header";) {
    if (rest_.empty()) throw Error{{{file}, "the file is cut off: it has no 'end_header'", kCopyAgain}};
    std::string_view line = take_line(rest_);
    if (const auto name = texture_named_in(line)) textures_.emplace_back(*name);
    keyword = take_word(line);
    read_header_line(keyword, line);
  }
  header_size_ = text_.all().size() - rest_.size();
  if (text_.all().size() < least_size(0)) throw too_short();
  std::erase_if(elements_, [](const PlyElement& element) { return element.count == 0 || element.properties.empty(); });
}

void PlyFile::read_header_line(std::string_view keyword, std::string_view rest) {
  const std::string_view word = take_word(rest);
  if (keyword == "format" && word != "ascii") {
    if (word != "binary_little_endian" && word != "binary_big_endian") {
      throw Error{
          {text_.locate(word), "PLY has no such format", "write ascii, binary_little_endian or binary_big_endian"}};
    }
    order_ = word == "binary_big_endian" ? std::endian::big : std::endian::little;
  } else if (keyword == "element") {
    elements_.push_back({lower_case(word), text_.number<std::uint32_t>(take_word(rest))});
  } else if (keyword == "property") {
    if (elements_.empty()) throw Error{{text_.locate(keyword), "this property belongs to no element", kCopyAgain}};
    PlyProperty& property = elements_.back().properties.emplace_back();
    if (word == "list") property.length_type = type_named(take_word(rest));
    property.type = type_named(word == "list" ? take_word(rest) : word);
    property.name = lower_case(trimmed(rest));
  }
}

PlyType PlyFile::type_named(std::string_view word) const {
  for (std::size_t i = 0; i < kTypes.size(); ++i) {
    if (word == kTypes[i].name || word == kTypes[i].sized_name) return static_cast<PlyType>(i);
  }
  throw Error{{text_.locate(word), fmt::format("PLY has no type '{:.40}'", word),
               "the types are char, uchar, short, ushort, int, uint, float and double"}};
}

std::size_t PlyFile::least_size(std::size_t list_length) const {
  const auto bytes_of = [&](PlyType type) { return order_ ? kTypes[static_cast<std::size_t>(type)].bytes : 1; };
  std::size_t size = header_size_;
  for (const PlyElement& element : elements_) {
    for (const auto& [name, type, length_type] : element.properties) {
      size += element.count * (length_type ? bytes_of(*length_type) + list_length * bytes_of(type) : bytes_of(type));
    }
  }
  return size;
}

/// The error for a file too short for its header. The size that is reported assumes lists of three.
Error PlyFile::too_short() const {
  const std::size_t size = text_.all().size();
  return cut_off(text_.file(), std::max(least_size(3), size + 1), size);
}

Location PlyFile::place() const { return order_ ? Location{text_.file()} : text_.locate(rest_.substr(0, 0)); }

std::size_t PlyFile::bytes_left() const {
  return std::ranges::all_of(rest_, [](char c) { return c >= 0 && c <= ' '; }) ? 0 : rest_.size();
}

template <class T>
void PlyFile::take_binary(std::span<double> values) {
  if (rest_.size() < values.size() * sizeof(T)) throw too_short();
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = static_cast<double>(load<T>(&rest_[i * sizeof(T)], *order_));
  rest_.remove_prefix(values.size() * sizeof(T));
}

[[gnu::always_inline]] inline void PlyFile::take(PlyType type, std::span<double> values) {
  if (!order_) {
    for (double& value : values) value = text_.number<double>(take_word(rest_));
    return;
  }
  switch (type) {
    case PlyType::kInt8:
      return take_binary<std::int8_t>(values);
    case PlyType::kUint8:
      return take_binary<std::uint8_t>(values);
    case PlyType::kInt16:
      return take_binary<std::int16_t>(values);
    case PlyType::kUint16:
      return take_binary<std::uint16_t>(values);
    case PlyType::kInt32:
      return take_binary<std::int32_t>(values);
    case PlyType::kUint32:
      return take_binary<std::uint32_t>(values);
    case PlyType::kInt64:
      return take_binary<std::int64_t>(values);
    case PlyType::kUint64:
      return take_binary<std::uint64_t>(values);
    case PlyType::kFloat:
      return take_binary<float>(values);
    case PlyType::kDouble:
      return take_binary<double>(values);
  }
}

std::size_t PlyFile::take_length(const PlyProperty& list) {
  double length = 0;
  take(*list.length_type, {&length, 1});
  const bool possible = length >= 0 && length <= double(text_.all().size()) && length == double(std::int64_t(length));
  if (possible) return static_cast<std::size_t>(length);
  throw Error{{place(), fmt::format("a list of '{}' cannot be {} long", list.name, length), kCopyAgain}};
}

/// Throws if a row of text has words left over: a wrong count would otherwise shift all that follows, unnoticed.
void PlyFile::end_line(const PlyElement& element) {
  const std::string_view more = trimmed(take_line(rest_));
  if (more.empty() || more.starts_with('#') || more.front() == '\0' || more.front() == '\x1a') return;
  throw Error{{text_.locate(more), fmt::format("this line does not fit the header's '{}'", element.name),
               "check the header's counts and properties, or export the file again"}};
}

const PlyRow& PlyFile::read_row(const PlyElement& element) {
  check_stop_in_loop();
  row_.starts_.resize(element.properties.size() + 1);
  std::size_t end = 0;
  for (std::size_t i = 0; i < element.properties.size(); ++i) {
    const PlyProperty& property = element.properties[i];
    const std::size_t length = property.length_type ? take_length(property) : 1;
    if (row_.values_.size() < end + length) row_.values_.resize(end + length);
    take(property.type, std::span{row_.values_}.subspan(end, length));
    row_.starts_[i + 1] = end += length;
  }
  if (!order_) end_line(element);
  return row_;
}

void find_ply_sidecars(const ModelFiles& files, Sidecars& sidecars) {
  constexpr std::size_t kLongestHeader = 1 << 20;
  const std::string start = read_file(files.model(), kLongestHeader);
  for (std::string_view header = std::string_view{start}.substr(0, start.find("\nend_header")); !header.empty();) {
    if (const auto name = texture_named_in(take_line(header))) sidecars[files.model()].emplace(*name);
  }
}

}  // namespace sfumato
