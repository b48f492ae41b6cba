// Data flows one way: scene, shot, compiled scene, film, image.
#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for_each.h>
#include <tbb/task_arena.h>

#include "optics/display.hpp"
#include "render/denoise.hpp"
#include "render/develop.hpp"
#include "render/edge_map.hpp"
#include "render/error_map.hpp"
#include "render/meter.hpp"
#include "render/rounds.hpp"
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
        threads(scene.settings.threads.value_or(tbb::this_task_arena::max_concurrency())),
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

  Frame render(int number);
  void trace(Exposure& exposure, const Budget& budget, Frame& frame);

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
};

void Renderer::State::trace(Exposure& exposure, const Budget& budget, Frame& frame) {
  const Settings& settings = stage.scene.settings;
  Rounds rounds{exposure, recipe, budget, frame.display, monitor.on_progress};
  switch (settings.adaptive) {
    case Adaptive::kAuto:
      rounds.sample_by_error();
      break;
    case Adaptive::kOff:
      rounds.sample_evenly();
      break;
    case Adaptive::kEdges:
      frame.edges = rounds.sample_edges(
          settings.mask ? std::optional{read_mask(*settings.mask, exposure.film().size)} : std::nullopt,
          settings.edge_threshold);
      frame.statistics.supersampling_rays = exposure.pixels() * static_cast<std::uint64_t>(*budget.samples);
      break;
  }
  frame.complete = !rounds.was_interrupted();
  frame.color = develop(exposure.film());
  for (const Tally& tally : exposure.film().tallies) frame.samples.push_back(tally.count);
  frame.statistics.camera_rays = exposure.camera_rays();
  frame.statistics.rays = exposure.rays();
  frame.statistics.noise = estimate_noise(exposure.film(), frame.display);
}

Frame Renderer::State::render(int number) {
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

  Budget budget = budget_of(settings, denoises);
  Exposure exposure{scene, isa, {settings.seed, denoises, pairing_for(settings, budget)}};
  if (budget.seconds) {
    const int passes = denoises ? 1 + int{recipe.hides_sky} : 0;
    *budget.seconds -= stopwatch.total() + passes * Denoiser::expected_seconds(exposure.film().size, threads);
  }
  trace(exposure, budget, frame);
  stopwatch.finish("trace");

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

Frame Renderer::render(int frame) {
  return run_in(state_->arena, [&] { return state_->render(frame); });
}

Frame render(const Scene& scene, Monitor monitor) {
  Renderer renderer{scene, std::move(monitor)};
  return renderer.render(frame_numbers(scene.settings).front());
}

}  // namespace sfumato
