#include "geometry/tessellate.hpp"

#include "geometry/shapes.hpp"
#include "math/basis.hpp"

namespace sfumato {
namespace {

constexpr int kSlices = 96;

/// Adds a grid over (s, t) in [0, 1], where s runs right and t down as seen from outside.
template <class PointAt>
void add_patch(Mesh& mesh, ShapeType type, std::uint32_t columns, std::uint32_t rows, PointAt point_at) {
  const auto first = static_cast<std::uint32_t>(mesh.positions.size());
  for (std::uint32_t row = 0; row <= rows; ++row) {
    for (std::uint32_t column = 0; column <= columns; ++column) {
      const Vec2<float> st{to_float(column) / to_float(columns), to_float(row) / to_float(rows)};
      const ShapePoint<float> point = point_at(st);
      // A picture that wraps round has both of its edges on the seam.
      const bool wraps = type == ShapeType::kSphere || (type == ShapeType::kCylinder && point.normal.y == 0);
      const Vec2<float> uv = wraps ? st : chart_shape(static_cast<std::uint32_t>(type), point).uv;
      mesh.positions.push_back(to_array(point.position));
      mesh.normals.push_back(to_array(point.normal));
      mesh.uvs[0].push_back({uv.x, uv.y});
      if (row == 0 || column == 0) continue;
      const std::uint32_t here = first + row * (columns + 1) + column;
      const std::uint32_t above = here - columns - 1;
      mesh.indices.insert(mesh.indices.end(), {above - 1, here - 1, here, above - 1, here, above});
    }
  }
}

Vec3<float> on_globe(const Vec2<float>& st) { return from_equirectangular(st) * Vec3<float>{1, 1, -1}; }

void add_square(Mesh& mesh, ShapeType type, const Vec3<float>& normal, float height) {
  const Basis<float> basis = basis_about(normal);
  add_patch(mesh, type, 1, 1, [&](const Vec2<float>& st) {
    return ShapePoint<float>{basis.to_world({2 * st.x - 1, 1 - 2 * st.y, height}), normal};
  });
}

void add_disk(Mesh& mesh, ShapeType type, float side, float height) {
  add_patch(mesh, type, kSlices, 1, [&](const Vec2<float>& st) {
    const Vec3<float> rim = on_globe({st.x, 0.5f}) * (side > 0 ? st.y : 1 - st.y);
    return ShapePoint<float>{{rim.x, height, rim.z}, {0, side, 0}};
  });
}

}  // namespace

std::shared_ptr<const Mesh> tessellate(ShapeType type) {
  auto mesh = std::make_shared<Mesh>();
  switch (type) {
    case ShapeType::kSphere:
      add_patch(*mesh, type, kSlices, kSlices / 2,
                [](const Vec2<float>& st) { return ShapePoint<float>{on_globe(st), on_globe(st)}; });
      break;
    case ShapeType::kPlane:
      add_square(*mesh, type, {0, 1, 0}, 0);
      break;
    case ShapeType::kBox:
      for (const Vec3<float>& axis : {Vec3<float>{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}) {
        add_square(*mesh, type, axis, 1);
        add_square(*mesh, type, -axis, 1);
      }
      break;
    case ShapeType::kDisk:
      add_disk(*mesh, type, 1, 0);
      break;
    case ShapeType::kCylinder:
      add_patch(*mesh, type, kSlices, 1, [](const Vec2<float>& st) {
        const Vec3<float> rim = on_globe({st.x, 0.5f});
        return ShapePoint<float>{{rim.x, 1 - 2 * st.y, rim.z}, {rim.x, 0, rim.z}};
      });
      add_disk(*mesh, type, 1, 1);
      add_disk(*mesh, type, -1, -1);
      break;
  }
  return mesh;
}

}  // namespace sfumato
