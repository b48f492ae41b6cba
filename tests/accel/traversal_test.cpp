// The Intersector of each instruction set, against brute force in double precision.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>
#include <tbb/task_arena.h>

#include <cstring>

#include "accel/ray_probe.hpp"
#include "compile/scene_compiler.hpp"
#include "kernel/tracer.hpp"
#include "support/statistics.hpp"

namespace sfumato {
namespace {

using test::Random;
using Queries = std::vector<RayQuery<float>>;
using Point = Vec3<double>;

const Material kOpaque;
constexpr double kManyRays = 1e9;  // so that triangles are split

PosedMesh posed(Mesh mesh, Motion motion = {Affine<double>::identity()}) {
  return {std::make_shared<const Mesh>(std::move(mesh)), {}, std::move(motion), {&kOpaque}};
}

/// A small triangle at the origin and the camera beside it keep the compiler's working origin at the scene's own.
PosedScene scene_of(std::vector<PosedMesh> meshes) {
  meshes.push_back(posed({.indices = {0, 0, 0}, .positions = {{0, 0, 0}}}));
  return {.size = {1, 1},
          .camera = {.motion = {Affine<double>::identity()}},
          .environment = {},
          .meshes = std::move(meshes),
          .shapes = {},
          .lights = {}};
}

Queries traced(const SceneView& scene, const Isa& isa, Queries queries, RayKind kind) {
  ray_probe(isa.name)(scene.accel, queries, kind);
  return queries;
}

bool same_hits(const Queries& one, const Queries& other) {
  return std::memcmp(one.data(), other.data(), std::span{one}.size_bytes()) == 0;
}

/// Small, long, huge, flat along an axis, without area, and exact copies.
Mesh random_triangles(Random& random) {
  Mesh mesh;
  for (std::uint32_t count = 1 + random.bits() % 300; count > 0; --count) {
    const Vec3<float> a = random.in_cube(1);
    const std::uint32_t kind = random.bits() % 40;
    const float size = kind == 0 ? 1e4f : kind < 6 ? 2.f : 0.2f;
    Vec3<float> b = a + random.in_cube(size), c = a + random.in_cube(kind == 1 ? 0.02f : size);
    if (kind == 6) c = b;
    if (kind == 7) b = c = a;
    if (kind % 8 == 2) b.y = c.y = a.y;
    const auto first = static_cast<std::uint32_t>(mesh.positions.size());
    mesh.positions.insert(mesh.positions.end(), {to_array(a), to_array(b), to_array(c)});
    for (int copy = kind == 8 ? 20 : 1; copy > 0; --copy)
      mesh.indices.insert(mesh.indices.end(), {first, first + 1, first + 2});
  }
  return mesh;
}

Affine<double> random_pose(Random& random) {
  const Basis<float> axes = basis_about(random.direction());
  return cast<double>(Affine<float>{axes.x * random.between(0.3f, 2), axes.y * (random.bits() % 2 == 0 ? 1.f : -1.f),
                                    axes.z, random.in_cube(1)});
}

/// Still, sliding and deforming meshes.
PosedScene random_scene(Random& random) {
  std::vector<PosedMesh> meshes;
  for (std::uint32_t count = 1 + random.bits() % 5; count > 0; --count) {
    PosedMesh& mesh = meshes.emplace_back(posed(random_triangles(random)));
    if (random.bits() % 2 == 0) mesh.motion = {random_pose(random)};
    if (random.bits() % 4 == 0)
      mesh.motion.push_back(Affine<double>::translation(cast<double>(random.in_cube(0.5f))) * mesh.motion[0]);
    for (int step = random.bits() % 4 == 0 ? 3 : 0; step > 0; --step) {
      std::vector<Float3>& positions = mesh.deformations.emplace_back().positions = mesh.mesh->positions;
      for (Float3& position : positions) position = to_array(to_vec(position) + random.in_cube(0.05f));
    }
  }
  return scene_of(std::move(meshes));
}

/// In bundles that start and run close together, as the camera's do. A third run along an axis.
Queries random_rays(Random& random) {
  Queries queries;
  while (queries.size() < 300) {
    const Vec3<float> origin = random.in_cube(2), toward = random.direction();
    const std::uint32_t axis = random.bits() % 9;
    for (int i = 0; i < 16; ++i) {
      const float sign = toward.x < 0 ? -1 : 1;
      const Vec3<float> along_axis{axis == 0 ? sign : 0, axis == 1 ? sign : 0, axis == 2 ? sign : 0};
      const Vec3<float> direction = axis < 3 ? along_axis : normalize(toward + random.in_cube(0.1f));
      queries.push_back({{origin + random.in_cube(0.1f), direction, random.number()},
                         0,
                         {i % 2 == 0 ? kInfinity : random.between(0, 3), 0, 0}});
    }
  }
  return queries;
}

/// The nearest hit must lie between these, which are for triangles grown and shrunk by more than floats round.
struct Nearest {
  double earliest = kInfinity, latest = kInfinity;
};

Nearest brute_force(const PosedScene& scene, const Ray<float>& ray) {
  const auto at_time = [&](const auto& steps, auto value) {
    const double place = ray.time * double(steps.size() - 1);
    const auto step = static_cast<std::size_t>(place);
    return mix(value(steps[step]), value(steps[min(step + 1, steps.size() - 1)]), place - double(step));
  };
  const Point origin = cast<double>(ray.origin), direction = cast<double>(ray.direction);
  Nearest nearest;
  for (const PosedMesh& mesh : scene.meshes) {
    for (std::size_t first = 0; first < mesh.mesh->indices.size(); first += 3) {
      const auto corner = [&](std::size_t i) {
        const auto position = [&](const auto& shape) {
          return cast<double>(to_vec(shape.positions[mesh.mesh->indices[first + i]]));
        };
        const Point local = mesh.deformations.empty() ? position(*mesh.mesh) : at_time(mesh.deformations, position);
        return at_time(mesh.motion, [&](const Affine<double>& pose) { return pose.point(local); }) - origin;
      };
      const Point a = corner(0), b = corner(1), c = corner(2), normal = cross(b - a, c - a);
      const double facing = dot(normal, direction), t = dot(normal, a) / facing;
      if (facing == 0) continue;
      const auto inside_by = [&](const Point& from, const Point& to) {
        return dot(cross(from, to), direction) * std::copysign(1, facing) / length(cross(to - from, direction));
      };
      const double inside = std::min({inside_by(a, b), inside_by(b, c), inside_by(c, a)});
      const double rounding = 3e-6 * (std::max({length(a), length(b), length(c)}) + 4),
                   slack = rounding * length(normal) / abs(facing);
      if (inside > -rounding && t > -slack) nearest.earliest = min(nearest.earliest, t - slack);
      if (inside > rounding && t > slack) nearest.latest = min(nearest.latest, t + slack);
    }
  }
  return nearest;
}

RC_GTEST_PROP(Traversal, FindsWhatBruteForceFinds, (std::uint32_t seed)) {
  Random random{seed};
  const PosedScene scene = random_scene(random);
  const Queries rays = random_rays(random);
  std::vector<Nearest> expected;
  for (const RayQuery<float>& query : rays) expected.push_back(brute_force(scene, query.ray));

  for (const Isa& isa : usable_isas()) {
    SceneCompiler compiler;
    const SceneView view = compiler.compile(scene, Method::kPath, {isa.lanes, kManyRays});
    Queries shifted = rays;
    for (RayQuery<float>& query : shifted) query.ray.origin += view.poses[view.camera_track.first].origin;
    const Queries nearest = traced(view, isa, shifted, RayKind::kBounce),
                  blocked = traced(view, isa, shifted, RayKind::kShadow);
    RC_ASSERT(same_hits(traced(view, isa, shifted, RayKind::kCamera), nearest));
    for (std::size_t i = 0; i < rays.size(); ++i) {
      const double t_max = rays[i].hit.t;
      RC_ASSERT(nearest[i].hit.t >= min(expected[i].earliest, t_max) &&
                nearest[i].hit.t <= min(expected[i].latest, t_max));
      RC_ASSERT((blocked[i].hit.t == kNoRay) == (nearest[i].hit.t < t_max));
    }
  }
}

RC_GTEST_PROP(Traversal, GivesTheSameHitsFromAnyKindOfBvh, (std::uint32_t seed)) {
  Random random{seed};
  const PosedScene scene = random_scene(random);
  const Queries rays = random_rays(random);
  PosedScene moved = scene;
  for (Affine<double>& step : moved.meshes.front().motion) step.origin.x += 1e-3;

  for (const Isa& isa : usable_isas()) {
    SceneCompiler with_splits, without_splits;
    const Queries expected =
        traced(with_splits.compile(scene, Method::kPath, {isa.lanes, kManyRays}), isa, rays, RayKind::kBounce);
    RC_ASSERT(same_hits(
        traced(without_splits.compile(scene, Method::kPath, {isa.lanes, 0}), isa, rays, RayKind::kBounce), expected));
    without_splits.compile(moved, Method::kPath, {isa.lanes, 0});  // which makes instances of the meshes
    RC_ASSERT(same_hits(
        traced(without_splits.compile(scene, Method::kPath, {isa.lanes, 0}), isa, rays, RayKind::kBounce), expected));
  }
}

/// A square of rough ground, `cells` wide and deep, from row `first_row` up to `end_row`.
Mesh height_field(std::uint32_t cells, std::uint32_t first_row, std::uint32_t end_row) {
  Mesh mesh;
  Random random;
  for (std::uint32_t row = 0; row <= cells; ++row) {
    for (std::uint32_t column = 0; column <= cells; ++column) {
      mesh.positions.push_back({0.1f * to_float(column) - 1.7f, 0.1f * to_float(row) - 2.3f, random.between(0, 0.02f)});
      const std::uint32_t a = row * (cells + 1) + column, b = a + cells + 1;
      if (column < cells && row >= first_row && row < end_row)
        mesh.indices.insert(mesh.indices.end(), {a, a + 1, b + 1, a, b + 1, b});
    }
  }
  return mesh;
}

RC_GTEST_PROP(Traversal, NoRayPassesThroughASharedVertexOrEdge, (std::uint32_t seed)) {
  constexpr std::uint32_t kCells = 24;
  Random random{seed};
  const Affine<double> pose = seed % 3 == 0 ? Affine<double>::identity() : random_pose(random);
  // The halves meet along an edge. One has two equal steps of motion, and so is an instance.
  const PosedScene scene = scene_of({posed(height_field(kCells, 0, kCells / 2), {pose}),
                                     posed(height_field(kCells, kCells / 2, kCells), {pose, pose})});
  const std::vector<Float3>& positions = scene.meshes.front().mesh->positions;

  for (const Isa& isa : usable_isas()) {
    SceneCompiler compiler;
    const SceneView view = compiler.compile(scene, Method::kPath, {isa.lanes, kManyRays});
    const Affine<float>& to_world = view.poses[view.surfaces[0].track.first];
    Queries rays;
    for (std::uint32_t row = 2; row < kCells - 1; ++row) {
      for (std::uint32_t column = 2; column < kCells - 1; ++column) {
        const std::uint32_t vertex = row * (kCells + 1) + column,
                            other = vertex + std::array{0U, 1U, kCells + 1, kCells + 2}[random.bits() % 4];
        const Vec3<float> target =
            to_world.point(mix(to_vec(positions[vertex]), to_vec(positions[other]), random.number()));
        const Vec3<float> direction =
            normalize(to_world.vector(Vec3<float>{0, 0, -1} + random.in_cube(seed % 2 == 0 ? 0 : 0.3f)));
        rays.push_back({{target - direction * 5.f, direction, random.number()}, 0, {kInfinity, 0, 0}});
      }
    }
    for (const RayKind kind : {RayKind::kCamera, RayKind::kBounce, RayKind::kShadow}) {
      for (const RayQuery<float>& query : traced(view, isa, rays, kind)) RC_ASSERT(query.hit.t < 6);
    }
  }
}

TEST(Traversal, OfTwoTrianglesInOnePlaceTheFirstWins) {
  const Mesh twice{.indices = {0, 1, 2, 0, 1, 2}, .positions = {{-1, -1, -1}, {1, -1, -1}, {0, 1, -1}}};
  const Motion two_steps(2, Affine<double>::identity());
  for (const Isa& isa : usable_isas()) {
    SceneCompiler compiler;
    const SceneView view =
        compiler.compile(scene_of({posed(twice, two_steps), posed(twice)}), Method::kPath, {isa.lanes, 0});
    const Hit<float> hit =
        traced(view, isa, {{{{}, {0, 0, -1}, 0}, 0, {kInfinity, 0, 0}}}, RayKind::kBounce).front().hit;
    EXPECT_EQ(std::tuple(hit.t, hit.surface, hit.primitive), std::tuple(1.f, 0U, 0U));
  }
}

TEST(Bvh, IsTheSameOnAnyNumberOfThreads) {
  const PosedScene scene = scene_of({posed(height_field(220, 0, 220))});
  const auto bytes_on = [&](int threads) {
    SceneCompiler compiler;
    const BvhView bvh = tbb::task_arena{threads}
                            .execute([&] { return compiler.compile(scene, Method::kPath, {8, kManyRays}); })
                            .accel.flat;
    const auto bytes = [](const float* words, std::size_t count) {
      return std::string(reinterpret_cast<const char*>(words), 4 * count);
    };
    return bytes(bvh.nodes, bvh.node_stride) + bytes(bvh.leaves, bvh.leaf_stride);
  };
  EXPECT_TRUE(bytes_on(1) == bytes_on(4));
}

TEST(Bvh, ANewRigidPoseKeepsTheMeshsTree) {
  PosedScene scene = scene_of({posed(height_field(30, 0, 30))});
  SceneCompiler compiler;
  const auto leaves_after_moving = [&] {
    scene.meshes.front().motion.front().origin.y += 0.1;
    const AccelView accel = compiler.compile(scene, Method::kPath, {8, 0}).accel;
    return accel.tlas.bounds.empty() ? nullptr : accel.blases[0].leaves;
  };
  EXPECT_EQ(leaves_after_moving(), nullptr);
  auto* const leaves = const_cast<float*>(leaves_after_moving());
  ASSERT_NE(leaves, nullptr);
  leaves[0] = 123;  // a new tree might get the same address, but not this
  EXPECT_EQ(leaves_after_moving()[0], 123);
}

}  // namespace
}  // namespace sfumato
