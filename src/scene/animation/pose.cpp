#include "scene/animation/pose.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "scene/animation/placement.hpp"
#include "scene/animation/rig.hpp"
#include "scene/camera.hpp"
#include "scene/choice.hpp"
#include "scene/ids.hpp"
#include "sfumato/limits.hpp"
#include "util/require.hpp"
#include "util/stop.hpp"

namespace sfumato {
namespace {

const Material kDefaultMaterial;

Motion operator*(Motion motion, const Transform& inner) {
  for (Transform& step : motion) step = step * inner;
  return motion;
}

/// An axis that reverses between two steps has no length at some moment between them. This moves that off the round
/// times that rays take, such as the middle of the shutter, since the map has no inverse there.
void skew_reversals(Motion& motion) {
  for (std::size_t i = 1; i < motion.size(); ++i) {
    for (const auto axis : {&Transform::x, &Transform::y, &Transform::z}) {
      if (dot(motion[i - 1].*axis, motion[i].*axis) < 0) motion[i].*axis = motion[i].*axis * 1.000137;
    }
  }
}

/// False if the motion never has any volume. If it has none for only a while, it is given a little, so that every step
/// can be inverted.
bool keep_invertible(Motion& motion) {
  const auto volume = [](const Transform& step) { return abs(step.determinant()); };
  const Transform fullest = std::ranges::max(motion, {}, volume);
  if (volume(fullest) == 0) return false;
  for (Transform& step : motion) {
    if (volume(step) == 0) step = blend(step, {fullest.x, fullest.y, fullest.z, step.origin}, 1e-4);
  }
  skew_reversals(motion);
  return true;
}

void add_light(const Lamp& lamp, Motion motion, PosedScene& posed_scene) {
  if (keep_invertible(motion)) posed_scene.lights.push_back({lamp, std::move(motion)});
}

void add_shape(const Shape& shape, const Motion& placed, Appearance appearance, PosedScene& posed_scene) {
  Point half = to_vec(shape.size) * 0.5;
  if (shape.type == ShapeType::kPlane || shape.type == ShapeType::kDisk) half.y = sqrt(half.x * half.z);
  if (appearance.material == nullptr) appearance.material = &kDefaultMaterial;
  Motion motion = placed * Transform::scaling(half);
  if (keep_invertible(motion)) posed_scene.shapes.push_back({shape.type, std::move(motion), appearance});
}

/// Counts the instances, each of which becomes a PosedMesh.
std::size_t count_instances(const Scene& scene) {
  std::unordered_map<const Model*, double> counts;
  double total = 0;
  for (const Object& object : scene.objects) {
    const Model* model = model_of(object);
    if (model == nullptr) continue;
    const auto [entry, is_new] = counts.try_emplace(model);
    if (is_new) {
      for (const Node& node : model->nodes) entry->second += double(node.parts.size()) * count_ids(node);
    }
    total += entry->second;
    require_at_most(total, limits::kInstances, "instances of meshes", {model->file});
  }
  require_memory(total * (sizeof(PosedMesh) + sizeof(Transform)), fmt::format("{} instances", total), {});
  return static_cast<std::size_t>(total);
}

double bytes_of(const PosedMesh& posed) {
  const std::size_t positions = posed.deformations.size() * posed.mesh->positions.size();
  return static_cast<double>(posed.motion.size() * sizeof(Transform) + positions * sizeof(Float3));
}

/// Throws if there are too many emissive triangles: each becomes a light, in every instance.
void limit_emissive_triangles(const PosedScene& posed_scene) {
  double count = 0;
  for (const PosedMesh& posed : posed_scene.meshes) {
    if (posed.appearance.material->emission.factor != Color{}) count += double(posed.mesh->indices.size()) / 3;
  }
  require_at_most(count, limits::kGlowingTriangles, "triangles that glow, with those of instances", {});
}

/// Flattens one object's model into a posed scene.
class ModelPoser {
 public:
  ModelPoser(const Settings& settings, const Object& object, const Appearance& appearance, const TimeInterval& interval)
      : model_(*model_of(object)),
        rig_(model_, chosen_clip(settings, object), interval),
        placement_(path_of(object.placement, interval)),
        placed_(resample(placement_, interval)),
        variant_(chosen_variant(settings, model_)),
        appearance_(appearance) {}

