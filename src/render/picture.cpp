#include "render/picture.hpp"

#include <fmt/format.h>

#include "distributed/shard.hpp"
#include "distributed/shard_file.hpp"
#include "film/background.hpp"
#include "film/resolve.hpp"
#include "render/adaptive/edge_map.hpp"
#include "render/adaptive/error_map.hpp"
#include "render/aovs.hpp"
#include "render/integrator_settings.hpp"
#include "util/require.hpp"

namespace sfumato {
namespace {

/// Roughly the time to resolve one pixel and write it to a file.
constexpr double kSecondsToSavePixel = 1e-7;
/// Denoising takes this many times as long if alpha is filtered too, which a faster filter does.
constexpr double kCostOfDenoisingAlpha = 1.4;

/// What a time budget must keep back for denoising and saving.
double seconds_after_tracing(const PictureInputs& picture, const FilmAccumulator& accumulator) {
  const double to_save = kSecondsToSavePixel * static_cast<double>(accumulator.pixels());
  if (picture.denoiser == nullptr || picture.scene.settings.shard) return to_save;
  const double to_denoise = picture.denoiser->expected_seconds(accumulator.film().size);
  return (picture.integrator.hides_environment ? kCostOfDenoisingAlpha : 1) * to_denoise + to_save;
}

/// A noise target that the user gave is measured on every pixel. For other estimates of the noise, some pixels do.
Pairing pairing_for(const Settings& settings, const Budget& budget) {
  if (settings.adaptive == Adaptive::kEdges) return Pairing::kNone;
  if (settings.noise) return Pairing::kAll;
  return settings.adaptive == Adaptive::kAuto || budget.noise ? Pairing::kSome : Pairing::kNone;
}

struct TracedPicture {
  std::optional<Color> background{};  ///< To lay the picture over. A checkpoint may have its own.
  bool is_provisional = false;
};

/// Runs the rounds, and resolves the film into `frame`.
TracedPicture trace_picture(const PictureInputs& picture, FilmAccumulator& accumulator, const Budget& budget,
                            Frame& frame) {
  const Settings& settings = picture.scene.settings;
  AdaptiveScheduler scheduler{
      accumulator,
      {settings.adaptive, budget, frame.display, picture.integrator.sampler.is_progressive(), settings.edge_threshold,
       settings.mask ? read_mask(*settings.mask, accumulator.film().size) : std::vector<bool>{}}};
  RenderSession session = picture.session;
  if (picture.monitor.on_progress) {
    session.on_progress = [&](double done) {
      return picture.monitor.on_progress(picture.start + picture.fraction * done);
    };
  }
  Progress progress{
      .accumulator = accumulator,
      .scheduler = scheduler,
      .presentation = {frame.display.exposure, settings.background ? 1U : 0U, settings.background.value_or(Color{})}};
  frame.complete = run_rounds(progress, session, frame.statistics);
  if (session.only_helps()) return {};

  const Presentation& presentation = progress.presentation;
  frame.display.exposure = presentation.exposure;

  if (settings.adaptive == Adaptive::kEdges) {
    frame.edges = scheduler.edges();
    frame.statistics.supersampling_rays = accumulator.pixels() * static_cast<std::uint64_t>(*budget.samples);
  }
  frame.color = resolve(accumulator.film());
  frame.samples.resize(accumulator.pixels());
  std::ranges::transform(accumulator.film().pixels, frame.samples.begin(), &PixelAccumulator::count);
  frame.statistics.camera_rays = accumulator.rays().camera;
  frame.statistics.rays = accumulator.rays().all;
  frame.statistics.noise = estimate_noise(accumulator.film(), frame.display);
  return {presentation.has_background != 0 ? std::optional{presentation.background} : std::nullopt,
          progress.has_other_light};
}

}  // namespace

void require_room_for_picture(const Scene& scene, bool denoises) {
  const auto [width, height] = *scene.settings.size;
  const bool catches = std::ranges::any_of(scene.objects, &Object::shadow_catcher);
  constexpr std::size_t kSchedulerBytesPerPixel = 32;  // the error map, and the arrays that make it
  const std::size_t film_bytes = kSchedulerBytesPerPixel + sizeof(PixelAccumulator) +
                                 (denoises ? sizeof(DenoisingFeatures) : 0) + (catches ? sizeof(ShadowCatch) : 0);
  const std::size_t frame_bytes = sizeof(Float4) + sizeof(float) * (1 + scene.settings.passes.size());
  // The denoiser runs once the film's sums are gone, and takes three more copies of the picture.
  const double pixels = double(width) * height;
  const double to_denoise =
      denoises ? pixels * (sizeof(DenoisingFeatures) + 3 * sizeof(Float4)) + Denoiser::least_memory({width, height})
               : 0;
  require_memory(pixels * double(frame_bytes) + max(pixels * double(film_bytes), to_denoise),
                 fmt::format("a {}picture of {}x{} pixels", denoises ? "denoised " : "", width, height), {});
}

bool render_picture(const PictureInputs& picture, Stopwatch& stopwatch, Frame& frame) {
  const Settings& settings = picture.scene.settings;
  const bool denoises = picture.denoiser != nullptr;
  Budget budget = budget_of_shard(budget_of(settings, denoises), settings);
  require_room_for_picture(picture.scene, denoises);  // again, since compiling the scene has taken memory
  FilmAccumulator accumulator{
      picture.view,
      picture.isa,
      picture.integrator,
      {seed_of(settings), denoises, pairing_for(settings, budget), settings.shard ? settings.shard->back() : 1}};
  if (budget.seconds) {
    const double to_finish = seconds_after_tracing(picture, accumulator);
    *budget.seconds = (*budget.seconds - picture.session.how.seconds_spent) * (picture.start + picture.fraction) -
                      stopwatch.total() - to_finish;
  }
  auto [background, is_provisional] = trace_picture(picture, accumulator, budget, frame);
  stopwatch.finish("trace");
  if (picture.session.only_helps()) return is_provisional;
  if (settings.shard) {
    frame.shard = std::make_shared<ShardData>(shard_data_of(accumulator.film(), picture.session.job, settings));
    return is_provisional;
  }

  if (settings.passes.contains(Pass::kNoisy)) {
    Image noisy = frame.color;
    lay_over_background(noisy, background, frame.display);
    frame.passes[Pass::kNoisy] = layer_of(noisy);
  }
  if (denoises && frame.complete) {
    const Denoised denoised = picture.denoiser->denoise(frame.color, std::move(accumulator.film()), picture.monitor);
    frame.complete = denoised != Denoised::kStopped;
    frame.statistics.denoised = denoised == Denoised::kWhole;
    if (denoised == Denoised::kFailed) is_provisional = true;
    stopwatch.finish("denoise");
  }
  lay_over_background(frame.color, background, frame.display);
  return is_provisional;
}

}  // namespace sfumato
