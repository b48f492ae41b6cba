#include "io/gltf/document.hpp"

#include <fmt/format.h>

#include "io/file.hpp"
#include "io/gltf/meshopt.hpp"
#include "io/gltf/uri.hpp"
#include "io/parse.hpp"

namespace sfumato::gltf {
namespace {

std::string read_buffer(const Json& uri, const std::optional<std::filesystem::path>& file) {
  if (!file) return data_of(uri);
  try {
    std::string bytes = read_file(*file);
    require_content(bytes, *file);
    return bytes;
  } catch (const Error& error) {
    uri.fail(fmt::format("names '{}': {}", file->string(), error.diagnostic().problem), error.diagnostic().remedy);
  }
}

}  // namespace

std::size_t expanded_size(std::size_t count, std::size_t element_size, const Json& where) {
  constexpr std::size_t kMostBytes = std::size_t{1} << 31;
  if (element_size > 0 && count > kMostBytes / element_size) {
    where.fail(fmt::format("expands to {} elements of {} bytes, past the limit of 2 GiB", count, element_size),
               "if that count is right, split the mesh");
  }
  return count * element_size;
}

Document::Document(const std::filesystem::path& file)
    : file_(file), bytes_(read_file(file)), chunks_(split_chunks(bytes_, file)), json_(chunks_.json, file) {
  const Json version = root()["asset"]["version"];
  if (!version.text().starts_with("2")) version.fail(fmt::format("is {}", version.text()), "convert it to glTF 2.0");
  buffers_ = std::vector<LazyBytes>(root()["buffers"].items().size());
  decompressed_views_ = std::vector<LazyBytes>(root()["bufferViews"].items().size());
}

std::string_view Document::buffer_bytes(const Json& buffer) {
  const std::size_t length = buffer["byteLength"].whole();
  const auto checked = [&](std::string_view bytes, std::string_view source) {
    if (bytes.size() < length) {
      buffer.fail(fmt::format("is cut off: {} should have {} bytes, and has {}", source, length, bytes.size()),
                  "copy or download it again");
    }
    return bytes;
  };
  const Json uri = buffer["uri"];
  if (!uri && buffer.position() == 0 && chunks_.binary) return checked(*chunks_.binary, "the binary chunk");

  LazyBytes& lazy = buffers_[buffer.position()];
  const std::scoped_lock lock{lazy.mutex};
  if (!lazy.bytes) {
    const auto source = file_of(uri, file_.parent_path());
    std::string bytes = read_buffer(uri, source);
    checked(bytes, source ? fmt::format("'{}'", source->string()) : "its data URI");
    lazy.bytes = std::move(bytes);
  }
  return *lazy.bytes;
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
  Json meshopt = view.extension("EXT_meshopt_compression");
  if (!meshopt) meshopt = view.extension("KHR_meshopt_compression");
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