  /// Adds the model, and advances `next_id` past the ids that it takes.
  void add_to(PosedScene& posed_scene, std::uint32_t& next_id) const {
    for (int index = 0; index < std::ssize(model_.nodes); ++index) {
      const Node& node = model_.nodes[index];
      if (node.parts.empty() && !node.lamp) continue;
      const Motion motion = motion_of(index);
      if (node.lamp) add_light(*node.lamp, motion, posed_scene);

      std::optional<Deformer> deformer;
      for (const Part& part : node.parts) {
        if (part.mesh->indices.empty()) continue;
        PosedMesh posed{part.mesh, {}, motion, appearance_of(part)};
        posed.appearance.id = next_id;
        if (node.skin || !part.mesh->morph_targets.empty()) {
          if (!deformer) deformer.emplace(model_, rig_, index);
          posed.deformations = deformer->deform(*part.mesh);
          if (deformer->skins(*part.mesh)) posed.motion = placed_ * Transform::translation(deformer->anchor());
        }
        add_instances(std::move(posed), node.instances, posed_scene);
      }
      next_id += count_ids(node);
    }
  }

 private:
  [[nodiscard]] Motion motion_of(int node) const {
    if (rig_.moves(node)) return resample(placement_ * rig_.path(node), rig_.interval());
    return placed_ * rig_.transform(node, rig_.interval().open);
  }

  [[nodiscard]] Appearance appearance_of(const Part& part) const {
    if (appearance_.material != nullptr) return appearance_;
    const auto varied = variant_ ? part.variant_materials.find(*variant_) : part.variant_materials.end();
    Appearance own = appearance_;
    own.material = &model_.materials[varied == part.variant_materials.end() ? part.material : varied->second];
    return own;
  }

  static void add_instances(PosedMesh posed, const std::vector<Trs>& instances, PosedScene& posed_scene) {
    const auto add = [&](PosedMesh&& mesh) {
      check_stop_in_loop();
      if (keep_invertible(mesh.motion)) posed_scene.meshes.push_back(std::move(mesh));
    };
    if (instances.empty()) return add(std::move(posed));
    require_memory(bytes_of(posed) * double(instances.size()), "the motion of the instances", {});
    for (const Trs& instance : instances) {
      add({posed.mesh, posed.deformations, posed.motion * to_affine(instance), posed.appearance});
      ++posed.appearance.id;
    }
  }

  const Model& model_;
  Rig rig_;
  MotionPath placement_;
  Motion placed_;
  std::optional<int> variant_;
  Appearance appearance_;  ///< With no material, unless the object replaces the model's.
};

}  // namespace

PosedScene pose_contents(const Scene& scene, const TimeInterval& interval) {
  check_stop();
  PosedScene posed_scene;
  posed_scene.meshes.reserve(count_instances(scene));
  std::uint32_t next_id = kFirstId;
  for (int index = 0; index < std::ssize(scene.objects); ++index) {
    const Object& object = scene.objects[index];
    const Material* material = object.material ? &scene.materials.at(*object.material) : nullptr;
    const Appearance appearance{material, index, object.shadow_catcher, next_id};
    if (const Shape* shape = std::get_if<Shape>(&object.geometry)) {
      add_shape(*shape, resample(path_of(object.placement, interval), interval), appearance, posed_scene);
      ++next_id;
    } else {
      ModelPoser(scene.settings, object, appearance, interval).add_to(posed_scene, next_id);
    }
  }
  limit_emissive_triangles(posed_scene);
  for (const Light& light : scene.lights) {
    add_light(light.lamp, resample(orbit_of(scene) * path_of(light.placement, interval), interval), posed_scene);
  }
  return posed_scene;
}

PosedScene pose_scene(const Scene& scene, int frame) {
  const TimeInterval interval = shutter_interval(scene, frame);
  PosedScene posed_scene = pose_contents(scene, interval);
  posed_scene.size = *scene.settings.size;
  posed_scene.camera = pose_camera(scene, interval);
  posed_scene.environment = scene.environment.value_or(Environment{});
  posed_scene.environment.rotate -= turntable_angle(scene.settings, interval.middle());
  return posed_scene;
}

}  // namespace sfumato
