// Data flows one way: scene, shot, compiled scene, film, image.
#include <fmt/format.h>
#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/task_arena.h>

#include <algorithm>

#include "base/allowance.hpp"
#include "base/require.hpp"
#include "base/stop.hpp"
#include "render/background.hpp"
#include "render/checkpoint.hpp"
#include "render/denoise.hpp"
#include "render/develop.hpp"
#include "render/edge_map.hpp"
#include "render/error_map.hpp"
#include "render/meter.hpp"
#include "render/passes.hpp"
#include "render/shard.hpp"
#include "render/shard_file.hpp"
#include "render/sitting.hpp"
#include "scene/calibration.hpp"
#include "scene/ids.hpp"
#include "scene/stage.hpp"
#include "scene/timeline.hpp"
#include "sfumato/render.hpp"

namespace sfumato {
namespace {

/// Roughly, to develop it and write it to a file. A time budget keeps this back.
constexpr double kSecondsToSavePixel = 1e-7;

/// Notes how long each stage takes.
class Stopwatch {
 public:
  explicit Stopwatch(Statistics& statistics) : statistics_(statistics) {}

  void finish(const char* stage) {
    auto& stages = statistics_.seconds;
    auto entry = std::ranges::find_if(stages, [&](const auto& timed) { return timed.first == stage; });
    if (entry == stages.end()) entry = stages.emplace(entry, stage, 0);
    entry->second += seconds_since(lap_);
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

void require_room_for_picture(const Scene& scene, bool denoises) {
  const auto [width, height] = *scene.settings.size;
  const bool catches = std::ranges::any_of(scene.objects, &Object::shadow_catcher);
  constexpr std::size_t kOfScheduler = 32;  // the error map, and the arrays that make it
  const std::size_t of_film =
      kOfScheduler + sizeof(Tally) + (denoises ? sizeof(Guides) : 0) + (catches ? sizeof(Catch) : 0);
  const std::size_t of_frame = sizeof(Float4) + sizeof(float) * (1 + scene.settings.passes.size());
  // The denoiser runs once the film's sums are gone, and takes three more copies of the picture.
  const double pixels = double(width) * height;
  const double to_denoise =
      denoises ? pixels * (sizeof(Guides) + 3 * sizeof(Float4)) + Denoiser::least_memory({width, height}) : 0;
  require_memory(pixels * double(of_frame) + max(pixels * double(of_film), to_denoise),
                 fmt::format("a {}picture of {}x{} pixels", denoises ? "denoised " : "", width, height), {});
}

int threads_for(const Settings& settings) { return settings.threads.value_or(usable_cores()); }

}  // namespace

struct Renderer::State {
  State(const Scene& scene, Monitor watcher, double seconds_spent = 0)
      : monitor(std::move(watcher)), threads(threads_for(scene.settings)) {
    run_in(arena, [&] { set_scene(scene, seconds_spent); });
  }

  /// One picture of a frame, and its part of the progress and of the time.
  struct Take {
    const CompiledScene& scene;
    const Recipe& recipe;
    Sitting sitting;
    double start = 0;
    double share = 1;
  };

  void set_scene(const Scene& scene, double seconds_spent = 0);
  CompiledScene build(int number, double seconds_spent, Calibration& calibration);
  Frame render(int number, const LongRender& how);
  Fingerprint fingerprint(int number);
  void shoot(const Take& take, Stopwatch& stopwatch, Frame& frame);
  void add_sharp(const Take& take, Stopwatch& stopwatch, Frame& frame);
  /// Returns the background to lay the picture over.
  std::optional<Color> trace(const Take& take, Exposure& exposure, const Budget& budget, Frame& frame);

  Monitor monitor;
  Isa isa = chosen_isa();
  int threads;
  tbb::task_arena arena{threads};
  StageMemory memory;
  SceneCompiler compiler;
  Denoiser denoiser{threads};

