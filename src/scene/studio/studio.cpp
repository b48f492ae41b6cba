#include "scene/studio/studio.hpp"

#include "scene/studio/surroundings.hpp"
#include "util/stop.hpp"

namespace sfumato {
namespace {

constexpr Color kBackdrop{0.8f, 0.8f, 0.81f};
constexpr Color kBackdropOfPale{0.3f, 0.31f, 0.33f};
constexpr float kPale = 0.68f;  // the albedo from which a surface melts into the usual backdrop
constexpr Color kStudioFloor{0.42f, 0.42f, 0.42f};
constexpr Color kOutdoorFloor{0.52f, 0.49f, 0.43f};
constexpr Color kClay{0.56f, 0.42f, 0.33f};
constexpr Lamp kSun{.type = LightType::kSun, .color = {1, 0.92f, 0.78f}, .strength = 2.5f, .angle = 2};
constexpr Double2 kSunPlace{-48, 46};  // degrees round from the camera, and up

constexpr double kOutshine = 3;

// The floor's measures, in diagonals of the geometry. The gap keeps the floor out of a flat base.
constexpr double kFloorWidth = 60;
constexpr double kFloorGap = 2e-4;

/// Adds a material under a name that the scene does not use yet.
std::string add_material(Scene& scene, Material material) {
  while (scene.materials.contains(material.name)) material.name += '+';
  return scene.materials.emplace(material.name, material).first->first;
}

/// Whether most primitives are plain and nearly white, as are those of a glTF file with no materials.
bool is_pale(const PosedScene& posed_scene) {
  std::ptrdiff_t balance = 0;
  for (const PosedMesh& posed : posed_scene.meshes) {
    const Material& material = *posed.appearance.material;
    const bool is_plain = !material.color.texture && posed.mesh->colors.empty() && material.transmission.factor == 0;
    balance += std::ssize(posed.mesh->indices) * (is_plain && min_part(to_vec(material.color.factor)) > kPale ? 1 : -1);
  }
  return balance > 0;
}

/// Roughly the radiance of a white surface of the framed geometry that faces all the lamps at once.
double brightness_of_lamps(const FramedGeometry& framed) {
  const Bounds<double>& bounds = framed.bounds();
  double irradiance = 0;
  for (const auto& [lamp, motion] : framed.at_start().lights) {
    const double distance = max(length(motion[0].origin - bounds.centre()), length(bounds.size()) / 2);
    irradiance += lamp.strength * luminance(to_vec(lamp.color)) / (lamp.type == LightType::kSun ? 1 : square(distance));
  }
  return irradiance / kPi;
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
        check_stop();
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

void add_studio_light(Scene& scene, const FramedGeometry& framed, const Transform& eye) {
  Settings& settings = scene.settings;
  // A model's lamps come in any units. The studio outshines them, and the exposure takes that back.
  const auto strength = static_cast<float>(scene.lights.empty() ? 1 + kOutshine * brightness_of_lamps(framed) : 1);
  settings.exposure -= std::log2(strength);

  const double azimuth = atan2(-eye.x.z, eye.x.x) / radians(1);
  if (settings.look == Look::kOutdoor) {
    static const auto sky = paint_sky(direction_at(kSunPlace[0], kSunPlace[1]), cast<double>(to_vec(kOutdoorFloor)));
    scene.environment = {.map = sky, .strength = strength, .rotate = azimuth};
    scene.lights.push_back({kSun, {.rotate = {-kSunPlace[1], azimuth + kSunPlace[0], 0}}});
    scene.lights.back().lamp.strength *= strength;
    return;
  }
  static const auto soft_boxes = paint_soft_boxes();
  scene.environment = {.map = soft_boxes, .strength = strength, .rotate = azimuth};
  if (settings.transparent || settings.background) return;
  settings.background = settings.look == Look::kWhite ? Color{1, 1, 1} : kBackdrop;
  if (settings.look == Look::kStudio && is_pale(framed.at_start())) settings.background = kBackdropOfPale;
}

void add_studio_floor(Scene& scene, const Bounds<double>& bounds, const Transform& eye) {
  const double diagonal = length(bounds.size());
  const Point centre{bounds.centre().x, bounds.low.y - kFloorGap * diagonal, bounds.centre().z};
  if (eye.origin.y <= centre.y) return;
  const Color color = scene.settings.look == Look::kOutdoor ? kOutdoorFloor : kStudioFloor;
  scene.objects.push_back({.name = "studio floor",
                           .geometry = Shape{ShapeType::kDisk, to_array(splat(kFloorWidth * diagonal))},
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
