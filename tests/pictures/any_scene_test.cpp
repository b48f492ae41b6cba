// What holds for every valid scene.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <cmath>

#include "pictures/scenes.hpp"

namespace sfumato::test {
namespace {

/// From `low` to `high` in eight steps, so that the ends and coincidences come up often.
float any_between(float low, float high) {
  return low + (high - low) * static_cast<float>(*rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, 9))) / 8;
}

template <class Enum>
Enum any_up_to(Enum last) {
  return static_cast<Enum>(*rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, static_cast<int>(last) + 1)));
}

bool one_in(int odds) { return any_up_to(odds - 1) == 0; }
Color any_color() { return {any_between(0, 1), any_between(0, 1), any_between(0, 1)}; }
Double3 any_within(float reach) {
  return {any_between(-reach, reach), any_between(-reach, reach), any_between(-reach, reach)};
}

Placement any_placement() {
  Placement placement{.rotate = any_within(180), .position = any_within(1)};
  if (one_in(2)) placement.scale = any_within(1);
  if (one_in(3)) placement.velocity = any_within(1);
  if (one_in(4)) placement.spin = any_within(90);
  return placement;
}

Material any_material() {
  Material material{.color = {any_color()}, .ior = one_in(8) ? any_between(1, 3) : 1.5f, .thin = one_in(3)};
  for (Textured<float>* value : {&material.roughness, &material.metallic, &material.specular, &material.transmission,
                                 &material.opacity, &material.clearcoat, &material.clearcoat_roughness,
                                 &material.sheen_roughness, &material.anisotropy, &material.iridescence}) {
    if (one_in(2)) value->factor = any_between(0, 1);
  }
  if (one_in(3)) material.sheen.factor = any_color();
  if (one_in(3)) material.emission.factor = any_color();
  if (one_in(3)) material.normal.texture = Texture{.bitmap = bitmap_of({2, 2}, [](int, int) { return any_color(); })};
  if (one_in(3)) std::tie(material.attenuation_color, material.attenuation_distance) = std::pair{any_color(), 0.5f};
  return material;
}

Scene any_scene() {
  Scene scene = scene_of("camera = { position = [0, 0, 3], shutter = [0, 1] }\nrender.samples = 5", {12, 12});
  scene.settings.sampler = any_up_to(Sampler::kRandom);
  scene.settings.method = any_up_to(Method::kClassic);
  scene.settings.lens = any_up_to(Lens::kCone);
  if (one_in(2)) scene.settings.without = {any_up_to(Effect::kMotion)};
  if (one_in(2)) scene.camera.f_stop = 1;
  scene.environment = Environment{.color = any_color()};
  if (one_in(3)) scene.environment->map = bitmap_of({4, 2}, [](int, int) { return any_color(); });
  for (int i = any_up_to(3); i > 0; --i) {
    scene.lights.push_back(
        {{.type = any_up_to(LightType::kSun), .color = any_color(), .visible = one_in(2)}, any_placement()});
  }
  const auto ball = std::make_shared<const Model>(Model{.nodes = {node_of(globe(6, 3))}, .materials = {{}}});
  for (int i = any_up_to(3); i >= 0; --i) {
    const std::string name = std::to_string(i);
    scene.materials[name] = any_material();
    scene.objects.push_back(
        {.geometry = Shape{any_up_to(ShapeType::kCylinder)}, .placement = any_placement(), .material = name});
    if (one_in(3)) scene.objects.back().geometry = ball;
  }
  return scene;
}

RC_GTEST_PROP(AnyScene, IsFiniteAndNotNegativeAndScalesWithItsLight, ()) {
  Scene scene = any_scene();
  const Image image = render(scene).color;
  RC_ASSERT(static_cast<bool>(is_finite_and_not_negative(image)));

  // A power of two scales without rounding, so the same paths are taken.
  scene.environment->strength *= 4;
  for (Light& light : scene.lights) light.lamp.strength *= 4;
  for (auto& [name, material] : scene.materials) {
    for (float& part : material.emission.factor) part *= 4;
  }
  const Image brighter = render(scene).color;
  for (std::size_t i = 0; i < image.pixels.size(); ++i) {
    const float expected = 4 * image.pixels[i][kGreen];
    RC_ASSERT(std::abs(brighter.pixels[i][kGreen] - expected) <= 1e-3f * expected + 1e-6f);
  }
}

}  // namespace
}  // namespace sfumato::test
