// What holds for every valid scene. RC_PARAMS="seed=2 max_success=5000" tries more of them.
#include "properties/any_scene.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <cmath>

#include "compile/scene_compiler.hpp"
#include "film/resolve.hpp"
#include "render/integrator_settings.hpp"
#include "render/scheduler/film_accumulator.hpp"
#include "scene/resolved_scene.hpp"
#include "sfumato/render.hpp"

namespace sfumato::test {
namespace {

Frame render_quietly(const Scene& scene) {
  return render(scene, {.on_warning = [](const Diagnostic&) {}});
}

bool is_light(float value) { return std::isfinite(value) && value >= 0; }

RC_GTEST_PROP(AnyScene, HasPixelsAndPassesThatAreFiniteAndNotNegative, ()) {
  using enum Pass;
  Scene scene = any_scene();
  scene.settings.passes = {kDepth, kDistance, kNormal, kAlbedo, kId, kFlow, kSharp, kNoisy};
  if (one_in(3)) scene.settings.adaptive = one_in(2) ? Adaptive::kAuto : Adaptive::kEdges;
  if (one_in(6)) scene.settings.clamp = 2;
  if (one_in(6)) scene.settings.studio = Studio::kOn;
  RC_LOG(described(scene));

  const Frame frame = render_quietly(scene);
  for (const Float4& pixel : frame.color.pixels) {
    for (const float value : pixel) RC_ASSERT(is_light(value));
    RC_ASSERT(pixel[3] < 1.0001f);
  }
  for (const float value : frame[kAlbedo].floats()) RC_ASSERT(is_light(value));
  for (const Pass pass : {kSharp, kNoisy}) RC_ASSERT(std::ranges::all_of(frame[pass].floats(), is_light));
  for (const float part : frame[kNormal].floats()) RC_ASSERT(std::abs(part) < 1.0001f);
  for (std::size_t i = 0; i < frame.color.pixels.size(); ++i) {
    const bool is_sky = frame[kId].integers()[i] == 0;
    for (const Pass pass : {kDepth, kDistance}) RC_ASSERT(is_sky || is_light(frame[pass].floats()[i]));
    // A point that passes behind a perspective camera has no flow.
    RC_ASSERT(std::isfinite(frame[kFlow].floats()[2 * i]) || scene.camera.projection == Projection::kPerspective);
  }
}

RC_GTEST_PROP(AnyScene, ScalesWithItsLight, ()) {
  Scene scene = any_scene();
  for (auto& [name, material] : scene.materials) {
    material.unlit = false;
    // An infinite texel counts as the brightest light that there is, which must not be passed.
    for (float& part : material.emission.factor) part = material.emission.texture ? std::min(part, 0.25f) : part;
  }
  RC_LOG(described(scene));
  const Image image = render_quietly(scene).color;

  // A power of two scales without rounding, so the same paths are taken.
  scene.environment->strength *= 4;
  for (Light& light : scene.lights) light.lamp.strength *= 4;
  for (auto& [name, material] : scene.materials) {
    for (float& part : material.emission.factor) part *= 4;
  }
  const Image brighter = render_quietly(scene).color;
  for (std::size_t i = 0; i < image.pixels.size(); ++i) {
    const float expected = 4 * image.pixels[i][1];
    RC_ASSERT(std::abs(brighter.pixels[i][1] - expected) <= 1e-3f * expected + 1e-12f);
  }
}

/// Otherwise the properties above could not fail.
TEST(Film, KeepsANanThatReachesIt) {
  for (const std::optional<float> clamp : {std::optional<float>{}, std::optional{2.f}}) {
    Scene scene{.settings = {.size = Size{1, 1}, .clamp = clamp}, .camera = {.placement = Placement{}}};
    scene.environment = Environment{.color = {1, 1, 1}};
    scene = resolve_scene(scene, print_warning).scene;
    scene.environment->color[0] = NAN;  // which validation would refuse

    SceneCompiler compiler;
    const SceneView compiled = compiler.compile(pose_scene(scene, 0), Method::kPath, {chosen_isa().lanes, 0});
    const IntegratorSettings integrator = integrator_settings_of(scene.settings);
    const Isa isa = chosen_isa();
    FilmAccumulator accumulator{compiled, isa, integrator, {}};
    accumulator.trace({.counts = {4}});
    EXPECT_TRUE(std::isnan(resolve(accumulator.film()).pixels.at(0)[0]));
  }
}

}  // namespace
}  // namespace sfumato::test
