#include "io/gltf/document.hpp"

#include <fmt/format.h>

#include <bit>
#include <cstdint>

#include "io/file.hpp"
#include "io/parse.hpp"

namespace sfumato::gltf {
namespace {

/// Version 1.0 keeps its parts by name and not in lists, and need not give its version.
void require_version_2(const Json& root) {
  constexpr std::string_view kConvert = "convert it to glTF 2.0";
  if (root["meshes"].is_object()) root.fail("is glTF 1.0", kConvert);
  const Json version = root["asset"]["version"];
  if (!version.text().starts_with("2")) version.fail(fmt::format("is {}", version.text()), kConvert);
}

static_assert(std::endian::native == std::endian::little, "glTF's numbers are read in place");

constexpr std::size_t kHeaderSize = 12;      // "glTF", version, length
constexpr std::size_t kChunkHeaderSize = 8;  // length, type

std::size_t word_at(std::string_view bytes, std::size_t offset) { return load<std::uint32_t>(&bytes[offset]); }

Chunks split_glb(std::string_view bytes, const std::filesystem::path& file) {
  const auto require_size = [&](std::size_t size) {
    if (size > bytes.size()) throw cut_off(file, size, bytes.size());
  };
  require_size(kHeaderSize);
  if (const std::size_t version = word_at(bytes, 4); version != 2) {
    throw Error{{{file}, fmt::format("this is version {} of GLB", version), "convert it to glTF 2.0"}};
  }
  const std::size_t length = word_at(bytes, 8);
  require_size(length);

  Chunks chunks;
  for (std::size_t offset = kHeaderSize; offset + kChunkHeaderSize <= length && !chunks.binary;) {
    const std::size_t size = word_at(bytes, offset);
    const std::string_view type = bytes.substr(offset + 4, 4);
    offset += kChunkHeaderSize;
    require_size(offset + size);
    if (type == "JSON") chunks.json = bytes.substr(offset, size);
    if (type.starts_with("BIN")) chunks.binary = bytes.substr(offset, size);
    offset += size;
  }
  if (chunks.json.empty()) throw Error{{{file}, "this GLB file has no JSON chunk", std::string{kExportAgain}}};
  return chunks;
}

}  // namespace

Chunks split_chunks(std::string_view bytes, const std::filesystem::path& file) {
  Chunks chunks = bytes.starts_with("glTF") ? split_glb(bytes, file) : Chunks{bytes};
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (chunks.json.starts_with(kByteOrderMark)) chunks.json.remove_prefix(kByteOrderMark.size());
  while (chunks.json.ends_with('\0')) chunks.json.remove_suffix(1);  // some exporters pad with zeros, not spaces
  return chunks;
}

Document::Document(std::string_view bytes, const ModelFiles& files)
    : files_(files),
      stored_size_(static_cast<double>(bytes.size())),
      chunks_(split_chunks(bytes, file())),
      json_(chunks_.json, file()) {
  require_version_2(root());
  if (json_.was_escaped()) {
    warn(root().diagnose("has names that are not UTF-8, whose bytes are shown as %XX", "save it as UTF-8"));
  }
  data_buffers_ = std::vector<LazyBytes>(root()["buffers"].items().size());
  decompressed_views_ = std::vector<LazyBytes>(root()["bufferViews"].items().size());
  for (const Json& buffer : root()["buffers"].items()) sources_.push_back(source_of(buffer));
}

Document::Source Document::source_of(const Json& buffer) {
  if (!names_file(buffer["uri"])) return {.bytes = &data_buffers_[buffer.position()]};
  try {
    const std::filesystem::path path = files_.find(buffer["uri"].text(), file());
    const auto [entry, is_new] = file_buffers_.try_emplace(path);
    std::error_code fault;
    if (const auto size = std::filesystem::file_size(path, fault); is_new && !fault) stored_size_ += double(size);
    return {.bytes = &entry->second, .file = path};
  } catch (const Error& error) {
    return {.fault = error.diagnostic()};  // which matters only if the buffer is needed
  }
}

std::string_view Document::buffer_bytes(const Json& buffer) {
  const std::size_t length = buffer["byteLength"].whole();
  const auto checked = [&](std::string_view bytes, const std::filesystem::path& source) {
    if (bytes.size() < length) {
      const std::string name = source.empty() ? "its data" : fmt::format("'{}'", source.string());
      buffer.fail(fmt::format("is cut off: {} should have {} bytes, and has {}", name, length, bytes.size()),
                  "copy or download it again");
    }
    return bytes;
  };
  const Json uri = buffer["uri"];
  if (!uri && buffer.position() == 0 && chunks_.binary) return checked(*chunks_.binary, {});

  const Source& source = sources_[buffer.position()];
  if (source.bytes == nullptr) uri.fail("is of no use: " + source.fault.problem, source.fault.remedy);
  const std::scoped_lock lock{source.bytes->mutex};
  std::optional<std::string>& bytes = source.bytes->bytes;
  if (!bytes && source.file.empty()) bytes = data_of(uri);
  try {
    if (!bytes) bytes = read_file(source.file);
    if (bytes->size() < length) require_content(*bytes, source.file);
  } catch (const Error& error) {
    uri.fail(fmt::format("names '{:.300}': {}", uri.text(), error.diagnostic().problem), error.diagnostic().remedy);
  }
  return checked(*bytes, source.file);
}

std::string_view Document::slice(const Json& range) {
  const std::string_view buffer = buffer_bytes(range["buffer"].in("buffers"));
  const std::size_t offset = range["byteOffset"].whole(0);
  const std::size_t length = range["byteLength"].whole();
  if (offset + length > buffer.size()) {
    range.fail(fmt::format("ends at byte {} of a buffer that has {}", offset + length, buffer.size()));
  }
  return buffer.substr(offset, length);
}

std::string_view Document::view_bytes(const Json& view) {
  const Json meshopt = meshopt_of(view);
  if (!meshopt) return slice(view);

  LazyBytes& lazy = decompressed_views_[view.position()];
  const std::scoped_lock lock{lazy.mutex};
  if (!lazy.bytes) lazy.bytes = decode_meshopt(meshopt, slice(meshopt));
  return *lazy.bytes;
}

void Document::warn(const Diagnostic& warning) {
  const std::scoped_lock lock{warnings_mutex_};
  warnings_.emplace(warning.problem, warning);
}

void Document::report_warnings(const WarningHandler& handler) const {
  for (const auto& [problem, warning] : warnings_) handler(warning);
}

}  // namespace sfumato::gltf
