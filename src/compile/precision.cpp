#include "compile/precision.hpp"

#include <algorithm>
#include <unordered_map>

namespace sfumato {
namespace {

Bounds<double> bounds_of(const std::vector<Float3>& positions, double radius) {
  Bounds<double> bounds;
  for (const Float3& position : positions) bounds.add(cast<double>(to_vec(position)));
  return {bounds.low - splat(radius), bounds.high + splat(radius)};
}

Bounds<double> swept(const Motion& motion, const Bounds<double>& local) {
  Bounds<double> bounds;
  for (const Affine<double>& step : motion) bounds.add(transformed(step, local));
  return bounds;
}

}  // namespace

std::vector<Bounds<double>> bounds_of_things(const Shot& shot) {
  std::vector<Bounds<double>> things;
  std::unordered_map<const Mesh*, Bounds<double>> rigid;
  for (const PosedMesh& posed : shot.meshes) {
    const Mesh& mesh = *posed.mesh;
    Bounds<double> local;
    for (const Deformation& step : posed.deformations) local.add(bounds_of(step.positions, mesh.radius));
    if (local.empty()) {
      if (!rigid.contains(&mesh)) rigid[&mesh] = bounds_of(mesh.positions, mesh.radius);
      local = rigid[&mesh];
    }
    things.push_back(swept(posed.motion, local));
  }
  for (const PosedShape& shape : shot.shapes) things.push_back(swept(shape.motion, {splat(-1.0), splat(1.0)}));
  return things;
}

void bring_orthographic_camera_near(PosedCamera& camera, std::span<const Bounds<double>> things) {
  if (camera.projection != Projection::kOrthographic || camera.lens_radius > 0 || things.empty()) return;
  Bounds<double> whole;
  for (const Bounds<double>& thing : things) whole.add(thing);

  double gap = std::numeric_limits<double>::infinity();
  for (const Affine<double>& step : camera.motion) gap = min(gap, -transformed(inverse(step), whole).high.z);
  gap = max(gap - length(whole.size()), 0);
  for (Affine<double>& step : camera.motion) step.origin = step.point({0, 0, -gap});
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
  const double grain = std::exp2(std::ceil(std::log2(4 * scale)));
  const Vec3<double> grains = nearest.centre() / grain;
  return Vec3<double>{std::round(grains.x), std::round(grains.y), std::round(grains.z)} * grain;
}

}  // namespace sfumato
