#include "geometry/compiled_mesh.hpp"

#include <tbb/parallel_for.h>

#include "util/require.hpp"

namespace sfumato {

CompiledMesh::CompiledMesh(const PosedMesh& posed) : source(posed.mesh) {
  const Mesh& mesh = *source;
  const std::size_t count = mesh.positions.size(), steps = std::max<std::size_t>(posed.deformations.size(), 1);
  const bool has_extras = !mesh.tangents.empty() || !mesh.colors.empty() || !mesh.uvs[1].empty();
  require_memory(double(steps * count) * (sizeof(Vertex<float>) + (has_extras ? sizeof(kNoExtra) : 0)), "the meshes",
                 {});
  vertices_ = PageArray<Vertex<float>>{steps * count};
  if (has_extras) extras_ = PageArray<VertexExtra<float>>{steps * count};
  view = {mesh.indices.data(),
          vertices_.data(),
          extras_.data(),
          static_cast<std::uint32_t>(mesh.topology),
          static_cast<std::uint32_t>(count),
          static_cast<std::uint32_t>(steps)};

  for (std::size_t step = 0; step < steps; ++step) {
    for (const Float3& position : posed.deformations.empty() ? mesh.positions : posed.deformations[step].positions) {
      bounds.add(to_vec(position));
    }
  }
  const Vec3<float> shift = select(length(bounds.centre()) > length(bounds.size()), bounds.centre(), Vec3<float>{});
  origin = cast<double>(shift);
  bounds = {bounds.low - shift, bounds.high - shift};

  const auto copy_step = [&](const auto& shape, std::size_t first) {
    tbb::parallel_for(std::size_t{0}, count, [&](std::size_t i) {
      const Float2 uv = mesh.uvs[0].empty() ? Float2{} : mesh.uvs[0][i];
      const bool is_smooth = !mesh.normals.empty() && mesh.topology == Topology::kTriangles;
      const Vec3<double> normal = is_smooth ? normalize(cast<double>(to_vec(shape.normals[i]))) : Vec3<double>{};
      vertices_[first + i] = {to_vec(shape.positions[i]) - shift, uv[0], cast<float>(normal), uv[1]};
      if (!has_extras) return;
      VertexExtra<float>& extra = extras_[first + i] = kNoExtra;
      if (!mesh.colors.empty()) extra.color = rgb_of(mesh.colors[i]);
      if (!mesh.uvs[1].empty()) extra.second_uv = {mesh.uvs[1][i][0], mesh.uvs[1][i][1]};
      if (mesh.tangents.empty()) return;
      const auto [x, y, z, w] = shape.tangents[i];
      extra.tangent = cast<float>(normalize(Vec3<double>{x, y, z}));
      extra.handedness = w;
    });
  };
  if (posed.deformations.empty()) copy_step(mesh, 0);
  for (std::size_t step = 0; step < posed.deformations.size(); ++step)
    copy_step(posed.deformations[step], step * count);
}

}  // namespace sfumato
