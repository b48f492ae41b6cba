#include "render/integrator_settings.hpp"

namespace sfumato {
namespace {

constexpr int kClassicRays = 4;
constexpr double kClassicSamples = 16;

/// The edge map and the classic method are rendered as they were published: by default with a box filter and no
/// denoiser.
bool is_textbook(const Settings& settings) {
  return settings.adaptive == Adaptive::kEdges || settings.method == Method::kClassic;
}

}  // namespace

IntegratorSettings integrator_settings_of(const Settings& settings) {
  const bool classic = settings.method == Method::kClassic;
  const auto rays = [&](const std::optional<int>& given) {
    return static_cast<std::uint32_t>(given.value_or(classic ? kClassicRays : 1));
  };
  return {
      .sampler = PixelSampler{settings.sampler},
      .filter = PixelFilter{settings.filter.value_or(is_textbook(settings) ? Filter::kBox : Filter::kBlackmanHarris)},
      .lens = settings.lens,
      .antialias = !settings.without.contains(Effect::kAntialias),
      .gloss = !settings.without.contains(Effect::kGloss),
      .translucency = !settings.without.contains(Effect::kTranslucency),
      .penumbra = !settings.without.contains(Effect::kPenumbra),
      .bounces = static_cast<std::uint32_t>(settings.bounces),
      .follows_diffuse = !classic,
      .shadow_rays = rays(settings.shadow_rays),
      .gloss_rays = rays(settings.gloss_rays),
      .transmission_rays = rays(settings.transmission_rays),
      .hides_environment = settings.transparent || settings.background,
      .clamp = settings.clamp.value_or(kInfinity)};
}

bool wants_denoising(const Settings& settings) { return settings.denoise.value_or(!is_textbook(settings)); }

Budget budget_of(const Settings& settings, bool denoised) {
  Budget budget{settings.samples, settings.noise, settings.time};
  if (settings.adaptive == Adaptive::kEdges) budget.samples = budget.samples.value_or(kClassicSamples);
  if (budget.samples || budget.noise || budget.seconds) return budget;
  if (settings.method == Method::kClassic) return {kClassicSamples, {}, {}};
  // An empty backdrop makes the mean noise low from the start, so a least number of samples protects edges and details.
  constexpr Budget kDenoisedBudget{.samples = 64, .noise = 0.018, .seconds = {}, .least_samples = 20};
  constexpr Budget kRawBudget{.samples = 512, .noise = 0.005, .seconds = {}, .least_samples = 64};
  return denoised ? kDenoisedBudget : kRawBudget;
}

double expected_rays(const Settings& settings, bool denoised) {
  constexpr double kRaysPerSample = 4, kRaysPerSecond = 2e7, kSamplesToReachNoise = 256;
  const Budget budget = budget_of(settings, denoised);
  const double pixels = double(settings.size->width) * settings.size->height;
  return min(pixels * budget.samples.value_or(kSamplesToReachNoise) * kRaysPerSample,
             budget.seconds.value_or(kInfinity) * kRaysPerSecond);
}

}  // namespace sfumato
