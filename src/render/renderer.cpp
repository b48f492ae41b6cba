// Data flows one way: scene, shot, compiled scene, film, image.
#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for_each.h>
#include <tbb/task_arena.h>

#include "io/cores.hpp"
#include "optics/display.hpp"
#include "render/denoise.hpp"
#include "render/develop.hpp"
#include "render/edge_map.hpp"
#include "render/error_map.hpp"
#include "render/meter.hpp"
#include "render/shard.hpp"
#include "render/sitting.hpp"
#include "scene/stage.hpp"
#include "sfumato/render.hpp"

namespace sfumato {
namespace {

/// Notes how long each stage takes.
class Stopwatch {
 public:
  explicit Stopwatch(Statistics& statistics) : statistics_(statistics) {}

  void finish(const char* stage) {
    statistics_.seconds.emplace_back(stage, seconds_since(lap_));
    lap_ = Clock::now();
  }
  [[nodiscard]] double total() const { return seconds_since(start_); }

 private:
  Statistics& statistics_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point lap_ = start_;
};

/// An arena alone gets no more threads than there are cores.
template <class Work>
auto run_in(tbb::task_arena& arena, Work work) {
  const auto threads = static_cast<std::size_t>(max(arena.max_concurrency(), tbb::info::default_concurrency()));
  const tbb::global_control allowance{tbb::global_control::max_allowed_parallelism, threads};
  return arena.execute(work);
}

Pairing pairing_for(const Settings& settings, const Budget& budget) {
  if (settings.adaptive == Adaptive::kEdges) return Pairing::kNone;
  if (settings.noise) return Pairing::kAll;
  return settings.adaptive == Adaptive::kAuto || budget.noise ? Pairing::kSome : Pairing::kNone;
}

void lay_over_background(Image& image, const Color& background, const Display& display) {
  tbb::parallel_for_each(image.pixels, [&](Float4& pixel) {
    const auto [r, g, b] = over_background(pixel, to_vec(background), display);
    pixel = {r, g, b, 1};
  });
}

}  // namespace

struct Renderer::State {
  State(const Scene& scene, Monitor watcher)
      : monitor(std::move(watcher)),
        threads(scene.settings.threads.value_or(usable_cores())),
        arena(threads),
        stage(run_in(arena, [&] { return set_stage(scene, monitor.on_warning); })),
        recipe(recipe_of(stage.scene.settings)),
        compiler(stage.scene.settings.method),
        denoiser(threads),
        denoises(wants_denoising(stage.scene.settings) && Denoiser::is_available()) {
    if (wants_denoising(stage.scene.settings) && !denoises) {
      monitor.on_warning({{},
                          "this build has no denoiser, so the picture takes more samples and keeps some noise",
                          "build with Open Image Denoise, as ./dev does through conda-forge, or pass --no-denoise"});
    }
  }

  Frame render(int number, const LongRender& how);
  void trace(Exposure& exposure, const Budget& budget, const Sitting& sitting, Frame& frame);
  Fingerprint fingerprint(int number);

  Monitor monitor;
  Isa isa = chosen_isa();
  int threads;
  tbb::task_arena arena;
  Stage stage;
  Recipe recipe;
  SceneCompiler compiler;
  Denoiser denoiser;
  bool denoises;
  std::optional<float> metered;  ///< Stops, from the first frame.
  std::optional<Fingerprint> scene_print;
};

Fingerprint Renderer::State::fingerprint(int number) {
  if (!scene_print) scene_print = fingerprint_of(stage, denoises);
  Fingerprint print = *scene_print;
  print.frame = number;
  return print;
}

void Renderer::State::trace(Exposure& exposure, const Budget& budget, const Sitting& sitting, Frame& frame) {
  const Settings& settings = stage.scene.settings;
  Rounds rounds{exposure,
                {settings.adaptive, budget, frame.display, recipe.pattern.is_progressive(), settings.edge_threshold,
                 settings.mask ? read_mask(*settings.mask, exposure.film().size) : std::vector<bool>{}}};
  frame.complete = run_rounds(exposure, rounds, sitting);
  if (sitting.only_helps()) return;

  if (settings.adaptive == Adaptive::kEdges) {
    frame.edges = rounds.edges();
    frame.statistics.supersampling_rays = exposure.pixels() * static_cast<std::uint64_t>(*budget.samples);
  }
  frame.color = develop(exposure.film());
  for (const Tally& tally : exposure.film().tallies) frame.samples.push_back(tally.count);
  frame.statistics.camera_rays = exposure.rays().camera;
  frame.statistics.rays = exposure.rays().all;
  frame.statistics.noise = estimate_noise(exposure.film(), frame.display);
}

Frame Renderer::State::render(int number, const LongRender& how) {
  const Settings& settings = stage.scene.settings;
  Frame frame;
  frame.statistics.isa = isa.name;
  frame.statistics.threads = threads;
  Stopwatch stopwatch{frame.statistics};

  if (stage.needs_metering && !metered) {
    metered = meter_exposure(compiler.compile(take_shot(stage.scene, frame_numbers(settings).front())), isa, recipe);
  }
  frame.display = {settings.tonemap, settings.exposure + metered.value_or(0)};
  frame.edge_threshold = settings.edge_threshold;
  const CompiledScene scene = compiler.compile(take_shot(stage.scene, number));
  stopwatch.finish("compile");

  Budget budget = share_of(budget_of(settings, denoises), settings);
  Exposure exposure{scene, isa, recipe, {seed_of(settings), denoises, pairing_for(settings, budget)}};
  if (budget.seconds) {
    const int passes = denoises ? 1 + int{recipe.hides_sky} : 0;
    *budget.seconds -= stopwatch.total() + passes * Denoiser::expected_seconds(exposure.film().size, threads);
  }
  const bool needs_fingerprint = how.team != nullptr || !how.checkpoint.empty();
  const Sitting sitting{how, needs_fingerprint ? fingerprint(number) : Fingerprint{}, monitor.on_progress};
  trace(exposure, budget, sitting, frame);
  stopwatch.finish("trace");
  if (sitting.only_helps()) return frame;

  if (denoises && frame.complete) {
    denoiser.denoise(frame.color, exposure.film());
    frame.statistics.denoised = true;
    stopwatch.finish("denoise");
  }
  if (settings.background && !settings.transparent)
    lay_over_background(frame.color, *settings.background, frame.display);
  return frame;
}

Renderer::Renderer(const Scene& scene, Monitor monitor) : state_(std::make_unique<State>(scene, std::move(monitor))) {}
Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

void Renderer::update(const Scene& scene) { state_ = std::make_unique<State>(scene, state_->monitor); }

Frame Renderer::render(int frame, const LongRender& how) {
  return run_in(state_->arena, [&] { return state_->render(frame, how); });
}

Frame render(const Scene& scene, Monitor monitor) {
  Renderer renderer{scene, std::move(monitor)};
  return renderer.render(frame_numbers(scene.settings).front());
}

}  // namespace sfumato
