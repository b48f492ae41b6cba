#include "render/metering.hpp"

#include <algorithm>

#include "film/resolve.hpp"
#include "render/scheduler/film_accumulator.hpp"

namespace sfumato {
namespace {

// Small pictures, which come by the thousand, are metered more coarsely.
constexpr float kMinMeteredPixels = 32 * 32;
constexpr float kMaxMeteredPixels = 64 * 64;
constexpr float kMeteredFraction = 1.f / 64;
constexpr std::uint32_t kSamples = 32;

// The middle of what is lit becomes mid-grey, unless that would burn out more than the brightest twentieth.
constexpr float kMidGrey = 0.18f;
constexpr float kHighlight = 0.7f;
constexpr float kHighlightQuantile = 0.95f;

}  // namespace

float meter_exposure(SceneView scene, const Isa& isa, IntegratorSettings integrator) {
  CameraOptics& camera = scene.camera;
  const float pixels = camera.size.x * camera.size.y;
  const float shrink = sqrt(clamp(pixels * kMeteredFraction, kMinMeteredPixels, kMaxMeteredPixels) / pixels);
  const Vec2<float> size{std::ceil(camera.size.x * shrink), std::ceil(camera.size.y * shrink)};
  camera.pixel_width *= camera.size.x / size.x;
  camera.size = size;
  integrator.hides_environment = true;
  integrator.clamp = kInfinity;

  FilmAccumulator accumulator{scene, isa, integrator, {}};
  accumulator.trace({.counts = std::vector(accumulator.pixels(), kSamples)});
  std::vector<float> lit;
  for (const Float4& pixel : resolve(accumulator.film()).pixels) {
    if (pixel[3] > 0.5f && luminance(rgb_of(pixel)) > 0) lit.push_back(luminance(rgb_of(pixel)) / pixel[3]);
  }
  if (lit.empty()) return 0;

  std::ranges::sort(lit);
  const auto quantile = [&](float fraction) { return lit[to_uint(fraction * to_float(lit.size()))]; };
  return std::log2(min(kMidGrey / quantile(0.5f), kHighlight / quantile(kHighlightQuantile)));
}

}  // namespace sfumato
