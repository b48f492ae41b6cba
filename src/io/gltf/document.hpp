#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/gltf/container.hpp"
#include "io/gltf/json.hpp"

namespace sfumato::gltf {

/// The size of `count` elements that the file does not store in full. Throws at `where` if that is past our limit.
std::size_t expanded_size(std::size_t count, std::size_t element_size, const Json& where);

/// An open glTF file: its JSON, and its buffers, which are read and decompressed when first needed.
/// Many threads may use one at once.
class Document {
 public:
  explicit Document(const std::filesystem::path& file);

  [[nodiscard]] Json root() const { return json_.root(); }
  [[nodiscard]] const std::filesystem::path& file() const { return file_; }

  /// The bytes of an entry of `bufferViews`.
  std::string_view view_bytes(const Json& view);

  /// Keeps a warning for later, once however often it is given.
  void warn(const Diagnostic& warning);
  /// Hands over the warnings on this thread, in an order that does not depend on the others.
  void report_warnings(const WarningHandler& handler) const;

 private:
  struct LazyBytes {
    std::mutex mutex;
    std::optional<std::string> bytes;
  };

  std::string_view buffer_bytes(const Json& buffer);
  std::string_view slice(const Json& range);

  std::filesystem::path file_;
  std::string bytes_;
  Chunks chunks_;
  JsonFile json_;
  std::vector<LazyBytes> buffers_;
  std::vector<LazyBytes> decompressed_views_;
  std::mutex warnings_mutex_;
  std::map<std::string, Diagnostic> warnings_;
};

}  // namespace sfumato::gltf
