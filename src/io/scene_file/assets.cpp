#include "io/scene_file/assets.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <exception>
#include <system_error>

#include "io/scene_file/convert.hpp"
#include "sfumato/read_model.hpp"

namespace sfumato::scene_file {

void Assets::request(const Value& path, std::shared_ptr<const Model>& into) { file_at(path).models.push_back(&into); }

void Assets::request(const Value& path, std::shared_ptr<const Bitmap>& into) { file_at(path).bitmaps.push_back(&into); }

void Assets::read_all(const WarningHandler& warn) const {
  // Kept until all are read, so that messages come in the same order on any number of threads.
  std::vector<std::vector<Diagnostic>> warnings(files_.size());
  std::vector<std::exception_ptr> faults(files_.size());
  tbb::parallel_for(std::size_t{0}, files_.size(), [&](std::size_t i) {
    try {
      files_[i].read([&](const Diagnostic& warning) { warnings[i].push_back(warning); });
    } catch (const Error&) {
      faults[i] = std::current_exception();
    }
  });
  for (std::size_t i = 0; i < files_.size(); ++i) {
    for (const Diagnostic& warning : warnings[i]) warn(warning);
    if (faults[i]) std::rethrow_exception(faults[i]);
  }
}

void Assets::File::read(const WarningHandler& warn) const {
  if (!models.empty()) {
    const std::shared_ptr<const Model> model = read_model(path, warn);
    for (auto* into : models) *into = model;
  }
  if (!bitmaps.empty()) {
    const auto bitmap = std::make_shared<const Bitmap>(read_bitmap(path));
    for (auto* into : bitmaps) *into = bitmap;
  }
}

Assets::File& Assets::file_at(const Value& path) {
  File file;
  read(&path, file.path);
  std::error_code fault;
  const std::filesystem::path canonical = std::filesystem::canonical(file.path, fault);
  if (fault) {
    throw Error{{locate(path.place), fmt::format("cannot read '{}': {}", file.path.string(), fault.message()),
                 path.is_override() ? "check the path" : "check the path, which is relative to the scene file"}};
  }
  const auto [entry, is_new] = index_by_canonical_path_.try_emplace(canonical, files_.size());
  if (is_new) files_.push_back(file);
  return files_[entry->second];
}

}  // namespace sfumato::scene_file
