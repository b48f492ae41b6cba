// The integrator: distribution ray tracing (Cook, Porter and Carpenter 1984), carried on through diffuse bounces as
// path tracing (Kajiya 1986). Light samples and BSDF samples are combined by multiple importance sampling (MIS).
#include <algorithm>

#include "kernel/wavefront.hpp"
#include "simd/flush_to_zero.hpp"

namespace sfumato {
inline namespace SFUMATO_ISA {
namespace {

/// New paths start once the wavefront has fallen to one over this of its size.
constexpr std::size_t kRefillFraction = 4;

std::size_t waiting_hits(const Wavefront& wave) {
  std::size_t count = wave.hits_for_cache.size() + wave.hits_on_catcher.size();
  for (const Queue<PathHit>& of_one_kind : wave.hits) count += of_one_kind.size();
  return count;
}

/// Traces all samples of a batch. Each turn takes every path one bounce on. Camera rays come after the paths in flight,
/// since they fill the room that those leave, and are traced apart since they are coherent.
void trace_paths(Wavefront& wave) {
  [[maybe_unused]] const FlushToZero flush_to_zero;
  // Camera rays that will split into many make a smaller wavefront.
  const std::uint32_t size =
      max(kWavefrontSize / max(wave.integrator->gloss_rays, wave.integrator->transmission_rays), kLanes);
  for (std::uint32_t started = 0; started < wave.samples.count || !wave.paths.empty();) {
    find_hits(wave, RayOrigin::kSurface);  // and add the lamps and the environment that rays meet on the way
    if (const std::size_t waiting = waiting_hits(wave); kRefillFraction * waiting <= size) {
      const std::uint32_t end =
          min<std::size_t>(started + (size - waiting + kLanes - 1) / kLanes * kLanes, wave.samples.count);
      start_at_camera(wave, std::exchange(started, end), end);  // a place in the pixel, a time and a point on the lens
      find_hits(wave, RayOrigin::kCamera);
    }
    catch_shadows(wave);
    add_cached_light(wave);
    shade_hits(wave);  // emission, next-event estimation, BSDF sampling and Russian roulette
    trace_shadow_rays(wave);
  }
}

class WavefrontTracer final : public Tracer {
 public:
  explicit WavefrontTracer(const SceneView& scene) : wave_(scene) {}

  std::uint64_t trace(const IntegratorSettings& integrator, std::span<const SampleRange> ranges, Film& film) override {
    prepare(integrator, false);
    for_each_batch(ranges, film, [&] { add_to_film(wave_, slices_, film); });
    return wave_.rays;
  }

  TrainingPaths train(const IntegratorSettings& integrator, std::span<const SampleRange> ranges) override {
    prepare(integrator, true);
    for_each_batch(ranges, {}, [] {});
    return {wave_.training_vertices, wave_.samples.color, wave_.samples.count, wave_.rays};
  }

  void trace_aovs(const IntegratorSettings& integrator, int row, const AovBuffers& aovs) override {
    prepare(integrator, false);
    trace_aov_row(wave_, row, aovs);
  }

  std::vector<bool> trace_probes(std::span<const VisibilityProbe> probes) override {
    wave_.queries.clear();
    for (std::size_t first = 0; first < probes.size(); first += kLanes) {
      PerLane<const Ray<float>*> rays;
      PerLane<float> distances;
      for (std::size_t lane = 0; lane < kLanes; ++lane) {
        const VisibilityProbe& probe = probes[min(first + lane, probes.size() - 1)];
        rays[lane] = &probe.ray;
        distances[lane] = probe.distance;
      }
      wave_.queries.push_back({gather(rays), AlphaTest::kHalfOpaqueSeed, {load(distances.data()), 0U, 0U}});
    }
    wave_.intersector.occlude(wave_.queries);
    std::vector<bool> is_blocked(probes.size());
    for (std::size_t i = 0; i < probes.size(); ++i)
      is_blocked[i] = lanes_of(wave_.queries[i / kLanes].hit.t)[i % kLanes] < 0;
    return is_blocked;
  }

 private:
  void prepare(const IntegratorSettings& integrator, bool is_training) {
    wave_.integrator = &integrator;
    wave_.shading.gloss = integrator.gloss;
    wave_.shading.translucency = integrator.translucency;
    wave_.is_training = is_training;
    wave_.training_vertices.clear();
    wave_.rays = 0;
  }

  /// Cuts the ranges into batches, traces each into the buffers that `film` needs, and then calls `after_batch`.
  template <class AfterBatch>
  void for_each_batch(std::span<const SampleRange> ranges, const Film& film, AfterBatch after_batch) {
    std::uint32_t count = 0;
    const auto trace_batch = [&] {
      SampleBuffers& samples = wave_.samples;
      samples.count = count;
      samples.color.assign(film.catches.empty() ? count : 2 * count, {0, 0, 0, 1});
      samples.cost.assign(wave_.integrator->measures_cost ? count : 0, kCostOfCameraRay);
      samples.features.assign(film.features.empty() ? 0 : count, {});
      samples.catches.assign(film.catches.empty() ? 0 : count, {});
      list_camera_samples(wave_, slices_);
      trace_paths(wave_);
      after_batch();
      slices_.clear();
      count = 0;
    };
    for (const SampleRange& range : ranges) {
      for (std::uint32_t taken = 0; taken < range.count;) {
        slices_.push_back({&range, taken, min(range.count - taken, kBatchSize - count)});
        taken += slices_.back().count;
        count += slices_.back().count;
        if (count == kBatchSize) trace_batch();
      }
    }
    if (count > 0) trace_batch();
  }

  static constexpr float kCostOfCameraRay = 0.5f;  // in surfaces shaded

  Wavefront wave_;
  std::vector<RangeSlice> slices_;
};

}  // namespace
}  // namespace SFUMATO_ISA

/// The one symbol that the build lets out of each instruction set's code.
extern "C" Tracer* SFUMATO_ENTRY(const SceneView& scene) { return new WavefrontTracer{scene}; }

}  // namespace sfumato
