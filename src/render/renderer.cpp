// Prepares each frame: resolves the scene, poses and compiles it, meters it and traces its AOVs. picture.cpp then
// renders it.
#include <fmt/format.h>
#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/task_arena.h>

#include "compile/scene_compiler.hpp"
#include "distributed/checkpoint.hpp"
#include "render/aovs.hpp"
#include "render/integrator_settings.hpp"
#include "render/metering.hpp"
#include "render/picture.hpp"
#include "scene/animation/timeline.hpp"
#include "scene/calibration.hpp"
#include "scene/ids.hpp"
#include "scene/resolved_scene.hpp"
#include "sfumato/render.hpp"
#include "util/resources.hpp"
#include "util/stop.hpp"

namespace sfumato {
namespace {

/// Runs `work` on all the arena's threads. Without a global_control, oneTBB would give it no more than there are cores.
template <class Work>
auto run_in(tbb::task_arena& arena, Work work) {
  const auto threads = static_cast<std::size_t>(max(arena.max_concurrency(), tbb::info::default_concurrency()));
  const tbb::global_control limit{tbb::global_control::max_allowed_parallelism, threads};
  return arena.execute(work);
}

int threads_for(const Settings& settings) { return settings.threads.value_or(usable_cores()); }

/// Renders the `sharp` pass in what is left of the frame after `blurred`, whose view must now be the frozen scene.
/// Returns whether the pass is provisional.
bool add_sharp_pass(const PictureInputs& blurred, Stopwatch& stopwatch, Frame& frame) {
  PictureInputs picture = blurred;
  picture.integrator.defocus = false;
  picture.session.how.checkpoint = sharp_checkpoint(picture.session.how.checkpoint);
  picture.session.job.settings += digest_of("sharp");
  picture.start = blurred.fraction;
  picture.fraction = 1 - blurred.fraction;

  Frame sharp{.color = {frame.color.size, std::vector<Float4>(frame.color.pixels.size())}, .display = frame.display};
  const bool is_provisional = frame.complete && render_picture(picture, stopwatch, sharp);
  frame.passes[Pass::kSharp] = layer_of(sharp.color);
  frame.complete = frame.complete && sharp.complete;
  frame.statistics.camera_rays += sharp.statistics.camera_rays;
  frame.statistics.rays += sharp.statistics.rays;
  return is_provisional;
}

}  // namespace

struct Renderer::State {
  State(const Scene& scene, Monitor watcher, double seconds_spent = 0)
      : monitor(std::move(watcher)), threads(threads_for(scene.settings)) {
    run_in(arena, [&] { set_scene(scene, seconds_spent); });
  }

  void set_scene(const Scene& scene, double seconds_spent = 0);
  SceneView build(int number, bool in_motion, double seconds_spent, Calibration* calibration = nullptr);
  Frame render(int number, const LongRender& how);
  Fingerprint fingerprint(int number);

  Monitor monitor;
  Isa isa = chosen_isa();
  int threads;
  tbb::task_arena arena{threads};
  ResolveCache resolve_cache;
  SceneCompiler compiler;
  Denoiser denoiser{threads};

  // These belong to the present scene, and set_scene() resets them.
  ResolvedScene resolved_scene;
  std::optional<IntegratorSettings> integrator;
  bool denoises = false;
  bool has_built = false;        ///< The first build, of what all frames share, may take longer.
  std::optional<float> metered;  ///< The automatic exposure in stops, metered on frame 0.
  std::optional<Fingerprint> scene_fingerprint;
  std::optional<int> provisional_frame;  ///< The last frame rendered, if a picture of it was provisional.
};

void Renderer::State::set_scene(const Scene& scene, double seconds_spent) {
  const bool has_warned = integrator && wants_denoising(resolved_scene.scene.settings);
  run_stoppable({monitor.while_preparing, seconds_for_all_frames(scene.settings), seconds_spent},
                [&] { resolved_scene = resolve_scene(scene, monitor.on_warning, resolve_cache); });
  const Settings& settings = resolved_scene.scene.settings;
  integrator = integrator_settings_of(settings);
  metered.reset();
  has_built = false;
  scene_fingerprint.reset();
  provisional_frame.reset();
  denoises = wants_denoising(settings) && Denoiser::is_available();
  require_room_for_picture(resolved_scene.scene, denoises);
  if (wants_denoising(settings) && !denoises && !has_warned) {
    monitor.on_warning({{},
                        "this build has no denoiser, so the picture takes more samples and keeps some noise",
                        "build with Open Image Denoise, as ./dev does through conda-forge, or pass --no-denoise"});
  }
}

/// Poses and compiles frame `number`, frozen at mid-shutter unless `in_motion`. The view holds until the next call.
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
    compiler = {};  // its caches may be half built
    throw;
  }
  return view;
}

Fingerprint Renderer::State::fingerprint(int number) {
  if (!scene_fingerprint) scene_fingerprint = fingerprint_of(resolve_cache.validated, resolved_scene, denoises);
  Fingerprint print = *scene_fingerprint;
  print.frame = number;
  return print;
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

  // The scene may have been built in motion only for the AOVs.
  if (scene.has_motion && !wants_motion) scene = build_scene(number, false);
  const bool is_blurred = scene.has_motion || scene.camera.lens_radius > 0;
  const bool has_second_picture = wants(Pass::kSharp) && is_blurred;
  const PictureInputs picture{.scene = resolved_scene.scene,
                              .view = scene,
                              .isa = isa,
                              .monitor = monitor,
                              .denoiser = denoises ? &denoiser : nullptr,
                              .integrator = *integrator,
                              .session = session,
                              .fraction = has_second_picture ? 0.5 : 1};
  if (render_picture(picture, stopwatch, frame)) provisional_frame = number;
  if (has_second_picture) {
    // A frozen scene is faster to trace. `picture.view` refers to `scene`, and so follows it.
    if (scene.has_motion && frame.complete) scene = build_scene(number, false);
    if (add_sharp_pass(picture, stopwatch, frame)) provisional_frame = number;
  }
  if (wants(Pass::kSharp) && !is_blurred) frame.passes[Pass::kSharp] = layer_of(frame.color);
  if (wants(Pass::kSamples)) frame.passes[Pass::kSamples] = {1, frame.samples};
  if (has_aovs) {  // they took one ray a pixel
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
