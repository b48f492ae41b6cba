#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <numeric>
#include <optional>
#include <utility>

#include "io/gltf/accessor.hpp"
#include "io/gltf/draco.hpp"
#include "io/gltf/steps.hpp"
#include "math/vector.hpp"
#include "util/stop.hpp"

namespace sfumato::gltf {
namespace {

using Indices = std::vector<std::uint32_t>;

/// A primitive's topology, numbered as glTF's `mode`.
enum class Mode : std::uint8_t { kPoints, kLines, kLineLoop, kLineStrip, kTriangles, kTriangleStrip, kTriangleFan };

Mode mode_of(const Json& primitive) {
  const std::size_t mode = primitive["mode"].whole(4);
  if (mode > 6) primitive["mode"].fail(fmt::format("is {}, and must be from 0 to 6", mode));
  return primitive.extension(kDraco) ? Mode::kTriangles : static_cast<Mode>(mode);  // Draco gives back no strips
}

Topology topology_of(Mode mode) {
  if (mode == Mode::kPoints) return Topology::kPoints;
  return mode < Mode::kTriangles ? Topology::kLines : Topology::kTriangles;
}

/// Converts the indices of strips, loops and fans to those of separate lines and triangles.
Indices unrolled(Mode mode, Indices run) {
  if (mode == Mode::kPoints || mode == Mode::kLines || mode == Mode::kTriangles) return run;
  if (mode == Mode::kLineLoop && run.size() > 2) run.push_back(run.front());
  Indices list;
  for (std::size_t i = 0; i + static_cast<std::size_t>(topology_of(mode)) <= run.size(); ++i) {
    if (mode == Mode::kTriangleStrip) {
      list.insert(list.end(), {run[i], run[i + 1 + i % 2], run[i + 2 - i % 2]});
    } else if (mode == Mode::kTriangleFan) {
      list.insert(list.end(), {run[i + 1], run[i + 2], run[0]});
    } else {
      list.insert(list.end(), {run[i], run[i + 1]});
    }
  }
  return list;
}

/// Numbers the vertices that `indices` use from 0, in their old order, and returns their old numbers.
Indices renumber_by_table(Indices& indices, std::size_t vertex_count) {
  Indices renumbered(vertex_count);
  for (const std::uint32_t index : indices) renumbered[index] = 1;
  Indices used;
  for (std::uint32_t vertex = 0; vertex < vertex_count; ++vertex) {
    if (std::exchange(renumbered[vertex], used.size()) != 0) used.push_back(vertex);
  }
  for (std::uint32_t& index : indices) index = renumbered[index];
  return used;
}

/// Renumbers the used vertices as above, in a time that does not depend on how many are unused.
Indices renumber_by_sorting(Indices& indices) {
  Indices used = indices;
  std::ranges::sort(used);
  used.erase(std::unique(used.begin(), used.end()), used.end());
  for (std::uint32_t& index : indices) index = std::ranges::lower_bound(used, index) - used.begin();
  return used;
}

/// The vertices of a primitive, whether they are compressed or not.
class Vertices {
 public:
  Vertices(Document& document, const Json& primitive) : document_(document), primitive_(primitive) {
    if (const Json extension = primitive.extension(kDraco)) draco_.emplace(document, extension);
    count_ = open("POSITION").count;
    if (count_ > std::numeric_limits<std::uint32_t>::max()) primitive.fail("has over 2^32 vertices", "split the mesh");
  }

  [[nodiscard]] Indices indices() const {
    if (draco_) return draco_->indices();
    if (primitive_["indices"]) return open_accessor(document_, primitive_["indices"]).integers(1);
    Indices in_order(count_);
    std::iota(in_order.begin(), in_order.end(), 0);
    return in_order;
  }

  /// Leaves out the vertices that `indices` do not use, and renumbers those. Many primitives may share one long
  /// array, and each would otherwise copy all of it and seem as large as the whole.
  void keep_only(Indices& indices) {
    for (const std::uint32_t index : indices) {
      if (index >= count_) primitive_.fail(fmt::format("uses vertex {}, but has {} vertices", index, count_));
    }
    Indices used = indices.size() < count_ / 16 ? renumber_by_sorting(indices) : renumber_by_table(indices, count_);
    if (used.size() < count_) kept_ = std::move(used);
  }

