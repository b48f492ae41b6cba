// The door to the code that is built once for each instruction set.
#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "camera/pixel_filter.hpp"
#include "compile/compiled_scene.hpp"
#include "film/aov_buffers.hpp"
#include "film/film.hpp"
#include "guiding/field.hpp"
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
  bool motion = true;

  int bounces = 16;
  bool follows_diffuse = true;    ///< Otherwise a ray from a matte surface finds lights, and goes no further.
  std::uint32_t shadow_rays = 1;  ///< These three are counts at the first surface where each applies.
  std::uint32_t gloss_rays = 1;
  std::uint32_t transmission_rays = 1;

  const GuidingField* field = nullptr;  ///< Steers the rays, if there is one.
  bool measures_cost = false;           ///< Into Tally::cost.
  bool hides_environment = false;       ///< From the camera, which then sees transparency.
  float clamp = kInfinity;              ///< On the radiance of one sample.
};

/// Some samples of one pixel: those from `first` on, of the pattern that `seed` picks.
struct SampleRange {
  std::uint32_t pixel = 0;
  std::uint32_t seed = 0;
  std::uint32_t first = 0;
  std::uint32_t count = 0;
  bool is_second = false;  ///< Of the second of two independent patterns.
};

/// Traces on one thread at a time, and holds that thread's working memory.
class Tracer {
 public:
  virtual ~Tracer() = default;

  /// Adds the jobs' samples to the film, and returns the number of rays of all kinds. The result depends on nothing
  /// but the jobs. Two threads must not work on one pixel.
  virtual std::uint64_t trace(const IntegratorSettings& integrator, std::span<const SampleRange> ranges,
                              Film& film) = 0;

  /// Fills one row of the picture's labels.
  virtual void label(const IntegratorSettings& integrator, int row, const AovBuffers& aovs) = 0;

  /// Traces the jobs for what they can tell of the light. The recipe must not split rays.
  virtual TrainingSamples train(const IntegratorSettings& integrator, std::span<const SampleRange> ranges) = 0;
};

using MakeTracer = Tracer*(const CompiledScene& scene);

struct Isa {
  std::string_view name;
  MakeTracer* make_tracer;  ///< The caller owns the result.
};

/// Those that this build has and this processor runs, best first.
std::vector<Isa> usable_isas();

/// The best, or the one that SFUMATO_ISA names. Throws Error if that cannot run here.
Isa chosen_isa();

}  // namespace sfumato
