// A binary FBX file is a tree of records. Each has the offset of its end, a name, properties, and records of its own.
#include "io/assimp/fbx_outline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>

#include "io/parse.hpp"
#include "sfumato/limits.hpp"
#include "util/require.hpp"
#include "util/stop.hpp"

namespace sfumato {
namespace {

constexpr std::size_t kVersionOffset = 23;

class BinaryOutline {
 public:
  BinaryOutline(std::string_view bytes, const std::filesystem::path& file) : bytes_(bytes), file_(file) {}

  /// Walks the records, and returns the bytes that their arrays inflate to.
  double read() {
    skip(kVersionOffset);
    const auto version = take<std::uint32_t>();
    if (version < 7000) {
      throw Error{{{file_},
                   fmt::format("this is FBX {:.1f}, which is too old to read", version / 1000.0),
                   "export it as FBX 2011 or later, or as glTF"}};
    }
    has_long_sizes_ = version >= 7500;
    while (read_record(1)) continue;
    return array_bytes_;
  }

 private:
  void skip(std::uint64_t count) {
    if (count > bytes_.size() - offset_) throw cut_off(file_, offset_ + std::min(count, ~offset_), bytes_.size());
    offset_ += count;
  }

  template <class T>
  T take() {
    skip(sizeof(T));
    return load<T>(&bytes_[offset_ - sizeof(T)], std::endian::little);
  }

  std::uint64_t take_size() { return has_long_sizes_ ? take<std::uint64_t>() : take<std::uint32_t>(); }

  void require(bool holds) const {
    if (holds) return;
    throw Error{{{file_}, fmt::format("the file is damaged near byte {}", offset_), kCopyAgain}};
  }

  /// Reads one record. Returns false for the record of zeros that ends a list.
  bool read_record(int level) {
    check_stop_in_loop();
    if (level > limits::kNesting) require_at_most(level, limits::kNesting, "levels of records", {file_});
    const std::uint64_t end = take_size();
    const std::uint64_t properties = take_size();
    take_size();  // of the properties
    skip(take<std::uint8_t>());
    if (end == 0) return false;
    if (end > bytes_.size()) throw cut_off(file_, end, bytes_.size());
    for (std::uint64_t i = 0; i < properties; ++i) read_property();
    while (offset_ < end && read_record(level + 1)) continue;
    require(offset_ == end);
    return true;
  }

  void read_property() {
    constexpr std::string_view kCodes = "CYIFDLcbifdl";  // single values, and then arrays
    constexpr std::array<int, 12> kSizes{1, 2, 4, 4, 8, 8, 1, 1, 4, 4, 8, 8};
    const char code = take<char>();
    if (code == 'S' || code == 'R') return skip(take<std::uint32_t>());
    const std::size_t type = kCodes.find(code);
    require(type != std::string_view::npos);
    if (code < 'a') return skip(kSizes[type]);
    array_bytes_ += double(take<std::uint32_t>()) * kSizes[type];
    take<std::uint32_t>();  // whether it is deflated
    skip(take<std::uint32_t>());
  }

  std::string_view bytes_;
  const std::filesystem::path& file_;
  std::uint64_t offset_ = 0;
  bool has_long_sizes_ = false;
  double array_bytes_ = 0;
};

}  // namespace

double fbx_array_bytes(std::string_view bytes, const std::filesystem::path& file) {
  return bytes.starts_with("Kaydara FBX Binary") ? BinaryOutline{bytes, file}.read() : 0;
}

}  // namespace sfumato
