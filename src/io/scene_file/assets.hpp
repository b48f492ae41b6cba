#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <vector>

#include "io/scene_file/value.hpp"
#include "sfumato/error.hpp"
#include "sfumato/image.hpp"
#include "sfumato/model.hpp"

namespace sfumato::scene_file {

/// The models and images that a scene file names. They are read once all its keys are known to be right: side by
/// side, and each once, however often it is named.
class Assets {
 public:
  /// `into` must stay where it is until read_all() has filled it. Fails at `path` if there is no such file.
  void request(const Value& path, std::shared_ptr<const Model>& into);
  void request(const Value& path, std::shared_ptr<const Bitmap>& into);

  void read_all(const WarningHandler& warn) const;

 private:
  struct File {
    std::filesystem::path path{};
    std::vector<std::shared_ptr<const Model>*> models{};
    std::vector<std::shared_ptr<const Bitmap>*> bitmaps{};

    void read(const WarningHandler& warn) const;
  };

  File& file_at(const Value& path);

  std::vector<File> files_;
  std::map<std::filesystem::path, std::size_t> index_by_canonical_path_;
};

}  // namespace sfumato::scene_file
