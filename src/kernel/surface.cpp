#include "kernel/surface.hpp"

#include "geometry/shapes.hpp"

namespace sfumato {
inline namespace SFUMATO_ISA {
namespace {

/// Bounds the rounding, along `normal`, of a point made from coordinates no larger than `extent` (Pharr et al. 2023,
/// section 6.8). A floor that lies along the axes thus stays exact, however wide it is.
Pack error_along(const Vec3<Pack>& normal, const Affine<Pack>& pose, const Vec3<Pack>& extent) {
  const Vec3<Pack> size = abs(pose.origin) + abs(pose.x) * extent.x + abs(pose.y) * extent.y + abs(pose.z) * extent.z;
  return 1.5e-6f * dot(abs(normal), size) + 1e-9f * max_part(size);
}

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
  point.area = 0.f;
  point.lift = point.tangent = point.bitangent = {};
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
  Corners(const CompiledScene& scene, const Hit<Pack>& hit, Pack time, PackMask is_mesh);

  std::array<Vertex<Pack>, 3> vertices;
  std::array<VertexExtra<Pack>, 3> extras;  ///< Unset unless `has_extras`.
  bool has_extras = false;
  Pack winding;  ///< 1 or -1; 0 for a point or a line.
};

Corners::Corners(const CompiledScene& scene, const Hit<Pack>& hit, Pack time, PackMask is_mesh) {
  static constexpr Vertex<float> kNoVertex{};
  std::array<PerLane<const Vertex<float>*>, 3> vertex_rows;
  std::array<PerLane<const VertexExtra<float>*>, 3> extra_rows;
  std::array<PerLane<Vertex<float>>, 3> blended;
  for (auto& rows : vertex_rows) rows.fill(&kNoVertex);
  for (auto& rows : extra_rows) rows.fill(&kNoExtra);
  PerLane<float> windings;
  windings.fill(1);

  const PerLane<std::uint32_t> surfaces = lanes_of(hit.surface), primitives = lanes_of(hit.primitive);
  const PerLane<float> times = lanes_of(min(time, kOneBelow));
  for_each_lane(is_mesh, [&](int lane) {
    const CompiledMesh& mesh = *scene.meshes[surfaces[lane]];
    const std::uint32_t corners = mesh.corners;
    const float place = times[lane] * to_float(mesh.steps - 1);
    windings[lane] = corners < 3 ? 0 : select(mesh.mirrored, -1.f, 1.f);
    has_extras = has_extras || !mesh.extras.empty();
    for (std::uint32_t i = 0; i < 3; ++i) {
      const std::size_t in_step = mesh.vertex_of(primitives[lane], i);
      const std::size_t index = in_step + std::size_t{to_uint(place)} * mesh.vertex_count;
      vertex_rows[i][lane] = &mesh.vertices[index];
      if (!mesh.extras.empty()) extra_rows[i][lane] = &mesh.extras[index];
      if (mesh.steps == 1) continue;
      blended[i][lane] = blend(mesh.vertices[index], mesh.vertices[index + mesh.vertex_count], place - floor(place));
      vertex_rows[i][lane] = &blended[i][lane];
    }
  });

  winding = load(windings.data());
  for (int i = 0; i < 3; ++i) {
    vertices[i] = gather(vertex_rows[i]);
    if (has_extras) extras[i] = gather(extra_rows[i]);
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
void interpolate_attributes(SurfacePoint& point, const Surface<Pack>& surface, const Affine<Pack>& pose,
                            const Corners& corners, const Vec3<Pack>& weights, const Vec3<Pack>& normal) {
  const auto interpolate = [&](const auto& a, const auto& b, const auto& c) {
    return a * weights.x + b * weights.y + c * weights.z;
  };
  const auto extra = [&](auto member) {
    return interpolate(corners.extras[0].*member, corners.extras[1].*member, corners.extras[2].*member);
  };
  const auto uv_of = [&](int i) { return Vec2<Pack>{corners.vertices[i].radius_or_u, corners.vertices[i].v}; };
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

/// Points and lines are round about the segment between their first two corners.
void round_off(SurfacePoint& point, const Affine<Pack>& pose, const Corners& corners, const Vec3<Pack>& near) {
  const PackMask round = corners.winding == 0.f;
  const Vec3<Pack> start = corners.vertices[0].position;
  const Vec3<Pack> along = corners.vertices[1].position - start;
  const Vec3<Pack> local = inverse(pose).point(near);
  const Vec3<Pack> on_axis = start + along * saturate(dot(local - start, along) / (dot(along, along) + kTiny));
  const Vec3<Pack> outward = normalize(local - on_axis);
  // Embree finds these less exactly than it does triangles.
  const Vec3<Pack> position = on_axis + outward * (1.002f * corners.vertices[0].radius_or_u);
  point.position = select(round, pose.point(position), point.position);
  point.geometric_normal = select(round, normalize(pose.normal(outward)), point.geometric_normal);
}

[[gnu::flatten, gnu::noinline]] SurfacePoint point_on_mesh(const CompiledScene& scene, const Surface<Pack>& surface,
                                                           const Affine<Pack>& pose, const Ray<Pack>& ray,
                                                           const Hit<Pack>& hit, PackMask is_mesh) {
  const Corners corners{scene, hit, ray.time, is_mesh};
  const auto& [a, b, c] = corners.vertices;
  const Vec3<Pack> weights{1.f - hit.weights.x - hit.weights.y, hit.weights.x, hit.weights.y};
  const Vec3<Pack> to_b = b.position - a.position, to_c = c.position - a.position;
  const Vec3<Pack> position = a.position + to_b * weights.y + to_c * weights.z;
  const Vec3<Pack> normal = a.normal * weights.x + b.normal * weights.y + c.normal * weights.z;
  const Vec3<Pack> doubled_area = pose.normal(cross(to_b, to_c)) * corners.winding;

  SurfacePoint point;
  point.position = pose.point(position);
  point.geometric_normal = normalize(doubled_area);
  point.area = 0.5f * dot(doubled_area, point.geometric_normal);
  if (any(corners.winding == 0.f)) round_off(point, pose, corners, ray.at(hit.distance));
  point.error = error_along(point.geometric_normal, pose, max(max(abs(a.position), abs(b.position)), abs(c.position)));
  point.emitter = select(surface.first_emitter == 0U, 0U, surface.first_emitter + hit.primitive);

  // Files do wind their faces against their normals.
  const Vec3<Pack> smooth = normalize(pose.normal(normal));
  const Pack agreement = dot(smooth, point.geometric_normal);
  point.normal = select(abs(agreement) > 1e-3f, smooth * copysign(Pack{1.f}, agreement), point.geometric_normal);

  const Pack side = copysign(Pack{1.f}, -agreement * dot(ray.direction, point.geometric_normal));
  const auto rise = [&](const Vertex<Pack>& corner, Pack weight) {
    return corner.normal * (weight * side * max(side * dot(corner.position - position, corner.normal), 0.f));
  };
  point.lift = pose.vector(rise(a, weights.x) + rise(b, weights.y) + rise(c, weights.z));
  interpolate_attributes(point, surface, pose, corners, weights, normal);
  return point;
}

}  // namespace

SurfacePoint point_at_hit(const CompiledScene& scene, const Surface<Pack>& surface, const Ray<Pack>& ray,
                          const Hit<Pack>& hit) {
  const Affine<Pack> pose = pose_at(scene.poses.data(), surface.track, ray.time);
  const PackMask is_mesh = has(surface.flags, surface_flag::kMesh);
  if (!any(is_mesh)) return point_on_shape(surface, pose, ray.at(hit.distance));
  if (all(is_mesh)) return point_on_mesh(scene, surface, pose, ray, hit, is_mesh);
  return select_words(is_mesh, point_on_mesh(scene, surface, pose, ray, hit, is_mesh),
                      point_on_shape(surface, pose, ray.at(hit.distance)));
}

}  // namespace SFUMATO_ISA
}  // namespace sfumato