  // Of the present scene.
  Stage stage;
  Scene posed;  ///< The stage's, but in motion if a pass needs that. The recipe may still hold the picture.
  std::optional<Recipe> recipe;
  bool denoises = false;
  bool has_built = false;        ///< The first build is also of what the frames share.
  std::optional<float> metered;  ///< Stops, from frame 0.
  std::optional<Fingerprint> scene_print;
  std::optional<int> provisional_frame;  ///< The last one, if the denoiser failed or its checkpoint has another light.
};

void Renderer::State::set_scene(const Scene& scene, double seconds_spent) {
  const bool has_warned = recipe && wants_denoising(stage.scene.settings);
  run_stoppable({monitor.while_preparing, seconds_for_all_frames(scene.settings), seconds_spent},
                [&] { stage = set_stage(scene, monitor.on_warning, memory); });
  const Settings& settings = stage.scene.settings;
  recipe = recipe_of(settings);
  posed = stage.scene;
  if (needs_motion(settings.passes)) posed.settings.without.erase(Effect::kMotion);
  metered.reset();
  has_built = false;
  scene_print.reset();
  provisional_frame.reset();
  denoises = wants_denoising(settings) && Denoiser::is_available();
  require_room_for_picture(stage.scene, denoises);
  if (wants_denoising(settings) && !denoises && !has_warned) {
    monitor.on_warning({{},
                        "this build has no denoiser, so the picture takes more samples and keeps some noise",
                        "build with Open Image Denoise, as ./dev does through conda-forge, or pass --no-denoise"});
  }
}

CompiledScene Renderer::State::build(int number, double seconds_spent, Calibration& calibration) {
  const Settings& settings = stage.scene.settings;
  const std::optional<double> seconds = has_built ? settings.time : seconds_for_all_frames(settings);
  std::optional<CompiledScene> scene;
  try {
    run_stoppable({monitor.while_preparing, seconds, seconds_spent}, [&] {
      Shot shot = take_shot(posed, number);
      calibration = calibrate(posed, number, shot.camera);
      scene.emplace(compiler.compile(std::move(shot), settings.method));
    });
  } catch (...) {
    compiler = {};  // what it keeps may be half built
    throw;
  }
  return std::move(*scene);
}

Fingerprint Renderer::State::fingerprint(int number) {
  if (!scene_print) scene_print = fingerprint_of(memory.sound, stage, denoises);
  Fingerprint print = *scene_print;
  print.frame = number;
  return print;
}

std::optional<Color> Renderer::State::trace(const Take& take, Exposure& exposure, const Budget& budget, Frame& frame) {
  const Settings& settings = stage.scene.settings;
  Rounds rounds{
      exposure,
      {settings.adaptive, budget, frame.display, take.recipe.pattern.is_progressive(), settings.edge_threshold,
       settings.mask ? read_mask(*settings.mask, exposure.film().size) : std::vector<bool>{}}};
  Sitting sitting = take.sitting;
  if (monitor.on_progress) {
    sitting.on_progress = [&](double done) { return monitor.on_progress(take.start + take.share * done); };
  }
  Progress progress{
      .exposure = exposure,
      .rounds = rounds,
      .presentation = {frame.display.exposure, settings.background ? 1U : 0U, settings.background.value_or(Color{})}};
  frame.complete = run_rounds(progress, sitting, frame.statistics);
  if (sitting.only_helps()) return {};

  const Presentation& presentation = progress.presentation;
  frame.display.exposure = presentation.exposure;
  if (progress.has_other_light) provisional_frame = take.sitting.job.frame;

  if (settings.adaptive == Adaptive::kEdges) {
    frame.edges = rounds.edges();
    frame.statistics.supersampling_rays = exposure.pixels() * static_cast<std::uint64_t>(*budget.samples);
  }
  frame.color = develop(exposure.film());
  frame.samples.resize(exposure.pixels());
  std::ranges::transform(exposure.film().tallies, frame.samples.begin(), &Tally::count);
  frame.statistics.camera_rays = exposure.rays().camera;
  frame.statistics.rays = exposure.rays().all;
  frame.statistics.noise = estimate_noise(exposure.film(), frame.display);
  return presentation.has_background != 0 ? std::optional{presentation.background} : std::nullopt;
}

void Renderer::State::shoot(const Take& take, Stopwatch& stopwatch, Frame& frame) {
  const Settings& settings = stage.scene.settings;
  Budget budget = share_of(budget_of(settings, denoises), settings);
  require_room_for_picture(stage.scene, denoises);  // again, now that the meshes have taken theirs
  Exposure exposure{take.scene, isa, take.recipe, {seed_of(settings), denoises, pairing_for(settings, budget)}};
  if (budget.seconds) {
    // The filter for alpha is the fast one.
    const double to_denoise = denoises && !settings.shard
                                  ? (take.recipe.hides_sky ? 1.4 : 1) * denoiser.expected_seconds(exposure.film().size)
                                  : 0;
    const double to_finish = to_denoise + kSecondsToSavePixel * static_cast<double>(exposure.pixels());
    *budget.seconds =
        (*budget.seconds - take.sitting.how.seconds_spent) * (take.start + take.share) - stopwatch.total() - to_finish;
  }
  const std::optional<Color> background = trace(take, exposure, budget, frame);
  stopwatch.finish("trace");
  if (take.sitting.only_helps()) return;
  if (settings.shard) {
    frame.shard = std::make_shared<ShardData>(shard_data_of(exposure.film(), take.sitting.job, settings));
    return;
  }

  if (settings.passes.contains(Pass::kNoisy)) {
    Image noisy = frame.color;
    lay_over_background(noisy, background, frame.display);
    frame.passes[Pass::kNoisy] = layer_of(noisy);
  }
  if (denoises && frame.complete) {
    const Denoised denoised = denoiser.denoise(frame.color, std::move(exposure.film()), monitor);
    frame.complete = denoised != Denoised::kStopped;
    frame.statistics.denoised = denoised == Denoised::kWhole;
    if (denoised == Denoised::kFailed) provisional_frame = take.sitting.job.frame;
    stopwatch.finish("denoise");
  }
  lay_over_background(frame.color, background, frame.display);
}

void Renderer::State::add_sharp(const Take& take, Stopwatch& stopwatch, Frame& frame) {
  Recipe held = take.recipe;
  held.motion = held.defocus = false;
  Frame sharp{.color = {frame.color.size, std::vector<Float4>(frame.color.pixels.size())}, .display = frame.display};
  Sitting sitting = take.sitting;
  sitting.how.checkpoint = sharp_checkpoint(sitting.how.checkpoint);
  sitting.job.settings += digest_of("sharp");
  if (frame.complete) shoot({take.scene, held, sitting, take.share, 1 - take.share}, stopwatch, sharp);
  frame.passes[Pass::kSharp] = layer_of(sharp.color);
  frame.complete = frame.complete && sharp.complete;
  frame.statistics.camera_rays += sharp.statistics.camera_rays;
  frame.statistics.rays += sharp.statistics.rays;
}

Frame Renderer::State::render(int number, const LongRender& how) {
  const Settings& settings = stage.scene.settings;
  provisional_frame.reset();
  Frame frame;
  frame.statistics.isa = isa.name;
  frame.statistics.threads = threads;
  Stopwatch stopwatch{frame.statistics};

  if (stage.needs_metering && !metered) {
    CompiledScene first = build(0, how.seconds_spent, frame.calibration);
    stopwatch.finish("compile");
    metered = meter_exposure(std::move(first), isa, *recipe);
    stopwatch.finish("meter");
  }
  frame.display = {settings.tonemap, settings.exposure + metered.value_or(0)};
  frame.edge_threshold = settings.edge_threshold;
  const CompiledScene scene = build(number, how.seconds_spent + stopwatch.total(), frame.calibration);
  has_built = true;
  stopwatch.finish("compile");

  const bool needs_fingerprint = how.team != nullptr || !how.checkpoint.empty() || settings.shard;
  const Sitting sitting{
      how, needs_fingerprint ? fingerprint(number) : Fingerprint{.frame = number}, {}, monitor.on_warning};
  const auto wants = [&](Pass pass) { return settings.passes.contains(pass); };
  if (wants(Pass::kId)) frame.id_names = id_names(stage.scene);
  if (!sitting.only_helps()) frame.passes = trace_labels(settings.passes, scene, isa, *recipe);
  const bool has_labels = !frame.passes.empty();
  if (has_labels) stopwatch.finish("labels");

  const bool is_blurred = (scene.has_motion && recipe->motion) || scene.camera.lens_radius > 0;
  const Take take{scene, *recipe, sitting, 0, wants(Pass::kSharp) && is_blurred ? 0.5 : 1};
  shoot(take, stopwatch, frame);
  if (wants(Pass::kSharp) && is_blurred) add_sharp(take, stopwatch, frame);
  if (wants(Pass::kSharp) && !is_blurred) frame.passes[Pass::kSharp] = layer_of(frame.color);
  if (wants(Pass::kSamples)) frame.passes[Pass::kSamples] = {1, frame.samples};
  if (has_labels) {
    frame.statistics.camera_rays += frame.color.pixels.size();
    frame.statistics.rays += frame.color.pixels.size();
  }
  return frame;
}

Renderer::Renderer(const Scene& scene, Monitor monitor, double seconds_spent)
    : state_(std::make_unique<State>(scene, std::move(monitor), seconds_spent)) {}
Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

void Renderer::update(const Scene& scene) {
  if (threads_for(scene.settings) != state_->threads) {
    state_ = std::make_unique<State>(scene, state_->monitor);
    return;
  }
  run_in(state_->arena, [&] { state_->set_scene(scene); });
  state_->compiler.expect_edits();
}

Frame Renderer::render(int frame, const LongRender& how) {
  return run_in(state_->arena, [&] { return state_->render(frame, how); });
}

std::string Renderer::stamp(int frame) {
  // A provisional frame gets a stamp that no later run asks for, so a sequence renders it again.
  const std::uint64_t digest = frame_digest(state_->fingerprint(frame));
  return fmt::format("Sfumato: finished {:016x}", state_->provisional_frame == frame ? ~digest : digest);
}

Frame render(const Scene& scene, Monitor monitor) {
  Renderer renderer{scene, std::move(monitor)};
  return renderer.render(frame_numbers(scene.settings).front());
}

}  // namespace sfumato
