#include <fmt/format.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>

#include <unordered_map>

#include "geometry/polygon_mesh.hpp"
#include "io/gltf/json.hpp"
#include "io/gltf/steps.hpp"

namespace sfumato::gltf {
namespace {

/// Hands out parts at once, and fills in their meshes afterward, all together.
class PartMaker {
 public:
  explicit PartMaker(Document& document)
      : document_(document), variants_(document.root().extension("KHR_materials_variants")["variants"]) {}

  const std::vector<Part>& parts_of(const Json& mesh) {
    const auto [parts, is_new] = parts_by_mesh_.try_emplace(mesh.position());
    if (is_new) {
      for (const Json& primitive : mesh["primitives"].items()) parts->second.push_back(part_of(primitive));
    }
    return parts->second;
  }

  void finish(Model& model) {
    for (const Json& variant : variants_.items()) model.variants.emplace_back(variant["name"].text());
    const auto read_mesh = [&](std::size_t i) { *meshes_[i] = read_primitive(document_, primitives_[i]); };
    tbb::parallel_invoke([&] { model.materials = read_materials(document_, materials_.entries()); },
                         [&] { tbb::parallel_for(std::size_t{0}, meshes_.size(), read_mesh); });
    for (Node& node : model.nodes)
      std::erase_if(node.parts, [](const Part& part) { return part.mesh->indices.empty(); });
    set_radii(model.nodes, meshes_);
  }

 private:
  Part part_of(const Json& primitive) {
    std::shared_ptr<Mesh>& mesh = meshes_by_signature_[geometry_signature(primitive)];
    if (!mesh) {
      mesh = meshes_.emplace_back(std::make_shared<Mesh>());
      primitives_.push_back(primitive);
    }
    Part part{.mesh = mesh, .material = materials_.number_of(primitive["material"].maybe_in("materials"))};
    for (const Json& mapping : primitive.extension("KHR_materials_variants")["mappings"].items()) {
      const int material = materials_.number_of(mapping["material"].in("materials"));
      for (const Json& variant : mapping["variants"].items()) {
        part.variant_materials[static_cast<int>(variant.in(variants_).position())] = material;
      }
    }
    return part;
  }

  Document& document_;
  Json variants_;
  UsedEntries materials_;
  std::unordered_map<std::size_t, std::vector<Part>> parts_by_mesh_;
  std::unordered_map<std::string, std::shared_ptr<Mesh>> meshes_by_signature_;
  std::vector<std::shared_ptr<Mesh>> meshes_;
  std::vector<Json> primitives_;  ///< What each of `meshes_` is read from.
};

/// The number of a mesh's morph targets. Each of its primitives must have that many, or none.
std::size_t count_targets(const Json& mesh) {
  std::size_t count = 0;
  for (const Json& primitive : mesh["primitives"].items()) {
    const std::size_t own = primitive["targets"].items().size();
    if (count == 0) count = own;
    if (own != 0 && own != count) primitive.fail(fmt::format("has {} morph targets, and another has {}", own, count));
  }
  return count;
}

std::vector<float> morph_weights(const Json& node, const Json& mesh, std::size_t count) {
  std::vector<float> weights(count);
  const Json given = node["weights"] ? node["weights"] : mesh["weights"];
  if (count == 0 || !given) return weights;
  for (const Json& weight : given.exactly(count)) weights[weight.position()] = static_cast<float>(weight.number());
  return weights;
}

}  // namespace

void add_parts(Document& document, const Hierarchy& hierarchy, Model& model) {
  PartMaker maker{document};
  std::unordered_map<std::size_t, std::size_t> targets_by_mesh;
  for (std::size_t i = 0; i < model.nodes.size(); ++i) {
    const Hierarchy::Entry& entry = hierarchy.entries()[i];
    if (!entry.in_scene || !entry.json["mesh"]) continue;
    const Json mesh = entry.json["mesh"].in("meshes");
    model.nodes[i].parts = maker.parts_of(mesh);
    const auto [targets, is_new] = targets_by_mesh.try_emplace(mesh.position());
    if (is_new) targets->second = count_targets(mesh);
    model.nodes[i].morph_weights = morph_weights(entry.json, mesh, targets->second);
  }
  maker.finish(model);
}

}  // namespace sfumato::gltf
