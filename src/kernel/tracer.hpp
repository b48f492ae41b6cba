// The interface to the kernels, which are built once for each instruction set.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "camera/pixel_filter.hpp"
#include "compile/scene_view.hpp"
#include "film/aov_buffers.hpp"
#include "film/film.hpp"
#include "guiding/trainer.hpp"
#include "sampler/pixel_sampler.hpp"

namespace sfumato {

/// How rays are spread. The classic method and path tracing differ only in these.
struct IntegratorSettings {
  PixelSampler sampler;
  PixelFilter filter;
  Lens lens = Lens::kThin;
  bool antialias = true;
  bool gloss = true;
  bool translucency = true;
  bool penumbra = true;
  bool defocus = true;

  std::uint32_t bounces = 16;
  bool follows_diffuse = true;    ///< Otherwise a ray from a matte surface finds lights, and goes no further.
  std::uint32_t shadow_rays = 1;  ///< These three are counts at the first surface where each applies.
  std::uint32_t gloss_rays = 1;
  std::uint32_t transmission_rays = 1;

  LearnedLight learned{};
  bool measures_cost = false;      ///< Into PixelAccumulator::cost.
  bool hides_environment = false;  ///< From the camera, which then sees transparency.
  float clamp = kInfinity;         ///< On the radiance of one sample.
};

/// Some samples of one pixel: those from `first` on, of the sequence that `seed` picks.
struct SampleRange {
  std::uint32_t pixel = 0;
  std::uint32_t seed = 0;
  std::uint32_t first = 0;
  std::uint32_t count = 0;
  bool is_second = false;  ///< Of the second of a pixel's two independent sequences.
};

/// Traces on one thread at a time, and holds that thread's working memory.
class Tracer {
 public:
  virtual ~Tracer() = default;

  /// Adds the ranges' samples to the film, and returns the number of rays of all kinds. The result depends on nothing
  /// but the arguments. Two threads must not work on one pixel.
  virtual std::uint64_t trace(const IntegratorSettings& integrator, std::span<const SampleRange> ranges,
                              Film& film) = 0;

  /// Fills one row of the picture's arbitrary output variables (AOVs).
  virtual void trace_aovs(const IntegratorSettings& integrator, int row, const AovBuffers& aovs) = 0;

  /// Traces a few thousand paths that do not split, and records their vertices. The result holds until the next call.
  virtual TrainingPaths train(const IntegratorSettings& integrator, std::span<const SampleRange> ranges) = 0;

  /// Returns whether each is blocked.
  virtual std::vector<bool> trace_probes(std::span<const VisibilityProbe> probes) = 0;
};

using MakeTracer = Tracer*(const SceneView& scene);

struct Isa {
  std::string_view name;
  std::uint32_t lanes;      ///< The width of the BVHs that it traces.
  MakeTracer* make_tracer;  ///< The caller owns the result, and the scene must outlive it.
};

/// Those that this build has and this processor runs, best first.
std::vector<Isa> usable_isas();

/// The best, or the one that SFUMATO_ISA names. Throws Error if that cannot run here.
Isa chosen_isa();

}  // namespace sfumato
