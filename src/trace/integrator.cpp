// Distribution ray tracing (Cook, Porter and Carpenter 1984), carried on through diffuse bounces (Kajiya 1986).
#include "trace/scouting.hpp"

namespace sfumato {
inline namespace SFUMATO_ISA {
namespace {

/// The six steps are those of the recipe in docs/method.md.
void trace_wave(Wave& wave, std::span<const Run> runs) {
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

  std::uint64_t trace(const Recipe& recipe, std::span<const Job> jobs, Film& film) override {
    prepare(recipe, film, nullptr);
    trace_in_waves(jobs, [&] { add_to_film(wave_, runs_, film); });
    return wave_.rays;
  }

  Findings scout(const Recipe& recipe, std::span<const Job> jobs) override {
    Findings findings;
    prepare(recipe, {}, &findings);
    std::size_t closed = 0;
    trace_in_waves(jobs, [&] { close_flights(wave_, std::exchange(closed, findings.flights.size())); });
    findings.rays = wave_.rays;
    return findings;
  }

  void label(const Recipe& recipe, int row, const Labels& labels) override {
    prepare(recipe, {}, nullptr);
    label_row(wave_, row, labels);
  }

 private:
  void prepare(const Recipe& recipe, const Film& film, Findings* findings) {
    wave_.recipe = &recipe;
    wave_.findings = findings;
    wave_.shading.gloss = recipe.gloss;
    wave_.shading.translucency = recipe.translucency;
    wave_.rays = 0;
    wave_.samples.color.resize(film.catches.empty() ? kWaveSize : 2 * kWaveSize);
    wave_.samples.cost.resize(kWaveSize);
    wave_.samples.guides.resize(film.guides.empty() ? 0 : kWaveSize);
    wave_.samples.catches.resize(film.catches.empty() ? 0 : kWaveSize);
  }

  template <class AfterWave>
  void trace_in_waves(std::span<const Job> jobs, AfterWave after_wave) {
    const auto flush = [&] {
      trace_wave(wave_, runs_);
      after_wave();
      runs_.clear();
    };
    // Camera rays that will split into many start a smaller wave.
    const std::uint32_t size = max(kWaveSize / max(wave_.recipe->gloss_rays, wave_.recipe->transmission_rays), 1);
    std::uint32_t room = size;
    for (const Job& job : jobs) {
      for (std::uint32_t taken = 0; taken < job.count;) {
        runs_.push_back({&job, taken, min(job.count - taken, room)});
        taken += runs_.back().count;
        room -= runs_.back().count;
        if (room > 0) continue;
        flush();
        room = size;
      }
    }
    if (!runs_.empty()) flush();
  }

  Wave wave_;
  std::vector<Run> runs_;
};

}  // namespace
}  // namespace SFUMATO_ISA

/// The one symbol that the build lets out of each instruction set's code.
extern "C" Tracer* SFUMATO_ENTRY(const CompiledScene& scene) { return new WaveTracer{scene}; }

}  // namespace sfumato
