// Distribution ray tracing (Cook, Porter and Carpenter 1984), carried on through diffuse bounces (Kajiya 1986).
#include "kernel/guiding_samples.hpp"

namespace sfumato {
inline namespace SFUMATO_ISA {
namespace {

/// The six steps are those of the recipe in docs/method.md.
void trace_wave(Wavefront& wave, std::span<const RangeSlice> runs) {
  // 1. Jitter each ray's place in its pixel.
  // 2. Pick its time.
  // 3. Pick its point on the lens.
  start_at_camera(wave, runs);
  for (; !wave.paths.empty(); ++wave.bounce) {
    find_hits(wave);  // and add the lamps and the sky that rays meet on the way
    catch_shadows(wave);

    // 4. Aim shadow rays at points on the lights.
    // 5. Send rays about the mirror direction.
    // 6. Send rays about the refracted direction.
    shade_hits(wave);
    add_unblocked_light(wave);
  }
}

class WaveTracer final : public Tracer {
 public:
  explicit WaveTracer(const CompiledScene& scene) : wave_(scene) {}

  std::uint64_t trace(const IntegratorSettings& integrator, std::span<const SampleRange> ranges, Film& film) override {
    prepare(integrator, film, nullptr);
    trace_in_waves(ranges, [&] { add_to_film(wave_, runs_, film); });
    return wave_.rays;
  }

  TrainingSamples train(const IntegratorSettings& integrator, std::span<const SampleRange> ranges) override {
    TrainingSamples training;
    prepare(integrator, {}, &training);
    std::size_t closed = 0;
    trace_in_waves(ranges, [&] { close_flights(wave_, std::exchange(closed, training.flights.size())); });
    training.rays = wave_.rays;
    return training;
  }

  void label(const IntegratorSettings& integrator, int row, const AovBuffers& aovs) override {
    prepare(integrator, {}, nullptr);
    trace_aov_row(wave_, row, aovs);
  }

 private:
  void prepare(const IntegratorSettings& integrator, const Film& film, TrainingSamples* training) {
    wave_.integrator = &integrator;
    wave_.training = training;
    wave_.shading.gloss = integrator.gloss;
    wave_.shading.translucency = integrator.translucency;
    wave_.rays = 0;
    wave_.samples.color.resize(film.catches.empty() ? kWavefrontSize : 2 * kWavefrontSize);
    wave_.samples.cost.resize(kWavefrontSize);
    wave_.samples.features.resize(film.features.empty() ? 0 : kWavefrontSize);
    wave_.samples.catches.resize(film.catches.empty() ? 0 : kWavefrontSize);
  }

  template <class AfterWave>
  void trace_in_waves(std::span<const SampleRange> ranges, AfterWave after_wave) {
    const auto flush = [&] {
      trace_wave(wave_, runs_);
      after_wave();
      runs_.clear();
    };
    // Camera rays that will split into many start a smaller wave.
    const std::uint32_t size =
        max(kWavefrontSize / max(wave_.integrator->gloss_rays, wave_.integrator->transmission_rays), 1);
    std::uint32_t room = size;
    for (const SampleRange& range : ranges) {
      for (std::uint32_t taken = 0; taken < range.count;) {
        runs_.push_back({&range, taken, min(range.count - taken, room)});
        taken += runs_.back().count;
        room -= runs_.back().count;
        if (room > 0) continue;
        flush();
        room = size;
      }
    }
    if (!runs_.empty()) flush();
  }

  Wavefront wave_;
  std::vector<RangeSlice> runs_;
};

}  // namespace
}  // namespace SFUMATO_ISA

/// The one symbol that the build lets out of each instruction set's code.
extern "C" Tracer* SFUMATO_ENTRY(const CompiledScene& scene) { return new WaveTracer{scene}; }

}  // namespace sfumato
