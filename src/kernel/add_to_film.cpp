// Adds each pixel's finished samples to its running sums on the film.
#include "kernel/wavefront.hpp"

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

/// Adds the samples of a shadow catcher. A pixel's shadow is one ratio of light over all its samples. So that its noise
/// can be estimated, each sample's colour gets its part of that ratio, to first order.
void add_catches(SampleBuffers& samples, std::uint32_t first, std::span<Float4> colors, ShadowCatch& on_film) {
  ShadowCatch slice;
  const std::span<ShadowCatch> catches = std::span{samples.catches}.subspan(first, colors.size());
  for (std::size_t i = 0; i < catches.size(); ++i) {
    catches[i].lit = luminance(rgb_of(samples.color[samples.count + first + i]));
    slice += catches[i];
  }
  on_film += slice;
  if (slice.rays == 0) return;

  const float lit_fraction = slice.lit_fraction();
  const float per_light = slice.rays / (slice.unblocked + kTiny);
  for (std::size_t i = 0; i < catches.size(); ++i) {
    add(colors[i], catches[i].seen(lit_fraction + (catches[i].lit - lit_fraction * catches[i].unblocked) * per_light));
  }
}

/// Adds to the pixel's estimate of variance, from the means of the slice's quarters where it can. Each quarter is
/// stratified, so noise that stratification removes counts for little, and rare light counts in full.
void add_variance(std::span<const Float4> colors, const Float4& sum, PixelAccumulator& sums) {
  ++sums.runs;
  if (colors.size() < 2) return;
  const std::size_t parts = colors.size() % 4 == 0 ? 4 : colors.size();
  const std::size_t size = colors.size() / parts;
  const float part_fraction = 1.f / static_cast<float>(parts);
  const float weight = static_cast<float>(colors.size() - 1) / static_cast<float>(colors.size() - size);
  Float4 squared_deviations{};
  for (std::size_t first = 0; first < colors.size(); first += size) {
    const Float4 part = sum_of(colors.subspan(first, size));
    for (int i = 0; i < 4; ++i) squared_deviations[i] += weight * square(part[i] - sum[i] * part_fraction);
  }
  add(sums.squared_deviations, squared_deviations);
}

}  // namespace

void add_to_film(Wavefront& wave, std::span<const RangeSlice> slices, Film& film) {
  SampleBuffers& samples = wave.samples;
  std::uint32_t first = 0;
  for (const RangeSlice& slice : slices) {
    const std::uint32_t pixel = slice.range->pixel;
    const std::span<Float4> colors = std::span{samples.color}.subspan(first, slice.count);
    if (wave.integrator->clamp < kInfinity) clamp_samples(colors, wave.integrator->clamp);

    PixelAccumulator& sums = film.pixels[pixel];
    Float4 sum = sum_of(colors);
    add(sums.sum, sum);
    sums.count += slice.count;
    if (!film.catches.empty()) {
      add_catches(samples, first, colors, film.catches[pixel]);
      sum = sum_of(colors);
    }
    add_variance(colors, sum, sums);
    for (int i = 0; i < 4; ++i) sums.contrast[i] += slice.range->is_second ? -sum[i] : sum[i];
    sums.second_count += slice.range->is_second ? slice.count : 0;

    if (wave.integrator->measures_cost) {
      for (const float cost : std::span{samples.cost}.subspan(first, slice.count)) sums.cost += cost;
    }
    if (!film.features.empty()) {
      for (const DenoisingFeatures& features : std::span{samples.features}.subspan(first, slice.count))
        film.features[pixel] += features;
    }
    first += slice.count;
  }
}

}  // namespace SFUMATO_ISA
}  // namespace sfumato
