// Data flows one way: scene, shot, compiled scene, film, image.
#include <fmt/format.h>
#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/task_arena.h>

#include <algorithm>

#include "compile/scene_compiler.hpp"
#include "distributed/checkpoint.hpp"
#include "distributed/shard.hpp"
#include "distributed/shard_file.hpp"
#include "film/background.hpp"
#include "film/denoise.hpp"
#include "film/resolve.hpp"
#include "render/adaptive/edge_map.hpp"
#include "render/adaptive/error_map.hpp"
#include "render/aovs.hpp"
#include "render/integrator_settings.hpp"
#include "render/metering.hpp"
#include "render/render_loop.hpp"
#include "scene/animation/timeline.hpp"
#include "scene/calibration.hpp"
#include "scene/ids.hpp"
#include "scene/resolved_scene.hpp"
#include "sfumato/render.hpp"
#include "util/require.hpp"
#include "util/resources.hpp"
#include "util/stop.hpp"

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
  const std::size_t of_film = kOfScheduler + sizeof(PixelAccumulator) + (denoises ? sizeof(DenoisingFeatures) : 0) +
                              (catches ? sizeof(ShadowCatch) : 0);
  const std::size_t of_frame = sizeof(Float4) + sizeof(float) * (1 + scene.settings.passes.size());
  // The denoiser runs once the film's sums are gone, and takes three more copies of the picture.
  const double pixels = double(width) * height;
  const double to_denoise =
      denoises ? pixels * (sizeof(DenoisingFeatures) + 3 * sizeof(Float4)) + Denoiser::least_memory({width, height})
               : 0;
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
  struct Picture {
    const SceneView& scene;
    const IntegratorSettings& integrator;
    RenderSession session;
    double start = 0;
    double share = 1;
  };

  void set_scene(const Scene& scene, double seconds_spent = 0);
  SceneView build(int number, bool in_motion, double seconds_spent, Calibration* calibration = nullptr);
  Frame render(int number, const LongRender& how);
  Fingerprint fingerprint(int number);
  void render_picture(const Picture& picture, Stopwatch& stopwatch, Frame& frame);
  void add_sharp(const Picture& picture, Stopwatch& stopwatch, Frame& frame);
  /// Returns the background to lay the picture over.
  std::optional<Color> trace(const Picture& picture, FilmAccumulator& accumulator, const Budget& budget, Frame& frame);

  Monitor monitor;
  Isa isa = chosen_isa();
  int threads;
  tbb::task_arena arena{threads};
  ResolveCache resolve_cache;
  SceneCompiler compiler;
  Denoiser denoiser{threads};

  // Of the present scene.
  ResolvedScene resolved_scene;
  std::optional<IntegratorSettings> integrator;
  bool denoises = false;
  bool has_built = false;        ///< The first build is also of what the frames share.
  std::optional<float> metered;  ///< Stops, from frame 0.
  std::optional<Fingerprint> scene_print;
  std::optional<int> provisional_frame;  ///< The last one, if the denoiser failed or its checkpoint has another light.
};

void Renderer::State::set_scene(const Scene& scene, double seconds_spent) {
  const bool has_warned = integrator && wants_denoising(resolved_scene.scene.settings);
  run_stoppable({monitor.while_preparing, seconds_for_all_frames(scene.settings), seconds_spent},
                [&] { resolved_scene = resolve_scene(scene, monitor.on_warning, resolve_cache); });
  const Settings& settings = resolved_scene.scene.settings;
  integrator = integrator_settings_of(settings);
  metered.reset();
  has_built = false;
  scene_print.reset();
  provisional_frame.reset();
  denoises = wants_denoising(settings) && Denoiser::is_available();
  require_room_for_picture(resolved_scene.scene, denoises);
  if (wants_denoising(settings) && !denoises && !has_warned) {
    monitor.on_warning({{},
                        "this build has no denoiser, so the picture takes more samples and keeps some noise",
                        "build with Open Image Denoise, as ./dev does through conda-forge, or pass --no-denoise"});
  }
}

