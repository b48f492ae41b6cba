#include "geometry/compiled_mesh.hpp"

#include <tbb/parallel_for.h>

#include <atomic>

#include "util/stop.hpp"

namespace sfumato {
namespace {

/// Embree joins each vertex of a line to the next, so lines get two vertices each, in order.
std::uint32_t source_vertex(const Mesh& mesh, std::uint32_t vertex) {
  return mesh.topology == Topology::kTriangles ? vertex : mesh.indices[vertex];
}

Vec3<double> to_double(const Float3& v) { return cast<double>(to_vec(v)); }

std::uint64_t next_serial() {
  static std::atomic<std::uint64_t> last = 0;
  return ++last;
}

}  // namespace

CompiledMesh::CompiledMesh(const PosedMesh& posed, const Affine<double>& baked)
    : source(posed.mesh),
      indices(source->indices.data()),
      corners(static_cast<std::uint32_t>(source->topology)),
      vertex_count(source->topology == Topology::kTriangles ? source->positions.size() : source->indices.size()),
      steps(std::max<std::size_t>(posed.deformations.size(), 1)),
      vertices(std::size_t{steps} * vertex_count),
      mirrored(baked.determinant() < 0),
      serial(next_serial()) {
  check_stop();
  const Mesh& mesh = *source;
  const bool is_round = mesh.topology != Topology::kTriangles;
  const auto radius = static_cast<float>(mesh.radius * std::cbrt(abs(baked.determinant())));
  if (!mesh.tangents.empty() || !mesh.colors.empty() || !mesh.uvs[1].empty()) extras.assign(vertices.size(), kNoExtra);

  tbb::parallel_for(std::size_t{0}, vertices.size(), [&](std::size_t index) {
    check_stop_in_loop();
    const Deformation* deformed = posed.deformations.empty() ? nullptr : &posed.deformations[index / vertex_count];
    const std::uint32_t i = source_vertex(mesh, index % vertex_count);
    const Float2 uv = mesh.uvs[0].empty() ? Float2{} : mesh.uvs[0][i];

    Vertex<float>& vertex = vertices[index];
    vertex.position = cast<float>(baked.point(to_double((deformed ? deformed->positions : mesh.positions)[i])));
    vertex.radius_or_u = is_round ? radius : uv[0];
    vertex.v = uv[1];
    if (!mesh.normals.empty() && !is_round) {
      vertex.normal = cast<float>(normalize(baked.normal(to_double((deformed ? deformed->normals : mesh.normals)[i]))));
    }

    if (!mesh.colors.empty()) extras[index].color = rgb_of(mesh.colors[i]);
    if (!mesh.uvs[1].empty()) extras[index].second_uv = {mesh.uvs[1][i][0], mesh.uvs[1][i][1]};
    if (!mesh.tangents.empty()) {
      const auto [x, y, z, w] = (deformed ? deformed->tangents : mesh.tangents)[i];
      extras[index].tangent = cast<float>(normalize(baked.vector({x, y, z})));
      extras[index].handedness = mirrored ? -w : w;
    }
  });

  const Vec3<float> reach = splat(is_round ? radius : 0);
  for (const Vertex<float>& vertex : vertices) bounds.add({vertex.position - reach, vertex.position + reach});
}

}  // namespace sfumato
