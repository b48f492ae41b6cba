#include "compile/precision.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sfumato/error.hpp"
#include "sfumato/limits.hpp"
#include "util/stop.hpp"

namespace sfumato {
namespace {

/// How far the origin may be from the nearest instance, over the camera's distance to that: six of a float's 24 bits.
constexpr double kMostOffset = 64;

Bounds<double> union_of(std::span<const Bounds<double>> instances) {
  Bounds<double> whole;
  for (const Bounds<double>& instance : instances) whole.add(instance);
  return whole;
}

Bounds<double> swept(const Motion& motion, const Bounds<double>& local) {
  Bounds<double> bounds;
  for (const Affine<double>& step : motion) bounds.add(transformed(step, local));
  return bounds;
}

/// Rounds a point to a multiple of a power of two that is at least four times `scale`.
Vec3<double> rounded(const Vec3<double>& point, double scale) {
  const double grain = std::exp2(std::ceil(std::log2(4 * scale)));
  const Vec3<double> grains = point / grain;
  return Vec3<double>{std::round(grains.x), std::round(grains.y), std::round(grains.z)} * grain;
}

}  // namespace

std::vector<Bounds<double>> instance_bounds(const PosedScene& posed_scene, MeshBounds& known) {
  std::vector<Bounds<double>> instances = known.of(posed_scene);
  for (std::size_t i = 0; i < instances.size(); ++i) {
    check_stop_in_loop();
    const PosedMesh& posed = posed_scene.meshes[i];
    instances[i] = swept(posed.motion, instances[i].grown(posed.mesh->radius));
  }
  for (const PosedShape& shape : posed_scene.shapes)
    instances.push_back(swept(shape.motion, {splat(-1.0), splat(1.0)}));
  return instances;
}

double bring_orthographic_camera_near(PosedCamera& camera, std::span<const Bounds<double>> instances) {
  if (camera.projection != Projection::kOrthographic || camera.lens_radius > 0 || instances.empty()) return 0;
  const Bounds<double> whole = union_of(instances);

  double gap = std::numeric_limits<double>::infinity();
  for (const Affine<double>& step : camera.motion) gap = min(gap, -transformed(inverse(step), whole).high.z);
  gap = max(gap - length(whole.size()), 0);
  for (Affine<double>& step : camera.motion) step.origin = step.point({0, 0, -gap});
  return gap;
}

void require_span(const PosedCamera& camera, std::span<const Bounds<double>> instances) {
  Bounds<double> whole = swept(camera.motion, {splat(-camera.lens_radius), splat(camera.lens_radius)});
  whole.add(union_of(instances));
  if (max_part(whole.size()) <= limits::kSceneSpan) return;
  throw Error{{.problem = fmt::format("the scene and its camera span {:.1e} units, and the limit is {:.0e}",
                                      max_part(whole.size()), limits::kSceneSpan),
               .remedy = "look for a vertex, a position or a scale that is far too large"}};
}

Vec3<double> working_origin(const PosedCamera& camera, std::span<const Bounds<double>> instances) {
  const Vec3<double> eye = camera.motion.front().origin;
  if (instances.empty()) return eye;
  const auto distance = [&](const Bounds<double>& instance) { return length(instance.centre() - eye); };
  const Bounds<double>& nearest = *std::ranges::min_element(instances, {}, distance);

  const Bounds<double> whole = union_of(instances);
  const double scale = min(distance(nearest), length(whole.size()));
  if (!(scale > 0)) return nearest.centre();
  const Vec3<double> home = rounded(whole.centre(), length(whole.size()));
  return length(nearest.centre() - home) <= kMostOffset * scale ? home : rounded(nearest.centre(), scale);
}

}  // namespace sfumato
