#include "sfumato/load.hpp"

#include <algorithm>
#include <iterator>
#include <set>
#include <system_error>

#include "io/scene_file/material.hpp"

namespace sfumato {
namespace {

std::vector<const Bitmap*> bitmaps_in(const Scene& scene, const std::set<const Model*>& models) {
  std::vector<const Bitmap*> bitmaps;
  const auto gather = [&](const Material& material) {
    std::ranges::copy(scene_file::bitmaps_of(material), std::back_inserter(bitmaps));
  };
  for (const auto& [name, material] : scene.materials) gather(material);
  for (const Model* model : models) std::ranges::for_each(model->materials, gather);
  if (scene.environment) bitmaps.push_back(scene.environment->map.get());
  std::erase(bitmaps, nullptr);
  return bitmaps;
}

/// A bitmap does not record its file, so it is known by its texels.
bool holds_one_of(const std::filesystem::path& file, const std::vector<const Bitmap*>& bitmaps) {
  if (bitmaps.empty()) return false;
  try {
    const Bitmap held = read_bitmap(file);
    return std::ranges::any_of(bitmaps,
                               [&](const Bitmap* b) { return b->size == held.size && b->texels == held.texels; });
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

bool is_made_from(const Scene& scene, const std::filesystem::path& file) {
  std::error_code missing;
  if (!std::filesystem::exists(file, missing)) return false;
  const auto is_file = [&](const std::filesystem::path& path) {
    return std::filesystem::equivalent(path, file, missing);
  };

  std::set<const Model*> models;
  for (const Object& object : scene.objects) {
    if (const auto* model = std::get_if<std::shared_ptr<const Model>>(&object.geometry)) models.insert(model->get());
  }
  return is_file(scene.settings.mask.value_or("")) || std::ranges::any_of(models, is_file, &Model::file) ||
         holds_one_of(file, bitmaps_in(scene, models));
}

}  // namespace sfumato
