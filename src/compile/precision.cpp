#include "compile/precision.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "scene/studio/extent.hpp"
#include "sfumato/error.hpp"
#include "sfumato/limits.hpp"
#include "util/stop.hpp"

namespace sfumato {
namespace {

/// How far the origin may be from the nearest thing, over the camera's distance to that: six of a float's 24 bits.
constexpr double kMostOffset = 64;

Bounds<double> bounds_of_balls(const std::vector<Float3>& centres, double radius) {
  const Bounds<double> bounds = bounds_of(centres);
  return {bounds.low - splat(radius), bounds.high + splat(radius)};
}

Bounds<double> swept(const Motion& motion, const Bounds<double>& local) {
  Bounds<double> bounds;
  for (const Affine<double>& step : motion) bounds.add(transformed(step, local));
  return bounds;
}

/// To a power of two that is at least four times `scale`.
Vec3<double> rounded(const Vec3<double>& point, double scale) {
  const double grain = std::exp2(std::ceil(std::log2(4 * scale)));
  const Vec3<double> grains = point / grain;
  return Vec3<double>{std::round(grains.x), std::round(grains.y), std::round(grains.z)} * grain;
}

}  // namespace

std::vector<Bounds<double>> bounds_of_things(const PosedScene& posed_scene, MeshBounds& known) {
  std::vector<Bounds<double>> things;
  MeshBounds earlier = std::exchange(known, {});
  for (const PosedMesh& posed : posed_scene.meshes) {
    check_stop_in_loop();
    const Mesh& mesh = *posed.mesh;
    Bounds<double> local;
    for (const Deformation& step : posed.deformations) local.add(bounds_of_balls(step.positions, mesh.radius));
    if (local.empty()) {
      known.insert(earlier.extract(posed.mesh));
      if (!known.contains(posed.mesh)) known[posed.mesh] = bounds_of_balls(mesh.positions, mesh.radius);
      local = known[posed.mesh];
    }
    things.push_back(swept(posed.motion, local));
  }
  for (const PosedShape& shape : posed_scene.shapes) things.push_back(swept(shape.motion, {splat(-1.0), splat(1.0)}));
  return things;
}

double bring_orthographic_camera_near(PosedCamera& camera, std::span<const Bounds<double>> things) {
  if (camera.projection != Projection::kOrthographic || camera.lens_radius > 0 || things.empty()) return 0;
  Bounds<double> whole;
  for (const Bounds<double>& thing : things) whole.add(thing);

  double gap = std::numeric_limits<double>::infinity();
  for (const Affine<double>& step : camera.motion) gap = min(gap, -transformed(inverse(step), whole).high.z);
  gap = max(gap - length(whole.size()), 0);
  for (Affine<double>& step : camera.motion) step.origin = step.point({0, 0, -gap});
  return gap;
}

void require_span(const PosedCamera& camera, std::span<const Bounds<double>> things) {
  Bounds<double> whole = swept(camera.motion, {splat(-camera.lens_radius), splat(camera.lens_radius)});
  for (const Bounds<double>& thing : things) whole.add(thing);
  if (max_part(whole.size()) <= limits::kSceneSpan) return;
  throw Error{{.problem = fmt::format("the scene and its camera span {:.1e} units, and the limit is {:.0e}",
                                      max_part(whole.size()), limits::kSceneSpan),
               .remedy = "look for a vertex, a position or a scale that is far too large"}};
}

Vec3<double> working_origin(const PosedCamera& camera, std::span<const Bounds<double>> things) {
  const Vec3<double> eye = camera.motion.front().origin;
  if (things.empty()) return eye;
  const auto distance = [&](const Bounds<double>& thing) { return length(thing.centre() - eye); };
  const Bounds<double>& nearest = *std::ranges::min_element(things, {}, distance);

  Bounds<double> whole;
  for (const Bounds<double>& thing : things) whole.add(thing);
  const double scale = min(distance(nearest), length(whole.size()));
  if (!(scale > 0)) return nearest.centre();
  const Vec3<double> home = rounded(whole.centre(), length(whole.size()));
  return length(nearest.centre() - home) <= kMostOffset * scale ? home : rounded(nearest.centre(), scale);
}

}  // namespace sfumato
