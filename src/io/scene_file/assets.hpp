#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "io/file.hpp"
#include "io/scene_file/scene_tree.hpp"
#include "io/scene_file/value.hpp"
#include "sfumato/error.hpp"
#include "sfumato/image.hpp"
#include "sfumato/model.hpp"

namespace sfumato::scene_file {

/// What has been read from one file.
struct Contents {
  std::shared_ptr<const Bitmap> bitmap{};
  std::shared_ptr<const Model> model{};
  std::map<UpAxis, std::shared_ptr<const Model>> upright{};  ///< The model, with that axis turned to +Y.
  Folders allowed{};                                         ///< The folders that the model was allowed to read.
  std::vector<Diagnostic> warnings{};
};

struct AssetCache {
  std::map<std::filesystem::path, std::filesystem::path> real_paths{};  ///< Where each name led when it was first used.
  std::map<std::filesystem::path, Contents> contents{};                 ///< By real path.
};

/// The models and images that a scene file names. They are read once all its keys are known to be right: side by
/// side, and each once, however often it is named.
class Assets {
 public:
  /// Models may also read the `allowed` folders.
  explicit Assets(AssetCache& cache, Folders allowed = {}) : cache_(cache), allowed_(std::move(allowed)) {}

  /// `into` must stay where it is until read_all() has filled it. Fails at `path` if there is no such file,
  /// and the cache does not have it.
  void request(const Value& path, std::shared_ptr<const Bitmap>& into);
  /// The model's axis `up` is turned to +Y; without one, the axis that is usual for its format.
  void request(const Value& path, std::optional<UpAxis> up, std::shared_ptr<const Model>& into);

  void read_all(const WarningHandler& warn) const;

 private:
  struct File {
    std::filesystem::path path{};
    Contents* contents = nullptr;
    std::vector<std::pair<std::optional<UpAxis>, std::shared_ptr<const Model>*>> models{};
    std::vector<std::shared_ptr<const Bitmap>*> bitmaps{};

    void read(const Folders& allowed) const;
  };

  File& file_at(const Value& path);

  AssetCache& cache_;
  Folders allowed_;
  Listings listings_;
  std::vector<File> files_;
  std::map<const Contents*, std::size_t> index_by_contents_;
};

}  // namespace sfumato::scene_file