  [[nodiscard]] bool has(std::string_view name) const { return bool{primitive_["attributes"][name]}; }
  [[nodiscard]] Accessor attribute(std::string_view name) const { return kept(open(name)); }

  /// A morph target's offsets. There are none for an attribute that the mesh goes without.
  template <class T>
  [[nodiscard]] std::vector<Float3> offsets(const Json& index, const std::vector<T>& base, NotFinite policy) const {
    if (!index || base.empty()) return {};
    return kept(open_accessor(document_, index)).vectors<3>(policy);
  }

 private:
  [[nodiscard]] Accessor open(std::string_view name) const {
    const Json index = primitive_["attributes"][name];
    const Json id = primitive_.extension(kDraco)["attributes"][name];
    return id ? draco_->attribute(id, index.in("accessors")) : open_accessor(document_, index);
  }

  [[nodiscard]] Accessor kept(const Accessor& all) const {
    if (all.count != count_) {
      primitive_.fail(
          fmt::format("has {} positions, but accessors[{}] has {} elements", count_, all.json.position(), all.count));
    }
    return kept_ ? all.select(*kept_) : all;
  }

  Document& document_;
  Json primitive_;
  std::optional<DracoMesh> draco_;
  std::size_t count_ = 0;
  std::optional<Indices> kept_;
};

/// Normalises in double precision, which holds the square of any float.
Float3 unit(const Vec3<double>& direction) { return to_array(cast<float>(normalize(direction))); }
Vec3<double> widened(const Float3& v) { return cast<double>(to_vec(v)); }

/// A normal of no length becomes that of a triangle which it belongs to.
std::vector<Float3> read_normals(const Accessor& accessor, const Mesh& mesh) {
  std::vector<Float3> normals = accessor.vectors<3>(NotFinite::kZero);
  for (Float3& normal : normals) normal = unit(widened(normal));
  if (mesh.topology != Topology::kTriangles || std::ranges::count(normals, Float3{}) == 0) return normals;

  for (std::size_t i = 0; i < mesh.indices.size(); ++i) {
    check_stop_in_loop();
    Float3& normal = normals[mesh.indices[i]];
    const auto corner = [&](std::size_t k) { return widened(mesh.positions[mesh.indices[i - i % 3 + k]]); };
    if (normal == Float3{}) normal = unit(cross(corner(1) - corner(0), corner(2) - corner(0)));
  }
  return normals;
}

/// Normalises the tangents. If any has no length, all are dropped, and the renderer derives them from the UVs.
std::vector<Float4> read_tangents(const Accessor& accessor) {
  std::vector<Float4> tangents = accessor.vectors<4>(NotFinite::kZero);
  for (Float4& tangent : tangents) {
    const Float3 along = unit({tangent[0], tangent[1], tangent[2]});
    if (along == Float3{}) return {};
    tangent = {along[0], along[1], along[2], tangent[3] < 0 ? -1.f : 1.f};
  }
  return tangents;
}

std::vector<Float4> read_colors(Accessor accessor, bool opaque) {
  accessor.normalized = true;  // integer colours can mean nothing else, whatever the file says
  const std::size_t width = accessor.width == 3 ? 3 : 4;
  const std::vector<float> parts = accessor.floats(width);
  std::vector<Float4> colors(accessor.count, Float4{1, 1, 1, 1});
  for (std::size_t i = 0; i < colors.size(); ++i) {
    for (std::size_t k = 0; k < (opaque ? 3 : width); ++k) colors[i][k] = std::clamp(parts[i * width + k], 0.f, 1.f);
  }
  return colors;
}

/// A joint with no weight becomes joint 0, since exporters leave any number there.
std::vector<JointWeights> read_joint_set(const Accessor& joint_accessor, const Accessor& weight_accessor) {
  const Indices joints = joint_accessor.integers(4);
  const std::vector<float> weights = weight_accessor.floats(4);
  std::vector<JointWeights> set(joint_accessor.count);
  for (std::size_t i = 0; i < joints.size(); ++i) {
    if (weights[i] <= 0) continue;
    if (joints[i] > 0xffff) joint_accessor.json.fail(fmt::format("holds joint {}; the last is 65535", joints[i]));
    set[i / 4].joints[i % 4] = static_cast<std::uint16_t>(joints[i]);
    set[i / 4].weights[i % 4] = weights[i];
  }
  return set;
}

/// Each vertex's weights add up to 1. One that has none follows joint 0.
std::vector<std::vector<JointWeights>> read_joint_sets(const Vertices& vertices) {
  std::vector<std::vector<JointWeights>> sets;
  const auto name = [&](std::string_view stem) { return fmt::format("{}_{}", stem, sets.size()); };
  while (vertices.has(name("JOINTS"))) {
    sets.push_back(read_joint_set(vertices.attribute(name("JOINTS")), vertices.attribute(name("WEIGHTS"))));
  }
  for (std::size_t vertex = 0; !sets.empty() && vertex < sets[0].size(); ++vertex) {
    double total = 0;
    for (const auto& set : sets) total = std::accumulate(set[vertex].weights.begin(), set[vertex].weights.end(), total);
    if (total == 0) total = sets[0][vertex].weights[0] = 1;
    for (auto& set : sets) {
      for (float& weight : set[vertex].weights) weight = static_cast<float>(weight / total);
    }
  }
  return sets;
}

}  // namespace

Mesh read_primitive(Document& document, const Json& primitive) {
  check_stop();
  if (!primitive["attributes"]["POSITION"]) {
    document.warn(primitive.diagnose("has no positions, and is left out"));
    return {};
  }
  Vertices vertices{document, primitive};
  const Mode mode = mode_of(primitive);
  Mesh mesh{.topology = topology_of(mode), .indices = unrolled(mode, vertices.indices())};
  if (const std::size_t spare = mesh.indices.size() % static_cast<std::size_t>(mesh.topology)) {
    document.warn(primitive.diagnose("ends in a part of a line or a triangle, which is left out"));
    mesh.indices.resize(mesh.indices.size() - spare);
  }
  vertices.keep_only(mesh.indices);

  mesh.positions = vertices.attribute("POSITION").vectors<3>();
  if (vertices.has("NORMAL")) mesh.normals = read_normals(vertices.attribute("NORMAL"), mesh);
  if (vertices.has("NORMAL") && vertices.has("TANGENT")) mesh.tangents = read_tangents(vertices.attribute("TANGENT"));
  for (std::size_t set = 0; set < mesh.uvs.size(); ++set) {
    const std::string name = fmt::format("TEXCOORD_{}", set);
    if (vertices.has(name)) mesh.uvs[set] = vertices.attribute(name).vectors<2>(NotFinite::kZero);
  }
  if (vertices.has("COLOR_0")) mesh.colors = read_colors(vertices.attribute("COLOR_0"), is_opaque(primitive));
  mesh.joint_sets = read_joint_sets(vertices);
  for (const Json& target : primitive["targets"].items()) {
    mesh.morph_targets.push_back({.positions = vertices.offsets(target["POSITION"], mesh.positions, NotFinite::kRefuse),
                                  .normals = vertices.offsets(target["NORMAL"], mesh.normals, NotFinite::kZero),
                                  .tangents = vertices.offsets(target["TANGENT"], mesh.tangents, NotFinite::kZero)});
  }
  return mesh;
}

std::vector<std::string> attributes_to_read(const Json& primitive) {
  std::vector<std::string> names{"POSITION", "NORMAL", "TANGENT", "TEXCOORD_0", "TEXCOORD_1", "COLOR_0"};
  for (int set = 0; primitive["attributes"][fmt::format("JOINTS_{}", set)]; ++set) {
    names.insert(names.end(), {fmt::format("JOINTS_{}", set), fmt::format("WEIGHTS_{}", set)});
  }
  return names;
}

std::string geometry_signature(const Json& primitive) {
  return fmt::format("{}|{}|{}|{}|{}|{}", primitive["attributes"].signature(), primitive["indices"].signature(),
                     primitive["mode"].signature(), primitive["targets"].signature(),
                     primitive.extension(kDraco).signature(),
                     primitive["attributes"]["COLOR_0"] && is_opaque(primitive));
}

}  // namespace sfumato::gltf
