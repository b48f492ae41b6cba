#include "properties/any_scene.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <rapidcheck.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

#include "scene/schema/ranges.hpp"
#include "sfumato/keys.hpp"

namespace sfumato::test {
namespace {

constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
constexpr float kInfinite = std::numeric_limits<float>::infinity();
constexpr float kLeast = 2 * kSmallest;

/// The test multiplies light by four.
constexpr float kBrightest = kLargest / 8;

template <class T>
T any_up_to(T last) {
  return static_cast<T>(*rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, static_cast<int>(last) + 1)));
}

template <class T>
T any_of(std::initializer_list<T> choices) {
  return choices.begin()[any_up_to(choices.size() - 1)];
}

/// Few values, so that the ends and coincidences come up often.
float any_share() { return any_of({0.f, 1.f, 0.5f, 0.25f, 0.9f, 0.03f, 1e-4f, 0.9999f}); }
double any_signed() { return any_of({0.0, 1.0, -1.0, 0.5, -0.5, 0.3, -0.7}); }
Color any_color() { return one_in(2) ? Color{any_share(), any_share(), any_share()} : Color{1, 1, 1}; }
Double3 any_within(double reach) { return {reach * any_signed(), reach * any_signed(), reach * any_signed()}; }
float any_strength() { return one_in(4) ? any_of({0.f, 1e-6f, 1e6f, kBrightest}) : 1; }
double any_stretch() { return any_of({1.0, 0.5, -1.0, 2.0, 1e-4, 1e3, 0.0}); }

Float3 any_point() { return {float(any_signed()), float(any_signed()), float(any_signed())}; }

/// Floats, as an EXR may hold them.
std::shared_ptr<const Bitmap> any_bitmap() {
  const Size size = any_of<Size>({{1, 1}, {2, 1}, {1, 3}, {4, 2}});
  const int channels = any_of({1, 3, 4});
  const bool is_spoiled = one_in(2);
  std::vector<float> texels(std::size_t{1} * size.width * size.height * channels);
  for (float& texel : texels) {
    texel = is_spoiled && one_in(2) ? any_of({-1.f, 7.f, kNan, kInfinite, -kInfinite, 1e30f, 1e-40f}) : any_share();
  }
  const std::span bytes = std::as_bytes(std::span{texels});
  return std::make_shared<const Bitmap>(Bitmap{size, channels, Precision::kFloat, {bytes.begin(), bytes.end()}});
}

Texture any_texture() {
  Texture texture{.bitmap = any_bitmap(), .wrap = {any_up_to(Wrap::kMirror), Wrap::kRepeat}, .nearest = one_in(3)};
  if (one_in(4)) texture.uv_transform[0][0] = any_of({0.f, -1e9f});
  if (one_in(4)) std::tie(texture.gain, texture.bias) = std::pair{-1.f, 1.f};  // as for a map of glossiness
  return texture;
}

Placement any_placement(double unit) {
  Placement placement{.position = any_within(unit)};
  if (one_in(2)) placement.rotate = any_within(180);
  if (one_in(2)) placement.scale = {any_stretch(), any_stretch(), any_stretch()};
  if (one_in(4)) placement.velocity = any_within(unit * any_of({1.0, 1e3}));
  if (one_in(6)) placement.spin = any_within(any_of({90.0, 720.0}));
  if (one_in(6)) placement.keys = {{.time = 0, .scale = placement.scale}, {.time = 1, .scale = any_within(1)}};
  return placement;
}

