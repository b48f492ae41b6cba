#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "io/gltf/accessor.hpp"
#include "io/gltf/steps.hpp"
#include "scene/animation/rotation.hpp"
#include "util/stop.hpp"

namespace sfumato::gltf {
namespace {

/// Normalises `q`. Four zeros, which some exporters write for no rotation, become the identity.
Double4 unit_quaternion(const Double4& q) {
  const double norm = std::sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
  if (!(norm > 0)) return Trs{}.rotation;
  return {q[0] / norm, q[1] / norm, q[2] / norm, q[3] / norm};
}

FieldOfView read_camera(const Json& camera) {
  const std::string_view type = camera["type"].text();
  if (type == "orthographic") {
    const double half_width = std::abs(camera["orthographic"]["xmag"].number());
    const double half_height = std::abs(camera["orthographic"]["ymag"].number());
    if (half_width == 0 || half_height == 0) camera["orthographic"].fail("has an xmag or a ymag of 0");
    return {.projection = Projection::kOrthographic, .height = 2 * half_height, .aspect = half_width / half_height};
  }
  if (type != "perspective") camera["type"].fail(fmt::format("is '{}', and must be perspective or orthographic", type));
  const Json angle = camera["perspective"]["yfov"];
  if (angle.number() <= 0 || angle.number() >= std::numbers::pi) {
    angle.fail(fmt::format("is {}, and must be between 0 and pi radians", angle.number()));
  }
  const double aspect = camera["perspective"]["aspectRatio"].number(0);
  return {.height = angle.number() / radians(1), .aspect = aspect > 0 ? std::optional{aspect} : std::nullopt};
}

Lamp read_lamp(const Json& light) {
  Lamp lamp{.color = light["color"].numbers(Color{1, 1, 1}),
            .strength = static_cast<float>(light["intensity"].number(1))};
  if (lamp.strength < 0 || std::ranges::min(lamp.color) < 0) light.fail("has a negative colour or intensity");
  const std::string_view type = light["type"].text();
  if (type == "directional") {
    lamp.type = LightType::kSun;
  } else if (type == "spot") {
    const double outer = std::clamp(light["spot"]["outerConeAngle"].number(radians(45)) / radians(1), 0., 90.);
    const double inner = std::clamp(light["spot"]["innerConeAngle"].number(0) / radians(1), 0., outer);
    lamp.type = LightType::kSpot;
    lamp.cone = {static_cast<float>(inner), static_cast<float>(outer)};
  } else if (type != "point") {
    light["type"].fail(fmt::format("is '{}', and must be point, spot or directional", type));
  }
  return lamp;
}

std::vector<Trs> read_instances(Document& document, const Json& attributes) {
  std::vector<Trs> instances;
  const auto fill = [&]<std::size_t N>(const Json& index, std::array<double, N> Trs::* member) {
    if (!index) return;
    const auto values = open_accessor(document, index).vectors<N>();
    if (instances.empty()) instances.resize(values.size());
    if (values.empty()) index.fail("has no elements");
    if (values.size() != instances.size()) {
      index.fail(fmt::format("has {} elements, for {} instances", values.size(), instances.size()));
    }
    for (std::size_t i = 0; i < values.size(); ++i) std::ranges::copy(values[i], (instances[i].*member).begin());
  };
  fill(attributes["TRANSLATION"], &Trs::translation);
  fill(attributes["ROTATION"], &Trs::rotation);
  fill(attributes["SCALE"], &Trs::scale);
  for (Trs& instance : instances) instance.rotation = unit_quaternion(instance.rotation);
  return instances;
}

Node read_node(Document& document, const Hierarchy::Entry& entry) {
  check_stop_in_loop();
  const Json& json = entry.json;
  Node node{.name = std::string{json["name"].text("")}, .parent = entry.parent};
  node.transform = {.translation = json["translation"].numbers(node.transform.translation),
                    .rotation = unit_quaternion(json["rotation"].numbers(node.transform.rotation)),
                    .scale = json["scale"].numbers(node.transform.scale)};
  if (json["matrix"]) {
    const Matrix matrix = from_columns(json["matrix"].numbers(std::array<double, 16>{}).data());
    if (matrix != kIdentity) node.matrix = matrix;
  }
  if (!entry.in_scene) return node;

  if (const Json camera = json["camera"].maybe_in("cameras")) {
    node.camera = read_camera(camera);
    if (node.name.empty()) node.name = camera["name"].text("");
  }
  if (const Json light = json.extension("KHR_lights_punctual")["light"]) {
    node.lamp = read_lamp(light.in(document.root().extension("KHR_lights_punctual")["lights"]));
  }
  node.instances = read_instances(document, json.extension("EXT_mesh_gpu_instancing")["attributes"]);
  return node;
}

}  // namespace

std::vector<Node> read_nodes(Document& document, const Hierarchy& hierarchy) {
  std::vector<Node> nodes;
  nodes.reserve(hierarchy.entries().size());
  for (const Hierarchy::Entry& entry : hierarchy.entries()) nodes.push_back(read_node(document, entry));
  return nodes;
}

Trs decomposed(const Matrix& matrix) {
  const Affine<double> map = to_affine(matrix);
  const double mirror = map.determinant() < 0 ? -1 : 1;
  const Affine<double> rotation{normalize(map.x) * mirror, normalize(map.y), normalize(map.z), {}};
  return {.translation = to_array(map.origin),
          .rotation = unit_quaternion(scaled_quaternion_of(rotation)),
          .scale = {length(map.x) * mirror, length(map.y), length(map.z)}};
}

}  // namespace sfumato::gltf