/// The view holds until the next call.
SceneView Renderer::State::build(int number, bool in_motion, double seconds_spent, Calibration* calibration) {
  Scene scene = resolved_scene.scene;
  Settings& settings = scene.settings;
  if (in_motion) settings.without.erase(Effect::kMotion);
  if (!in_motion) settings.without.insert(Effect::kMotion);
  const std::optional<double> seconds = has_built ? settings.time : seconds_for_all_frames(settings);
  SceneView view;
  try {
    run_stoppable({monitor.while_preparing, seconds, seconds_spent}, [&] {
      PosedScene posed = pose_scene(scene, number);
      if (calibration != nullptr) *calibration = calibrate(scene, number, posed.camera);
      view = compiler.compile(std::move(posed), settings.method, {isa.lanes, expected_rays(settings, denoises)});
    });
  } catch (...) {
    compiler = {};  // what it keeps may be half built
    throw;
  }
  return view;
}

Fingerprint Renderer::State::fingerprint(int number) {
  if (!scene_print) scene_print = fingerprint_of(resolve_cache.validated, resolved_scene, denoises);
  Fingerprint print = *scene_print;
  print.frame = number;
  return print;
}

std::optional<Color> Renderer::State::trace(const Picture& picture, FilmAccumulator& accumulator, const Budget& budget,
                                            Frame& frame) {
  const Settings& settings = resolved_scene.scene.settings;
  AdaptiveScheduler scheduler{
      accumulator,
      {settings.adaptive, budget, frame.display, picture.integrator.sampler.is_progressive(), settings.edge_threshold,
       settings.mask ? read_mask(*settings.mask, accumulator.film().size) : std::vector<bool>{}}};
  RenderSession session = picture.session;
  if (monitor.on_progress) {
    session.on_progress = [&](double done) { return monitor.on_progress(picture.start + picture.share * done); };
  }
  Progress progress{
      .accumulator = accumulator,
      .scheduler = scheduler,
      .presentation = {frame.display.exposure, settings.background ? 1U : 0U, settings.background.value_or(Color{})}};
  frame.complete = run_rounds(progress, session, frame.statistics);
  if (session.only_helps()) return {};

  const Presentation& presentation = progress.presentation;
  frame.display.exposure = presentation.exposure;
  if (progress.has_other_light) provisional_frame = picture.session.job.frame;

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
  return presentation.has_background != 0 ? std::optional{presentation.background} : std::nullopt;
}

void Renderer::State::render_picture(const Picture& picture, Stopwatch& stopwatch, Frame& frame) {
  const Settings& settings = resolved_scene.scene.settings;
  Budget budget = budget_of_shard(budget_of(settings, denoises), settings);
  require_room_for_picture(resolved_scene.scene, denoises);  // again, now that the meshes have taken theirs
  FilmAccumulator accumulator{
      picture.scene, isa, picture.integrator, {seed_of(settings), denoises, pairing_for(settings, budget)}};
  if (budget.seconds) {
    // The filter for alpha is the fast one.
    const double to_denoise = denoises && !settings.shard ? (picture.integrator.hides_environment ? 1.4 : 1) *
                                                                denoiser.expected_seconds(accumulator.film().size)
                                                          : 0;
    const double to_finish = to_denoise + kSecondsToSavePixel * static_cast<double>(accumulator.pixels());
    *budget.seconds = (*budget.seconds - picture.session.how.seconds_spent) * (picture.start + picture.share) -
                      stopwatch.total() - to_finish;
  }
  const std::optional<Color> background = trace(picture, accumulator, budget, frame);
  stopwatch.finish("trace");
  if (picture.session.only_helps()) return;
  if (settings.shard) {
    frame.shard = std::make_shared<ShardData>(shard_data_of(accumulator.film(), picture.session.job, settings));
    return;
  }

  if (settings.passes.contains(Pass::kNoisy)) {
    Image noisy = frame.color;
    lay_over_background(noisy, background, frame.display);
    frame.passes[Pass::kNoisy] = layer_of(noisy);
  }
  if (denoises && frame.complete) {
    const Denoised denoised = denoiser.denoise(frame.color, std::move(accumulator.film()), monitor);
    frame.complete = denoised != Denoised::kStopped;
    frame.statistics.denoised = denoised == Denoised::kWhole;
    if (denoised == Denoised::kFailed) provisional_frame = picture.session.job.frame;
    stopwatch.finish("denoise");
  }
  lay_over_background(frame.color, background, frame.display);
}

