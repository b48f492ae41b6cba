#include "fuzz/targets.hpp"

#include "compile/scene_compiler.hpp"
#include "distributed/bytes.hpp"
#include "distributed/checkpoint.hpp"
#include "film/resolve.hpp"
#include "io/assimp/fbx_outline.hpp"
#include "io/image/codecs.hpp"
#include "render/adaptive/error_map.hpp"
#include "render/integrator_settings.hpp"
#include "scene/resolved_scene.hpp"
#include "sfumato/sfumato.hpp"
#include "support/three_mf.hpp"

namespace sfumato::test {
namespace {

constexpr Size kSize{4, 3};

void ignore(const Diagnostic& /*warning*/) {}

/// With a picture and a model for inputs to name.
Scratch& folder() {
  static Scratch scratch;
  [[maybe_unused]] static const bool is_filled = [] {
    write_image(scratch / "a.png", {{1, 1}, {{0.2f, 0.4f, 0.9f, 1}}}, {});
    return !scratch.write("gem.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n").empty();
  }();
  return scratch;
}

/// Rendering is far slower than parsing, so only some inputs get that far.
void load_and_use(const char* name, std::string_view bytes) {
  Scene scene = load(folder().write(name, bytes), {{"threads", "1"}}, ignore);
  Settings& settings = scene.settings;
  settings.size = kSize;
  const int frame = frame_numbers(settings).front();
  pose_scene(resolve_scene(scene, ignore).scene, frame);
  if (digest_of(bytes) % 8 != 0) return;

  settings.samples = 2;
  settings.denoise = false;
  settings.bounces = std::min(settings.bounces, 4);
  settings.shadow_rays = settings.gloss_rays = settings.transmission_rays = 2;
  render(scene, {.on_warning = ignore});
}

/// The input is the XML, since an archive's checksum would turn nearly all others away.
void fuzz_3mf(std::string_view xml) { load_and_use("input.3mf", as_3mf(xml)); }

/// OBJ and MTL each pass over the other's statements, so one input serves as both.
void fuzz_obj(std::string_view bytes) {
  folder().write("input.mtl", bytes);
  load_and_use("input.obj", bytes);
}

template <auto kDecode>
void fuzz_picture(std::string_view bytes) {
  const Bitmap bitmap = kDecode(bytes, "input");
  if (bitmap.texels.size() < 100'000) to_image(bitmap);
}

/// The checksum and the job's fingerprint would turn nearly all inputs away, so they are put right first.
std::string as_checkpoint_of(const Fingerprint& job, std::string_view input) {
  constexpr std::size_t kLengthAt = 24, kBodyAt = 40;
  std::string body;
  put(body, job);
  if (input.size() < kBodyAt + body.size() || input.back() == '!') return std::string{input};
  body += input.substr(kBodyAt + body.size());
  const std::array<std::uint64_t, 2> length_and_checksum{body.size(), digest_of(body)};
  return std::string{input.substr(0, kLengthAt)}.append(bytes_of(length_and_checksum)).append(body);
}

void fuzz_checkpoint(std::string_view bytes) {
  static const Scene scene =
      resolve_scene({.settings = {.size = kSize}, .objects = {{.geometry = Shape{}}}}, ignore).scene;
  static SceneCompiler compiler;
  static const SceneView compiled = compiler.compile(pose_scene(scene, 0), Method::kPath, {chosen_isa().lanes, 0});
  static const IntegratorSettings integrator = integrator_settings_of(scene.settings);

  const auto adaptive = static_cast<Adaptive>(digest_of(bytes) % 3);
  FilmAccumulator accumulator{compiled, chosen_isa(), integrator, {}};
  AdaptiveScheduler scheduler{accumulator, {adaptive, {64, {}, {}}, {}, true, 0.05f, {}}};
  Progress progress{accumulator, scheduler};
  resume(folder().write("input.checkpoint", as_checkpoint_of({}, bytes)), {}, progress, ignore);
  resolve(accumulator.film());
  estimate_noise(accumulator.film(), {});
  scheduler.plan.counted_training_paths = scheduler.plan.training_paths;  // tracing them would take seconds
  scheduler.next(progress.seconds);
}

}  // namespace

const std::map<std::string, FuzzTarget, std::less<>>& fuzz_targets() {
  static const std::map<std::string, FuzzTarget, std::less<>> targets{
      {"toml", [](std::string_view bytes) { load_and_use("input.toml", bytes); }},
      {"gltf", [](std::string_view bytes) { load_and_use("input.gltf", bytes); }},
      {"obj", fuzz_obj},
      {"ply", [](std::string_view bytes) { load_and_use("input.ply", bytes); }},
      {"stl", [](std::string_view bytes) { load_and_use("input.stl", bytes); }},
      {"off", [](std::string_view bytes) { load_and_use("input.off", bytes); }},
      {"3mf", fuzz_3mf},
      {"fbx", [](std::string_view bytes) { fbx_array_bytes(bytes, "input"); }},
      {"hdr", fuzz_picture<decode_hdr>},
      {"pfm", fuzz_picture<decode_pfm>},
      {"tga", fuzz_picture<decode_tga>},
      {"bmp", fuzz_picture<decode_bmp>},
      {"checkpoint", fuzz_checkpoint},
  };
  return targets;
}

}  // namespace sfumato::test
