#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/gltf/json.hpp"
#include "io/model_files.hpp"

namespace sfumato::gltf {

struct Chunks {
  std::string_view json{};
  std::optional<std::string_view> binary{};
};

/// Splits a GLB file. Anything else is taken to be all JSON.
Chunks split_chunks(std::string_view bytes, const std::filesystem::path& file);

/// Whether there is a URI, and it names a file and does not hold the bytes itself.
inline bool names_file(const Json& uri) { return uri && !uri.text().starts_with("data:"); }

/// The bytes that a data URI holds (RFC 2397).
std::string data_of(const Json& uri);

/// A buffer view's EXT_meshopt_compression or KHR_meshopt_compression object, which may be absent.
Json meshopt_of(const Json& view);

/// Decompresses a buffer view, as that object describes.
std::string decode_meshopt(const Json& extension, std::string_view compressed);

/// An open glTF file: its JSON, and its buffers, which are read and decompressed when first needed.
/// Many threads may use one at once.
class Document {
 public:
  /// `bytes` are the whole of the model's file. They and `files` must outlive the document.
  Document(std::string_view bytes, const ModelFiles& files);

  [[nodiscard]] Json root() const { return json_.root(); }
  [[nodiscard]] const ModelFiles& files() const { return files_; }
  [[nodiscard]] const std::filesystem::path& file() const { return files_.model(); }
  /// The bytes of the file and of its buffers' files.
  [[nodiscard]] double stored_size() const { return stored_size_; }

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

  /// Where a buffer's bytes are kept, which is one place for all that name the same file; or why there are none.
  struct Source {
    LazyBytes* bytes = nullptr;
    std::filesystem::path file{};
    Diagnostic fault{};
  };

  Source source_of(const Json& buffer);
  std::string_view buffer_bytes(const Json& buffer);
  std::string_view slice(const Json& range);

  const ModelFiles& files_;
  double stored_size_;
  Chunks chunks_;
  JsonFile json_;
  std::vector<Source> sources_;
  std::vector<LazyBytes> data_buffers_;
  std::map<std::filesystem::path, LazyBytes> file_buffers_;
  std::vector<LazyBytes> decompressed_views_;
  std::mutex warnings_mutex_;
  std::map<std::string, Diagnostic> warnings_;
};

}  // namespace sfumato::gltf
