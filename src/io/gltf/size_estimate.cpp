#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "io/decompression_guard.hpp"
#include "io/gltf/accessor.hpp"
#include "io/gltf/document.hpp"
#include "io/gltf/draco.hpp"
#include "io/gltf/steps.hpp"
#include "sfumato/limits.hpp"
#include "sfumato/model.hpp"
#include "util/require.hpp"
#include "util/stop.hpp"

namespace sfumato::gltf {
namespace {

/// The memory that Draco's corner tables take for each triangle while it decodes.
constexpr double kDracoTriangleBytes = 64;

double count_of(const Json& index) { return static_cast<double>(index.maybe_in("accessors")["count"].whole(0)); }

class SizeEstimate {
 public:
  explicit SizeEstimate(Document& document) : document_(document) {}

  void add_views() {
    for (const Json& view : document_.root()["bufferViews"].items()) {
      const Json meshopt = meshopt_of(view);
      bytes_ += double(meshopt["count"].whole(0)) * double(meshopt["byteStride"].whole(0));
    }
  }

  void add_node(const Json& node) {
    double copies = 1;
    for (const char* name : {"TRANSLATION", "ROTATION", "SCALE"}) {
      copies = std::max(copies, count_of(node.extension("EXT_mesh_gpu_instancing")["attributes"][name]));
    }
    bytes_ += copies * sizeof(Trs) + double(node["camera"].maybe_in("cameras")["name"].text("").size());
    if (const Json mesh = node["mesh"].maybe_in("meshes")) {
      const auto [entry, is_new] = uses_.try_emplace(mesh.position());
      if (is_new) entry->second = add_mesh(mesh);
      bytes_ += entry->second.bytes;
      instances_ += copies * entry->second.parts;
    }
    const Json skin = node["skin"].maybe_in("skins");
    if (skin && skins_.insert(skin.position()).second) add_accessor(skin["inverseBindMatrices"]);
  }

  void add_animation(const Json& animation) {
    for (const Json& channel : animation["channels"].items()) {
      if (!channel["target"]["node"]) continue;
      const Json sampler = channel["sampler"].in(animation["samplers"]);
      add_accessor(sampler["input"]);
      add_accessor(sampler["output"]);
    }
  }

  void check() const {
    const Location where{document_.file()};
    require_at_most(primitives_, limits::kPrimitives, "triangles, lines and points", where);
    require_at_most(vertices_, limits::kPrimitives, "vertices", where);
    require_at_most(instances_, limits::kInstances, "instances", where);
    require_safe_decompression(bytes_, document_.stored_size(), where);
  }

 private:
  /// The parts and the memory that a mesh adds for each node that shows it.
  struct Use {
    double parts = 0;
    double bytes = 0;
  };

  /// Of an accessor that the file stores in full, only the `used` elements are ever copied.
  void add_accessor(const Json& index, double used = kAll) {
    const Json accessor = index.maybe_in("accessors");
    if (!accessor) return;
    const bool is_stored = accessor["bufferView"] && !accessor["sparse"];
    bytes_ += element_bytes(accessor) * (is_stored ? std::min(used, count_of(index)) : count_of(index));
  }

  static double element_bytes(const Json& accessor) { return double(sizeof(float) * width_of(accessor["type"])); }

  Use add_mesh(const Json& mesh) {
    constexpr double kMapEntryBytes = 48;
    Use use;
    for (const Json& primitive : mesh["primitives"].items()) {
      check_stop_in_loop();
      use.parts += 1;
      use.bytes += double(sizeof(Part) + sizeof(float) * primitive["targets"].items().size());
      for (const Json& mapping : primitive.extension("KHR_materials_variants")["mappings"].items()) {
        use.bytes += kMapEntryBytes * double(mapping["variants"].items().size());
      }
      const Json positions = primitive["attributes"]["POSITION"];
      if (positions && geometries_.insert(geometry_signature(primitive)).second) add_geometry(primitive, positions);
    }
    return use;
  }

  void add_geometry(const Json& primitive, const Json& positions) {
    double corners = count_of(primitive["indices"] ? primitive["indices"] : positions);
    double vertices = std::min(corners, count_of(positions));
    const Json draco = primitive.extension(kDraco);
    if (draco) {
      const DracoCounts counts = counts_in_header(document_, draco);
      corners = 3 * counts.triangles;
      vertices = counts.vertices;
      bytes_ += kDracoTriangleBytes * counts.triangles;
    }
    const std::size_t mode = primitive["mode"].whole(4);  // 0, 1 and 4 are lists; the others, strips, loops and fans
    primitives_ += corners / (mode == 4 ? 3 : mode == 1 ? 2 : 1);
    vertices_ += vertices;
    bytes_ += corners * sizeof(std::uint32_t) * (mode == 0 || mode == 1 || mode == 4 ? 1 : 3);

    if (!draco) add_accessor(primitive["indices"], 0);
    for (const std::string& name : attributes_to_read(primitive)) {
      const Json index = primitive["attributes"][name];
      if (!index) continue;
      add_accessor(index, vertices);
      if (draco) bytes_ += vertices * element_bytes(index.in("accessors"));
    }
    for (const Json& target : primitive["targets"].items()) {
      for (const char* name : {"POSITION", "NORMAL", "TANGENT"}) add_accessor(target[name], vertices);
    }
  }

  static constexpr double kAll = 0x1p64;

  Document& document_;
  std::unordered_map<std::size_t, Use> uses_;
  std::unordered_set<std::string> geometries_;
  std::unordered_set<std::size_t> skins_;
  double bytes_ = 0;
  double primitives_ = 0;
  double vertices_ = 0;
  double instances_ = 0;
};

}  // namespace

void require_room(Document& document, const Hierarchy& hierarchy) {
  SizeEstimate estimate{document};
  estimate.add_views();
  estimate.check();  // before any view is decompressed to read a Draco header
  for (const Hierarchy::Entry& entry : hierarchy.entries()) {
    if (entry.in_scene) estimate.add_node(entry.json);
  }
  for (const Json& animation : document.root()["animations"].items()) estimate.add_animation(animation);
  estimate.check();
}

}  // namespace sfumato::gltf
