#include "scene/studio.hpp"

#include "scene/surroundings.hpp"

namespace sfumato {
namespace {

constexpr Color kBackdrop{0.8f, 0.8f, 0.81f};
constexpr Color kStudioFloor{0.55f, 0.55f, 0.55f};
constexpr Color kOutdoorFloor{0.42f, 0.39f, 0.34f};
constexpr Color kClay{0.62f, 0.5f, 0.42f};
constexpr Lamp kSun{.type = LightType::kSun, .color = {1, 0.93f, 0.82f}, .strength = 2.7f, .angle = 2};
constexpr Double2 kSunPlace{-48, 46};  // degrees round from the camera, and up

// In diagonals of the subject. The gap keeps the floor out of a flat base.
constexpr double kFloorWidth = 60;
constexpr double kFloorGap = 2e-4;

/// Under a name that the scene does not use yet.
std::string add_material(Scene& scene, Material material) {
  while (scene.materials.contains(material.name)) material.name += '+';
  return scene.materials.emplace(material.name, material).first->first;
}

Material clay_in_place_of(const Material& material) {
  Material clay{.name = material.name, .color = {kClay}, .roughness = {0.6f}, .specular = {0.5f}};
  if (!material.emission.texture) clay.emission = material.emission;
  clay.emits_from_back = material.emits_from_back;
  clay.opacity = material.opacity;
  clay.opacity_cutoff = material.opacity_cutoff;
  clay.normal = material.normal;
  return clay;
}

std::shared_ptr<const Model> clay_in_place_of(Model model) {
  for (Material& material : model.materials) material = clay_in_place_of(material);
  std::map<std::shared_ptr<const Mesh>, std::shared_ptr<const Mesh>> uncoloured;
  for (Node& node : model.nodes) {
    for (Part& part : node.parts) {
      if (part.mesh->colors.empty()) continue;
      std::shared_ptr<const Mesh>& plain = uncoloured[part.mesh];
      if (!plain) {
        Mesh copy = *part.mesh;
        copy.colors = {};
        plain = std::make_shared<const Mesh>(std::move(copy));
      }
      part.mesh = plain;
    }
  }
  return std::make_shared<const Model>(std::move(model));
}

}  // namespace

void add_studio_light(Scene& scene, const Transform& eye) {
  Settings& settings = scene.settings;
  const double azimuth = atan2(-eye.x.z, eye.x.x) / radians(1);
  if (settings.look == Look::kOutdoor) {
    const auto sky = paint_sky(direction_at(kSunPlace[0], kSunPlace[1]), cast<double>(to_vec(kOutdoorFloor)));
    scene.environment = {.map = sky, .rotate = azimuth};
    scene.lights.push_back({kSun, {.rotate = {-kSunPlace[1], azimuth + kSunPlace[0], 0}}});
    return;
  }
  scene.environment = {.map = paint_soft_boxes(), .rotate = azimuth};
  if (!settings.transparent && !settings.background) {
    settings.background = settings.look == Look::kWhite ? Color{1, 1, 1} : kBackdrop;
  }
}

void add_studio_floor(Scene& scene, const Bounds<double>& bounds, const Transform& eye) {
  const double diagonal = length(bounds.size());
  const Point centre{bounds.centre().x, bounds.low.y - kFloorGap * diagonal, bounds.centre().z};
  if (eye.origin.y <= centre.y) return;
  const Color color = scene.settings.look == Look::kOutdoor ? kOutdoorFloor : kStudioFloor;
  scene.objects.push_back({.geometry = Shape{ShapeType::kDisk, to_array(splat(kFloorWidth * diagonal))},
                           .placement = {.position = to_array(centre)},
                           .material = add_material(scene, {.name = "studio floor", .color = {color}, .specular = {0}}),
                           .shadow_catcher = true});
}

void turn_to_clay(Scene& scene) {
  for (auto& named : scene.materials) named.second = clay_in_place_of(named.second);
  const std::string plain = add_material(scene, clay_in_place_of(Material{.name = "clay"}));
  std::map<std::shared_ptr<const Model>, std::shared_ptr<const Model>> recast;
  for (Object& object : scene.objects) {
    if (auto* model = std::get_if<std::shared_ptr<const Model>>(&object.geometry)) {
      std::shared_ptr<const Model>& clay = recast[*model];
      if (!clay) clay = clay_in_place_of(**model);
      *model = clay;
    } else if (!object.material) {
      object.material = plain;
    }
  }
}

}  // namespace sfumato