Material any_material(double unit) {
  Material material{.color = {any_color()}, .thin = one_in(3), .emits_from_back = !one_in(3), .unlit = one_in(12)};
  const auto maybe_texture = [](auto& value) {
    if (one_in(8)) value.texture = any_texture();
  };
  for (Textured<float>* value : {&material.roughness, &material.metallic, &material.specular, &material.transmission,
                                 &material.opacity, &material.clearcoat, &material.clearcoat_roughness,
                                 &material.sheen_roughness, &material.anisotropy, &material.iridescence}) {
    if (one_in(2)) value->factor = any_share();
    maybe_texture(*value);
  }
  for (Textured<Color>* value : {&material.color, &material.specular_color, &material.sheen, &material.emission}) {
    if (one_in(3)) value->factor = any_color();
    if (one_in(6)) value->factor[0] = any_of({3.f, kBrightest});
    maybe_texture(*value);
  }
  for (Textured<float>* bump : {&material.normal, &material.clearcoat_normal}) {
    if (one_in(4)) *bump = {any_of({1.f, 0.f, -10.f, 1e12f}), any_texture()};
  }
  if (one_in(4)) material.ior = any_of({1.f, 1.002f, 0.5f, 1e3f, kLeast, 1e12f});
  if (one_in(3)) material.iridescence_ior = any_of({1.f, 0.5f, 3.f, kLeast, 1e12f});
  if (one_in(3)) material.iridescence_thickness.factor = any_of({0.f, 1.f, 1e4f, 1e12f});
  maybe_texture(material.iridescence_thickness);
  if (one_in(3)) material.anisotropy_rotation = any_of({90.f, -1e12f});
  if (one_in(6)) material.opacity_cutoff = any_share();
  if (one_in(3)) {
    material.attenuation_color = any_color();
    material.attenuation_distance = any_of({float(unit), kLeast, 1e12f});
  }
  return material;
}

/// Its corners come from a coarse grid, so many triangles have no area, and many lie on each other.
std::shared_ptr<const Model> any_model(double unit) {
  Mesh mesh{.topology = any_of({Topology::kTriangles, Topology::kTriangles, Topology::kPoints, Topology::kLines})};
  mesh.positions = {{-1, -1, 0}, {1, -1, 0}, {0, 1, 0}, any_point(), any_point()};
  mesh.indices = {0, 1, 2, 2, 1, 0};
  for (int i = 6 * any_up_to(2); i > 0; --i) mesh.indices.push_back(any_up_to(4));
  mesh.radius = any_share();
  const auto maybe_fill = [&](auto& attribute, auto draw) {
    if (one_in(2)) std::generate_n(std::back_inserter(attribute), mesh.positions.size(), draw);
  };
  maybe_fill(mesh.normals, any_point);
  maybe_fill(mesh.uvs[0], [] { return Float2{any_share(), any_share()}; });
  maybe_fill(mesh.tangents, [] { return Float4{float(any_signed()), any_share(), 0, any_of({1.f, -1.f})}; });
  maybe_fill(mesh.colors, [] { return Float4{any_of({1.f, 0.f, 9.f, -1.f}), any_share(), 1, any_of({1.f, 0.5f})}; });

  Node node{.transform = {.scale = {unit, unit, unit}}, .parts = {{std::make_shared<const Mesh>(std::move(mesh))}}};
  if (one_in(4)) node.instances = {{}, {.translation = any_within(1), .scale = {any_stretch(), 1, 1}}};
  return std::make_shared<const Model>(Model{.nodes = {node}, .materials = {{}}});
}

Light any_light(double unit) {
  Lamp lamp{.type = any_up_to(LightType::kSun), .color = any_color(), .strength = any_strength(), .visible = one_in(2)};
  const auto any_length = [&] { return float(unit) * any_of({0.5f, 0.f, 1e-5f, 100.f}); };
  lamp.size = {any_length(), any_length()};
  lamp.radius = any_length();
  lamp.cone[1] = any_of({45.f, 0.f, 90.f, 180.f});
  lamp.cone[0] = lamp.cone[1] * any_share();
  lamp.angle = any_of({0.53f, 0.f, 1e-4f, 1e-10f, 90.f, 180.f});
  return {lamp, any_placement(unit)};
}

Camera any_camera(double unit) {
  Camera camera{.placement = Placement{.position = {0, 0, unit * any_of({3.0, 1.0, 0.0, 1e3})}}, .shutter = {{0, 1}}};
  if (one_in(4)) camera.placement->velocity = any_within(unit);
  if (one_in(6)) camera.placement->spin = any_within(90);
  camera.projection = any_up_to(Projection::kPanorama);
  camera.view_width = 3 * unit;
  if (one_in(4)) camera.focal_length = any_of({1.0, 1e4, 1e-6});
  if (camera.projection != Projection::kPanorama && one_in(2)) {
    camera.f_stop = any_of({0.1, 1e-4, 1e3}) / unit;
    camera.focus_distance = unit * any_of({3.0, 1e-3, 1e6});
    camera.blades = any_of({0, 3, 64});
  }
  if (camera.projection == Projection::kPerspective && one_in(4)) camera.distortion = {any_signed(), 0, 0.01, 0, 0};
  camera.shutter_curve = any_up_to(ShutterCurve::kTriangle);
  if (one_in(4)) camera.rolling_shutter = 0.5;
  return camera;
}

