#include "io/scene_file/assets.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <exception>
#include <system_error>

#include "io/scene_file/convert.hpp"
#include "sfumato/modelling.hpp"
#include "sfumato/read_model.hpp"

namespace sfumato::scene_file {
namespace {

/// Hangs the model from a node that turns `up` to +Y, so that the object's own placing keys apply to it upright.
std::shared_ptr<const Model> turned_upright(const std::shared_ptr<const Model>& model, UpAxis up) {
  if (up == UpAxis::kY) return model;
  constexpr Matrix kZToY{{{1, 0, 0, 0}, {0, 0, 1, 0}, {0, -1, 0, 0}}};
  constexpr Matrix kXToY{{{0, -1, 0, 0}, {1, 0, 0, 0}, {0, 0, 1, 0}}};
  return std::make_shared<const Model>(place_copies(*model, {up == UpAxis::kZ ? &kZToY : &kXToY, 1}));
}

}  // namespace

void Assets::request(const Value& path, std::shared_ptr<const Bitmap>& into) {
  if (!take_asset(path, into)) file_at(path).bitmaps.push_back(&into);
}

void Assets::request(const Value& path, std::optional<UpAxis> up, std::shared_ptr<const Model>& into) {
  if (!take_asset(path, into)) file_at(path).models.emplace_back(up, &into);
}

void Assets::read_all(const WarningHandler& warn) const {
  // Kept until all are read, so that messages come in the same order on any number of threads.
  std::vector<std::exception_ptr> faults(files_.size());
  tbb::parallel_for(std::size_t{0}, files_.size(), [&](std::size_t i) {
    try {
      files_[i].read(allowed_);
    } catch (...) {  // an exception that left here would cut short the parallel loops of other files
      faults[i] = std::current_exception();
    }
  });
  for (std::size_t i = 0; i < files_.size(); ++i) {
    for (const Diagnostic& warning : files_[i].contents->warnings) warn(warning);
    if (faults[i]) std::rethrow_exception(faults[i]);
  }
}

void Assets::File::read(const Folders& allowed) const {
  if (!models.empty() && (!contents->model || contents->allowed != allowed)) {
    *contents = {.allowed = allowed};
    const auto keep = [&](const Diagnostic& warning) { contents->warnings.push_back(warning); };
    contents->model = read_model(path, keep, allowed);
  }
  for (const auto& [given, into] : models) {
    const UpAxis up = given.value_or(contents->model->up);
    std::shared_ptr<const Model>& upright = contents->upright[up];
    if (!upright) upright = turned_upright(contents->model, up);
    *into = upright;
  }
  if (!bitmaps.empty() && !contents->bitmap) contents->bitmap = std::make_shared<const Bitmap>(read_bitmap(path));
  for (auto* into : bitmaps) *into = contents->bitmap;
}

Assets::File& Assets::file_at(const Value& path) {
  std::filesystem::path name;
  read(&path, name);
  File file{listings_.respelt(name)};
  if (!cache_.real_paths.contains(name)) {
    std::error_code fault;
    const std::filesystem::path real = std::filesystem::canonical(file.path, fault);
    if (fault) {
      throw Error{{locate(path.place), fmt::format("cannot read '{}': {}", file.path.string(), fault.message()),
                   path.is_override() ? "check the path" : "check the path, which is relative to the scene file"}};
    }
    cache_.real_paths.emplace(name, real);
  }
  file.contents = &cache_.contents[cache_.real_paths.at(name)];
  const auto [entry, is_new] = index_by_contents_.try_emplace(file.contents, files_.size());
  if (is_new) files_.push_back(file);
  return files_[entry->second];
}

}  // namespace sfumato::scene_file
