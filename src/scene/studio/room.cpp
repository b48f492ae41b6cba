// Tells a lit room from a model with emissive details, by a few rays.
#include <tbb/parallel_for.h>

#include <algorithm>

#include "scene/studio/studio.hpp"
#include "util/stop.hpp"

namespace sfumato {
namespace {

constexpr double kLeastEmission = 0.01;        // radiance, were the emission spread over the bounds
constexpr double kLeastThrow = 0.15;           // of the bounds' diagonal: light that stops sooner only makes a halo
constexpr double kLeastFractionThrown = 0.35;  // of the emitted power, that must land on the rest of the model
constexpr int kEmissionRays = 32;
constexpr double kBoxMargin = 1e-6;  // of a box's diagonal, against rounding
constexpr double kWallDepth = 0.1;   // of the way across the bounds

struct Probe {
  Point origin;
  Point direction;
};

struct Triangle {
  Point corner, u, v;
};

template <class Visit>
void for_each_triangle(const PosedMesh& posed, Visit visit) {
  if (posed.mesh->topology != Topology::kTriangles) return;
  const std::vector<Float3>& vertices = vertices_of(posed);
  const std::vector<std::uint32_t>& indices = posed.mesh->indices;
  const auto corner = [&](std::size_t i) { return cast<double>(to_vec(vertices[indices[i]])); };
  for (std::size_t i = 0; i < indices.size(); i += 3) {
    check_stop_in_loop();
    visit(Triangle{corner(i), corner(i + 1) - corner(i), corner(i + 2) - corner(i)});
  }
}

/// The ray's distance to a triangle (Möller and Trumbore 1997), in lengths of its direction; infinite for a miss.
double distance_to(const Triangle& triangle, const Probe& probe) {
  const Point across = cross(probe.direction, triangle.v);
  const Point offset = probe.origin - triangle.corner;
  const double scale = 1 / dot(triangle.u, across);
  const double u = dot(offset, across) * scale;
  if (u < 0 || u > 1) return kInfinity;
  const Point along = cross(offset, triangle.u);
  const double v = dot(probe.direction, along) * scale;
  const double distance = dot(triangle.v, along) * scale;
  return v >= 0 && u + v <= 1 && distance > 0 ? distance : kInfinity;
}

/// A mesh's emitted luminance. Textured emission counts as none: it is lettering or a screen, and mostly black.
double emission_of(const PosedMesh& posed) {
  const Textured<Color>& emission = posed.appearance.material->emission;
  return emission.texture ? 0 : luminance(to_vec(emission.factor));
}

/// Each ray's distance to the nearest triangle that does not emit. The rays are too few to be worth a BVH.
std::vector<double> trace(const PosedScene& posed_scene, const std::vector<Probe>& probes) {
  std::vector<double> nearest(probes.size(), kInfinity);
  const std::vector<Bounds<double>> boxes = MeshBounds{}.of(posed_scene);
  tbb::parallel_for(std::size_t{0}, probes.size(), [&](std::size_t i) {
    double distance = kInfinity;
    for (std::size_t mesh = 0; mesh < posed_scene.meshes.size(); ++mesh) {
      check_stop_in_loop();
      const PosedMesh& posed = posed_scene.meshes[mesh];
      if (emission_of(posed) > 0) continue;
      const Transform to_local = inverse(posed.motion[0]);
      const Probe local{to_local.point(probes[i].origin), to_local.vector(probes[i].direction)};
      const Bounds<double> box = boxes[mesh].grown(kBoxMargin * length(boxes[mesh].size()));
      if (!ray_meets(box, local.origin, local.direction, distance)) continue;
      for_each_triangle(posed,
                        [&](const Triangle& triangle) { distance = min(distance_to(triangle, local), distance); });
    }
    nearest[i] = distance;
  });
  return nearest;
}

/// Calls `visit` with each emissive triangle's centre and normal, and its radiance times its area.
template <class Visit>
void for_each_emitter(const PosedScene& posed_scene, Visit visit) {
  for (const PosedMesh& posed : posed_scene.meshes) {
    if (emission_of(posed) == 0) continue;
    const Transform& map = posed.motion[0];
    for_each_triangle(posed, [&](const Triangle& triangle) {
      const Point normal = map.normal(cross(triangle.u, triangle.v));
      const Point centre = map.point(triangle.corner + (triangle.u + triangle.v) / 3);
      visit(Probe{centre, normalize(normal)}, emission_of(posed) * length(normal) / 2);
    });
  }
}

/// Rays that each carry the same power. A normal plus a point on a Fibonacci sphere is cosine-distributed.
std::vector<Probe> sample_emission(const PosedScene& posed_scene, double power) {
  std::vector<Probe> probes;
  double passed = 0;
  for_each_emitter(posed_scene, [&](const Probe& face, double part) {
    passed += part / power * kEmissionRays;
    for (int i = static_cast<int>(probes.size()); i + 0.5 < passed; ++i) {
      const double y = 1 - 2 * (i * 13 % kEmissionRays + 0.5) / kEmissionRays;
      const Point scatter = rotation_by({0, 360 * std::numbers::phi * i, 0}).vector({sqrt(1 - y * y), y, 0});
      probes.push_back({face.origin, normalize(face.direction + scatter)});
    }
  });
  return probes;
}

}  // namespace

bool is_lit_by_emission(const FramedGeometry& framed, const std::optional<Point>& eye) {
  const PosedScene& posed_scene = framed.at_start();
  double power = 0;
  for_each_emitter(posed_scene, [&](const Probe&, double part) { power += part; });
  if (power == 0 || power <= kLeastEmission * framed.bounds().area()) return false;
  if (eye && framed.bounds().surrounds(*eye)) return true;

  std::optional<bool>& known = framed.cache().emission_lights_the_rest;
  if (known) return *known;
  const double least = kLeastThrow * length(framed.bounds().size());
  const auto is_thrown = [&](double distance) { return distance > least && distance < kInfinity; };
  known = std::ranges::count_if(trace(posed_scene, sample_emission(posed_scene, power)), is_thrown) >=
          kLeastFractionThrown * kEmissionRays;
  return *known;
}

Walls find_walls(const FramedGeometry& framed) {
  const Bounds<double>& bounds = framed.bounds();
  Walls walls;
  double deepest = 0;
  for (const double azimuth : {0, 90, -90, 180}) {
    const Transform side =
        Transform::translation(bounds.centre()) * Transform::scaling(bounds.size()) * rotation_by({0, azimuth, 0});
    std::vector<Probe> probes;
    for (const double x : {-0.31, 0.02, 0.33}) {
      for (const double y : {-0.23, 0.07, 0.29}) probes.push_back({side.point({x, y, 0.51}), -side.z});
    }
    double depth = 0;
    for (const double distance : trace(framed.at_start(), probes)) depth += min(distance, 1) / std::ssize(probes);
    if (depth < kWallDepth) ++walls.count;
    if (depth > deepest) walls.open_azimuth = azimuth;
    deepest = max(deepest, depth);
  }
  return walls;
}

}  // namespace sfumato
