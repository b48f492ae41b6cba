#include "io/gltf/container.hpp"

#include <fmt/format.h>

#include <bit>
#include <cstdint>

#include "io/gltf/json.hpp"
#include "io/parse.hpp"

namespace sfumato::gltf {
namespace {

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

}  // namespace sfumato::gltf