void Renderer::State::add_sharp(const Picture& picture, Stopwatch& stopwatch, Frame& frame) {
  IntegratorSettings held = picture.integrator;
  held.defocus = false;
  Frame sharp{.color = {frame.color.size, std::vector<Float4>(frame.color.pixels.size())}, .display = frame.display};
  RenderSession session = picture.session;
  session.how.checkpoint = sharp_checkpoint(session.how.checkpoint);
  session.job.settings += digest_of("sharp");
  if (frame.complete)
    render_picture({picture.scene, held, session, picture.share, 1 - picture.share}, stopwatch, sharp);
  frame.passes[Pass::kSharp] = layer_of(sharp.color);
  frame.complete = frame.complete && sharp.complete;
  frame.statistics.camera_rays += sharp.statistics.camera_rays;
  frame.statistics.rays += sharp.statistics.rays;
}

Frame Renderer::State::render(int number, const LongRender& how) {
  const Settings& settings = resolved_scene.scene.settings;
  provisional_frame.reset();
  Frame frame;
  frame.statistics.isa = isa.name;
  frame.statistics.threads = threads;
  Stopwatch stopwatch{frame.statistics};

  const auto build_scene = [&](int frame_number, bool in_motion, Calibration* calibration = nullptr) {
    const SceneView view = build(frame_number, in_motion, how.seconds_spent + stopwatch.total(), calibration);
    stopwatch.finish("compile");
    return view;
  };
  const bool wants_motion = !settings.without.contains(Effect::kMotion);
  if (resolved_scene.needs_metering && !metered) {
    metered = meter_exposure(build_scene(0, wants_motion), isa, *integrator);
    stopwatch.finish("meter");
  }
  frame.display = {settings.tonemap, settings.exposure + metered.value_or(0)};
  frame.edge_threshold = settings.edge_threshold;

  SceneView scene = build_scene(number, wants_motion || needs_motion(settings.passes), &frame.calibration);
  has_built = true;

  const bool needs_fingerprint = how.communicator != nullptr || !how.checkpoint.empty() || settings.shard;
  const RenderSession session{
      how, needs_fingerprint ? fingerprint(number) : Fingerprint{.frame = number}, {}, monitor.on_warning};
  const auto wants = [&](Pass pass) { return settings.passes.contains(pass); };
  if (wants(Pass::kId)) frame.id_names = id_names(resolved_scene.scene);
  if (!session.only_helps()) frame.passes = trace_aovs(settings.passes, scene, isa, *integrator);
  const bool has_aovs = !frame.passes.empty();
  if (has_aovs) stopwatch.finish("labels");

  if (scene.has_motion && !wants_motion) scene = build_scene(number, false);
  const bool is_blurred = scene.has_motion || scene.camera.lens_radius > 0;
  const Picture picture{scene, *integrator, session, 0, wants(Pass::kSharp) && is_blurred ? 0.5 : 1};
  render_picture(picture, stopwatch, frame);
  if (wants(Pass::kSharp) && is_blurred) {
    if (scene.has_motion && frame.complete) scene = build_scene(number, false);  // frozen, it does not pay for motion
    add_sharp(picture, stopwatch, frame);
  }
  if (wants(Pass::kSharp) && !is_blurred) frame.passes[Pass::kSharp] = layer_of(frame.color);
  if (wants(Pass::kSamples)) frame.passes[Pass::kSamples] = {1, frame.samples};
  if (has_aovs) {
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
