#include "trace/wave.hpp"

namespace sfumato {
inline namespace SFUMATO_ISA {
namespace {

void add(Float4& sum, const Float4& more) {
  for (int i = 0; i < 4; ++i) sum[i] += more[i];
}

Float4 sum_of(std::span<const Float4> colors) {
  Float4 sum{};
  for (const Float4& color : colors) add(sum, color);
  return sum;
}

void clamp_samples(std::span<Float4> colors, float limit) {
  for (Float4& color : colors) {
    const float scale = min(limit / (max_part(rgb_of(color)) + kTiny), 1);
    color = {color[0] * scale, color[1] * scale, color[2] * scale, color[3]};
  }
}

/// The picture takes one ratio of light over all of a pixel's samples. To learn how noisy that is, each sample's colour
/// here gets its part of the ratio, to first order.
void add_catches(Samples& samples, std::uint32_t first, std::span<Float4> colors, Catch& on_film) {
  Catch run;
  const std::span<Catch> catches = std::span{samples.catches}.subspan(first, colors.size());
  for (std::size_t i = 0; i < catches.size(); ++i) {
    catches[i].lit = luminance(rgb_of(samples.color[kWaveSize + first + i]));
    run += catches[i];
  }
  on_film += run;
  if (run.rays == 0) return;

  const float share = run.lit_share();
  const float per_light = run.rays / (run.unblocked + kTiny);
  for (std::size_t i = 0; i < catches.size(); ++i) {
    add(colors[i], catches[i].seen(share + (catches[i].lit - share * catches[i].unblocked) * per_light));
  }
}

/// Where it can, this compares the means of a run's quarters. Each is stratified, so light that the pattern tames
/// counts for less than its samples' spread would say, and rare light in full.
void add_scatter(std::span<const Float4> colors, const Float4& sum, Tally& tally) {
  ++tally.runs;
  if (colors.size() < 2) return;
  const std::size_t parts = colors.size() % 4 == 0 ? 4 : colors.size();
  const std::size_t size = colors.size() / parts;
  const float share = 1.f / static_cast<float>(parts);
  const float weight = static_cast<float>(colors.size() - 1) / static_cast<float>(colors.size() - size);
  Float4 scatter{};
  for (std::size_t first = 0; first < colors.size(); first += size) {
    const Float4 part = sum_of(colors.subspan(first, size));
    for (int i = 0; i < 4; ++i) scatter[i] += weight * square(part[i] - sum[i] * share);
  }
  add(tally.scatter, scatter);
}

}  // namespace

void add_to_film(Wave& wave, std::span<const Run> runs, Film& film) {
  Samples& samples = wave.samples;
  std::uint32_t first = 0;
  for (const Run& run : runs) {
    const std::uint32_t pixel = run.job->pixel;
    const std::span<Float4> colors = std::span{samples.color}.subspan(first, run.count);
    if (wave.recipe->clamp < kInfinity) clamp_samples(colors, wave.recipe->clamp);

    Tally& tally = film.tallies[pixel];
    Float4 sum = sum_of(colors);
    add(tally.sum, sum);
    tally.count += run.count;
    if (!film.catches.empty()) {
      add_catches(samples, first, colors, film.catches[pixel]);
      sum = sum_of(colors);
    }
    add_scatter(colors, sum, tally);
    for (int i = 0; i < 4; ++i) tally.contrast[i] += run.job->is_second ? -sum[i] : sum[i];
    tally.second_count += run.job->is_second ? run.count : 0;

    if (wave.recipe->measures_cost) {
      for (const float cost : std::span{samples.cost}.subspan(first, run.count)) tally.cost += cost;
    }
    if (!film.guides.empty()) {
      for (const Guides& guides : std::span{samples.guides}.subspan(first, run.count)) film.guides[pixel] += guides;
    }
    first += run.count;
  }
}

}  // namespace SFUMATO_ISA
}  // namespace sfumato