Settings any_settings() {
  Settings settings{.size = Size{9, 7}, .samples = any_of({5, 1, 16}), .adaptive = Adaptive::kOff, .denoise = false};
  settings.studio = Studio::kOff;
  settings.filter = any_up_to(Filter::kBlackmanHarris);
  settings.sampler = any_up_to(Sampler::kRandom);
  settings.method = any_up_to(Method::kClassic);
  settings.lens = any_up_to(Lens::kCone);
  settings.bounces = any_of({16, 0, 1, 200});
  settings.transparent = one_in(4);
  if (one_in(2)) settings.without = {any_up_to(Effect::kMotion)};
  if (one_in(4)) std::tie(settings.shadow_rays, settings.gloss_rays, settings.transmission_rays) = std::tuple{2, 3, 2};
  return settings;
}

std::string to_text(const Bitmap& bitmap) {
  const std::span texels{reinterpret_cast<const float*>(bitmap.texels.data()), bitmap.texels.size() / sizeof(float)};
  return fmt::format("{}x{} texels {}", bitmap.size.width, bitmap.size.height, texels);
}

std::string to_text(const Asset& asset) {
  if (const auto* texture = std::get_if<Texture>(&asset)) {
    return fmt::format("{} times {}", to_text(*texture->bitmap), texture->gain);
  }
  if (const auto* bitmap = std::get_if<std::shared_ptr<const Bitmap>>(&asset)) return to_text(**bitmap);
  const Node& node = std::get<std::shared_ptr<const Model>>(asset)->nodes.front();
  const Mesh& mesh = *node.parts.front().mesh;
  return fmt::format("{} by {}s of {}, radius {}, normals {}, tangents {}, colours {}, {} instances", mesh.indices,
                     int(mesh.topology), mesh.positions, mesh.radius, mesh.normals, mesh.tangents, mesh.colors,
                     node.instances.size());
}

std::string to_text(const Value& value) {
  if (value.asset) return to_text(*value.asset);
  if (value.kind != Value::Kind::kList && value.kind != Value::Kind::kTable) return value.text();
  std::vector<std::string> parts;
  for (const Value& item : value.items) {
    if (item.kind == Value::Kind::kUnset) continue;
    parts.push_back((value.kind == Value::Kind::kTable ? item.key + "=" : "") + to_text(item));
  }
  return fmt::format("[{}]", fmt::join(parts, ", "));
}

}  // namespace

bool one_in(int odds) { return any_up_to(odds - 1) == odds - 1; }

Scene any_scene() {
  const double unit = any_of({1.0, 1e-2, 1e3, 1e-6, 1e6});  // metres
  Scene scene{any_settings(), any_camera(unit), Environment{.color = any_color(), .strength = any_strength()}};
  if (one_in(3)) scene.environment->map = any_bitmap();
  for (int i = any_up_to(3); i > 0; --i) scene.lights.push_back(any_light(unit));
  for (int i = any_up_to(3); i >= 0; --i) {
    Object object{.placement = any_placement(unit), .material = std::to_string(i), .shadow_catcher = one_in(10)};
    object.geometry = Shape{any_up_to(ShapeType::kCylinder), {2 * unit, 2 * unit, 2 * unit}};
    if (one_in(3)) object.geometry = any_model(unit);
    scene.materials[*object.material] = any_material(unit);
    scene.objects.push_back(object);
  }
  return scene;
}

std::string described(const Scene& scene) {
  std::string text;
  const auto add = [&](std::string_view name, const auto& part) {
    text += fmt::format("{}: {}\n", name, to_text(keys_of(part)));
  };
  add("settings", scene.settings);
  add("camera", scene.camera);
  add("environment", *scene.environment);
  for (const Light& light : scene.lights) add("light", light);
  for (const Object& object : scene.objects) {
    add("object", object);
    add("its material", scene.materials.at(*object.material));
  }
  return text;
}

}  // namespace sfumato::test
