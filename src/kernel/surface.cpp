#include "kernel/surface.hpp"

#include "geometry/shapes.hpp"

namespace sfumato {
inline namespace SFUMATO_ISA {
namespace {

/// Bounds the rounding, along `normal`, of a point made from coordinates no larger than `extent` (Pharr et al. 2023,
/// section 6.8). A floor that lies along the axes thus stays exact, however wide it is.
template <class Pose>
Pack error_along(const Vec3<Pack>& normal, const Pose& pose, const Vec3<Pack>& extent) {
  const Vec3<Pack> size = pose.magnitude(extent);
  return 1.5e-6f * dot(abs(normal), size) + 1e-9f * max_part(size);
}

/// Stands in for an Affine where no lane's mesh is transformed.
struct IdentityPose {
  static Vec3<Pack> point(const Vec3<Pack>& p) { return p; }
  static Vec3<Pack> vector(const Vec3<Pack>& v) { return v; }
  static Vec3<Pack> normal(const Vec3<Pack>& n) { return n; }
  static Vec3<Pack> magnitude(const Vec3<Pack>& extent) { return extent; }
};

/// Makes `right` and `up` unit vectors square to the normal and to each other, and keeps their handedness.
void set_tangents(SurfacePoint& point, const Vec3<Pack>& right, const Vec3<Pack>& up) {
  const Basis<Pack> basis = basis_about(point.normal, right);
  point.tangent = basis.x;
  point.bitangent = basis.y * select(dot(basis.y, up) < 0.f, -1.f, 1.f);
}

[[gnu::flatten, gnu::noinline]] SurfacePoint point_on_shape(const Surface<Pack>& surface, const Affine<Pack>& pose,
                                                            const Vec3<Pack>& near) {
  const Affine<Pack> to_local = inverse(pose);
  const ShapePoint<Pack> local = snap_to_shape(surface.shape_type, to_local.vector(near - pose.origin));
  const Vec3<Pack> normal = normalize(
      Vec3<Pack>{dot(to_local.x, local.normal), dot(to_local.y, local.normal), dot(to_local.z, local.normal)});

  SurfacePoint point;
  point.position = pose.point(local.position);
  point.geometric_normal = point.normal = normal;
  point.error = error_along(normal, pose, abs(local.position));
  point.barycentrics = {};
  point.terminator_offset = point.tangent = point.bitangent = {};
  const PackMask by_face = is_type(surface.shape_type, ShapeType::kBox) && surface.first_emitter != 0U;
  point.emitter = surface.first_emitter + select(by_face, box_face(local.normal), 0U);
  point.color = splat(Pack{1.f});
  point.uvs = {};
  if (any(has(surface.flags, surface_flag::kTextured | surface_flag::kHasLayers))) {
    const ShapeChart<Pack> chart = chart_shape(surface.shape_type, local);
    point.uvs = {chart.uv, chart.uv};
    set_tangents(point, pose.vector(chart.right), pose.vector(chart.up));
  }
  return point;
}

/// The three corners that each lane has hit, at its own time. A line repeats its last end, and a point itself.
struct Corners {
  Corners(const SceneView& scene, UintPack surface, UintPack primitive, Pack time, PackMask is_mesh);

  std::array<Vertex<Pack>, 3> vertices;
  std::array<VertexExtra<Pack>, 3> extras;  ///< Unset unless `has_extras`.
  bool has_extras = false;
  PackMask is_round;  ///< A point or a line.
};

Corners::Corners(const SceneView& scene, UintPack surface, UintPack primitive, Pack time, PackMask is_mesh) {
  static constexpr Vertex<float> kNoVertex{};
  std::array<PerLane<const Vertex<float>*>, 3> rows;
  for (auto& of_corner : rows) of_corner.fill(&kNoVertex);
  const PerLane<std::uint32_t> surfaces = lanes_of(surface), primitives = lanes_of(primitive);
  PerLane<std::uint32_t> corners;
  corners.fill(3);
  bool deforms = false;
  for_each_lane(is_mesh, [&](int lane) {
    const MeshView& mesh = scene.meshes[surfaces[lane]];
    corners[lane] = mesh.corners;
    deforms |= mesh.steps > 1;
    has_extras |= mesh.extras != nullptr;
    for (std::uint32_t i = 0; i < 3; ++i) rows[i][lane] = &mesh.vertices[mesh.vertex_of(primitives[lane], i)];
  });
  is_round = load(corners.data()) != 3U;

  std::array<PerLane<const Vertex<float>*>, 3> next_rows;
  PerLane<float> blends{};
  if (deforms) {
    next_rows = rows;
    const PerLane<float> times = lanes_of(min(time, kOneBelow));
    for_each_lane(is_mesh, [&](int lane) {
      const MeshView& mesh = scene.meshes[surfaces[lane]];
      if (mesh.steps == 1) return;
      const float place = times[lane] * to_float(mesh.steps - 1);
      const std::size_t step = min(to_uint(place), mesh.steps - 2);
      blends[lane] = place - to_float(step);
      for (int i = 0; i < 3; ++i) next_rows[i][lane] = (rows[i][lane] += step * mesh.vertex_count) + mesh.vertex_count;
    });
  }
  for (int i = 0; i < 3; ++i) {
    vertices[i] = gather(rows[i]);
    if (deforms) {
      const Vertex<Pack> next = gather(next_rows[i]);
      vertices[i].position = mix(vertices[i].position, next.position, load(blends.data()));
      vertices[i].normal = mix(vertices[i].normal, next.normal, load(blends.data()));
    }
    if (!has_extras) continue;
    PerLane<const VertexExtra<float>*> extra_rows;
    extra_rows.fill(&kNoExtra);
    for_each_lane(is_mesh, [&](int lane) {
      const MeshView& mesh = scene.meshes[surfaces[lane]];
      if (mesh.extras != nullptr) extra_rows[lane] = mesh.extras + (rows[i][lane] - mesh.vertices);
    });
    extras[i] = gather(extra_rows);
  }
}

/// Where a mesh gives no tangents, they follow the texture: right is along u, and up is against v.
void follow_uvs(Vec3<Pack>& right, Vec3<Pack>& up, const Corners& corners, const std::array<Vec2<Pack>, 3>& uvs) {
  const auto& [a, b, c] = corners.vertices;
  const Vec2<Pack> to_b = uvs[1] - uvs[0], to_c = uvs[2] - uvs[0];
  const Pack sign = copysign(Pack{1.f}, to_b.x * to_c.y - to_b.y * to_c.x);
  right = ((b.position - a.position) * to_c.y - (c.position - a.position) * to_b.y) * sign;
  up = ((b.position - a.position) * to_c.x - (c.position - a.position) * to_b.x) * sign;
}

/// Colour, UVs and tangents. `normal` is in the mesh's own space.
template <class Pose>
void interpolate_attributes(SurfacePoint& point, const Surface<Pack>& surface, const Pose& pose, const Corners& corners,
                            const Vec3<Pack>& weights, const Vec3<Pack>& normal) {
  const auto interpolate = [&](const auto& a, const auto& b, const auto& c) {
    return a * weights.x + b * weights.y + c * weights.z;
  };
  const auto extra = [&](auto member) {
    return interpolate(corners.extras[0].*member, corners.extras[1].*member, corners.extras[2].*member);
  };
  const auto uv_of = [&](int i) { return Vec2<Pack>{corners.vertices[i].u, corners.vertices[i].v}; };
  std::array uvs{uv_of(0), uv_of(1), uv_of(2)};
  point.uvs = {interpolate(uvs[0], uvs[1], uvs[2]),
               corners.has_extras ? extra(&VertexExtra<Pack>::second_uv) : Vec2<Pack>{}};
  point.color = corners.has_extras ? extra(&VertexExtra<Pack>::color) : splat(Pack{1.f});
  point.tangent = point.bitangent = {};
  if (!any(has(surface.flags, surface_flag::kHasLayers))) return;

  if (corners.has_extras) {
    const PackMask second = has(surface.flags, surface_flag::kTangentsFollowSecondUv);
    for (int i = 0; i < 3; ++i) uvs[i] = select(second, corners.extras[i].second_uv, uvs[i]);
  }
  Vec3<Pack> right, up;
  follow_uvs(right, up, corners, uvs);
  if (corners.has_extras) {
    const Pack handedness = corners.extras[0].handedness;
    right = select(handedness == 0.f, right, extra(&VertexExtra<Pack>::tangent));
    up = select(handedness == 0.f, up, cross(normal, right) * handedness);
  }
  set_tangents(point, pose.vector(right), pose.vector(up));
}

/// Where `ray` crosses the triangle with the corner `a` and the edges `to_b` and `to_c`, near the distance `t`.
Vec2<Pack> barycentrics_of(const Ray<Pack>& ray, Pack t, const Vec3<Pack>& a, const Vec3<Pack>& to_b,
                           const Vec3<Pack>& to_c) {
  const Vec3<Pack> across = cross(ray.direction, ray.origin - a + ray.direction * t);
  const Pack scale = 1.f / dot(ray.direction, cross(to_c, to_b));
  const auto in_range = [](Pack weight, Pack most) { return select(weight > 0.f, min(weight, most), 0.f); };
  const Pack u = in_range(-dot(across, to_c) * scale, 1.f);
  return {u, in_range(dot(across, to_b) * scale, 1.f - u)};
}

/// Points and lines are capsules about the segment from `start`.
void round_off(SurfacePoint& point, PackMask is_round, const Vec3<Pack>& start, const Vec3<Pack>& segment, Pack radius,
               const Vec3<Pack>& near) {
  constexpr float kRadiusTolerance = 1.002f;  // the test of a capsule is less exact than that of a triangle
  const Vec3<Pack> on_axis = start + segment * point.barycentrics.x;
  const Vec3<Pack> outward = normalize(near - on_axis);
  point.position = select(is_round, on_axis + outward * (kRadiusTolerance * radius), point.position);
  point.geometric_normal = select(is_round, outward, point.geometric_normal);
}

template <class Pose>
[[gnu::flatten, gnu::noinline]] SurfacePoint point_on_mesh(const SceneView& scene, const Surface<Pack>& surface,
                                                           const Pose& pose, const Ray<Pack>& ray, const Hit<Pack>& hit,
                                                           PackMask is_mesh) {
  const Corners corners{scene, hit.surface, hit.primitive, ray.time, is_mesh};
  const auto& [a, b, c] = corners.vertices;
  const Vec3<Pack> to_b = b.position - a.position, to_c = c.position - a.position;
  const Vec3<Pack> start = pose.point(a.position), first_edge = pose.vector(to_b);

  SurfacePoint point;
  point.barycentrics = barycentrics_of(ray, hit.t, start, first_edge, pose.vector(to_c));
  if (any(corners.is_round)) {
    const Pack along = saturate(dot(ray.at(hit.t) - start, first_edge) / (dot(first_edge, first_edge) + kTiny));
    point.barycentrics = select(corners.is_round, {along, 0.f}, point.barycentrics);
  }
  const Vec3<Pack> weights{1.f - point.barycentrics.x - point.barycentrics.y, point.barycentrics.x,
                           point.barycentrics.y};
  const Vec3<Pack> position = a.position + to_b * weights.y + to_c * weights.z;
  const Vec3<Pack> normal = a.normal * weights.x + b.normal * weights.y + c.normal * weights.z;
  point.position = pose.point(position);
  point.geometric_normal = normalize(pose.normal(cross(to_b, to_c)));
  if (any(corners.is_round)) round_off(point, corners.is_round, start, first_edge, surface.radius, ray.at(hit.t));
  point.error = error_along(point.geometric_normal, pose, max(max(abs(a.position), abs(b.position)), abs(c.position)));
  point.emitter = select(surface.first_emitter == 0U, 0U, surface.first_emitter + hit.primitive);

  // Some files wind their faces against their normals.
  const Vec3<Pack> smooth = normalize(pose.normal(normal));
  const Pack agreement = dot(smooth, point.geometric_normal);
  point.normal = select(abs(agreement) > 1e-3f, smooth * copysign(Pack{1.f}, agreement), point.geometric_normal);

  const Pack side = copysign(Pack{1.f}, -agreement * dot(ray.direction, point.geometric_normal));
  const auto rise = [&](const Vertex<Pack>& corner, Pack weight) {
    return corner.normal * (weight * side * max(side * dot(corner.position - position, corner.normal), 0.f));
  };
  point.terminator_offset = pose.vector(rise(a, weights.x) + rise(b, weights.y) + rise(c, weights.z));
  interpolate_attributes(point, surface, pose, corners, weights, normal);
  return point;
}

}  // namespace

[[gnu::flatten]] std::array<Vec3<Pack>, 3> triangle_corners(const SceneView& scene, UintPack surface,
                                                            UintPack primitive, Pack time, PackMask active) {
  const auto [a, b, c] = Corners{scene, surface, primitive, time, active}.vertices;
  return {a.position, b.position, c.position};
}

SurfacePoint point_at_hit(const SceneView& scene, const Surface<Pack>& surface, const Ray<Pack>& ray,
                          const Hit<Pack>& hit) {
  const PackMask is_mesh = has(surface.flags, surface_flag::kMesh);
  if (all(is_mesh && surface.track.first == PoseTable::kIdentity.first))
    return point_on_mesh(scene, surface, IdentityPose{}, ray, hit, is_mesh);
  const Affine<Pack> pose = pose_at(scene.poses, surface.track, ray.time);
  if (!any(is_mesh)) return point_on_shape(surface, pose, ray.at(hit.t));
  if (all(is_mesh)) return point_on_mesh(scene, surface, pose, ray, hit, is_mesh);
  return select_words(is_mesh, point_on_mesh(scene, surface, pose, ray, hit, is_mesh),
                      point_on_shape(surface, pose, ray.at(hit.t)));
}

}  // namespace SFUMATO_ISA
}  // namespace sfumato
