// Distribution ray tracing (Cook, Porter and Carpenter 1984), carried on through diffuse bounces (Kajiya 1986).
#include "trace/wave.hpp"

namespace sfumato {
inline namespace SFUMATO_ISA {
namespace {

void trace_wave(Wave& wave, std::span<const Run> runs, Film& film) {
  start_at_camera(wave, runs, film.size.width);  // spread over the pixel, the shutter and the lens
  for (; !wave.paths.empty(); ++wave.bounce) {
    find_hits(wave);  // and add the lamps and the sky that rays meet on the way
    catch_shadows(wave);
    shade_hits(wave);  // spread shadow rays over the lights, and new paths about the mirror and refracted rays
    add_unblocked_light(wave);
  }
  add_to_film(wave, runs, film);
}

class WaveTracer final : public Tracer {
 public:
  explicit WaveTracer(const CompiledScene& scene) : wave_(scene) {}

  std::uint64_t trace(const Recipe& recipe, std::span<const Job> jobs, Film& film) override {
    wave_.recipe = &recipe;
    wave_.shading.gloss = recipe.gloss;
    wave_.shading.translucency = recipe.translucency;
    wave_.rays = 0;
    wave_.samples.color.resize(film.catches.empty() ? kWaveSize : 2 * kWaveSize);
    wave_.samples.cost.resize(kWaveSize);
    wave_.samples.guides.resize(film.guides.empty() ? 0 : kWaveSize);
    wave_.samples.catches.resize(film.catches.empty() ? 0 : kWaveSize);

    // Camera rays that will split into many start a smaller wave.
    const std::uint32_t size = max(kWaveSize / max(recipe.gloss_rays, recipe.transmission_rays), 1);
    std::uint32_t room = size;
    for (const Job& job : jobs) {
      for (std::uint32_t taken = 0; taken < job.count;) {
        runs_.push_back({&job, taken, min(job.count - taken, room)});
        taken += runs_.back().count;
        room -= runs_.back().count;
        if (room > 0) continue;
        flush(film);
        room = size;
      }
    }
    if (!runs_.empty()) flush(film);
    return wave_.rays;
  }

  void label(const Recipe& recipe, int row, const Labels& labels) override {
    wave_.recipe = &recipe;
    label_row(wave_, row, labels);
  }

 private:
  void flush(Film& film) {
    trace_wave(wave_, runs_, film);
    runs_.clear();
  }

  Wave wave_;
  std::vector<Run> runs_;
};

}  // namespace
}  // namespace SFUMATO_ISA

/// The one symbol that the build lets out of each instruction set's code.
extern "C" Tracer* SFUMATO_ENTRY(const CompiledScene& scene) { return new WaveTracer{scene}; }

}  // namespace sfumato
