// Shows aliasing turn into noise (Cook 1986): a pattern's points, its spectrum, and what it makes of fine detail.
#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <complex>

#include "color/srgb.hpp"
#include "sampler/pixel_sampler.hpp"
#include "sfumato/error.hpp"
#include "sfumato/pattern.hpp"

namespace sfumato {
namespace {

constexpr int kMaxPoints = 1 << 20;
constexpr int kMaxPointsDrawn = 1 << 16;
constexpr int kMinSide = 16;
constexpr int kMaxSide = 4096;

/// A square of greys as the screen shows them.
struct Panel {
  Panel(int pixels, float grey) : side(pixels), greys(static_cast<std::size_t>(side) * side, grey) {}
  float& at(int x, int y) { return greys[static_cast<std::size_t>(y) * side + x]; }

  int side;
  std::vector<float> greys;
};

void require_range(const char* what, int value, int least, int most) {
  if (value >= least && value <= most) return;
  throw Error{{{}, fmt::format("a pattern's {} cannot be {}", what, value), fmt::format("give {} to {}", least, most)}};
}

Panel draw_points(const std::vector<Float2>& points, int side) {
  Panel panel{side, 1};
  const auto scale = static_cast<float>(side);
  const float radius = clamp(0.14f * scale / sqrt(to_float(points.size())), 0.6f, scale / 40);
  const int reach = static_cast<int>(radius) + 2;
  for (const auto& [u, v] : points) {
    const Vec2<float> centre{u * scale, v * scale};
    for (int y = max(int(centre.y) - reach, 0); y < min(int(centre.y) + reach, side); ++y) {
      for (int x = max(int(centre.x) - reach, 0); x < min(int(centre.x) + reach, side); ++x) {
        const float outside = std::hypot(x + 0.5f - centre.x, y + 0.5f - centre.y) - radius;
        panel.at(x, y) = min(panel.at(x, y), saturate(outside + 0.5f));
      }
    }
  }
  return panel;
}

/// Adds |sum of exp(-2 pi i f.p)|^2 / count for whole frequencies f, `step` apart, with 0 in the middle.
void add_periodogram(const std::vector<Float2>& points, int step, float weight, Panel& power) {
  const int side = power.side;
  const int middle = side / 2;
  const auto waves = [&](float place) {
    std::vector<std::complex<float>> row(side);
    for (int i = 0; i < side; ++i) row[i] = std::polar(1.0, -2 * std::numbers::pi * (i - middle) * step * place);
    return row;
  };
  Panel real{side, 0};
  Panel imaginary{side, 0};
  for (const auto& [u, v] : points) {
    const auto across = waves(u);
    const auto down = waves(v);
    for (int y = 0; y < side; ++y) {
      for (int x = 0; x < side; ++x) {
        real.at(x, y) += across[x].real() * down[y].real() - across[x].imag() * down[y].imag();
        imaginary.at(x, y) += across[x].real() * down[y].imag() + across[x].imag() * down[y].real();
      }
    }
  }
  for (std::size_t i = 0; i < power.greys.size(); ++i) {
    power.greys[i] += weight * (square(real.greys[i]) + square(imaginary.greys[i])) / to_float(points.size());
  }
}

/// Draws the power spectrum, out to three times the frequency of a grid of as many points. White noise is mid-grey.
Panel draw_spectrum(Sampler sampler, int count, int side, std::uint32_t seed) {
  constexpr int kPointsAveraged = 1 << 15;
  constexpr int kMaxReach = 128;
  const int reach = static_cast<int>(std::ceil(3.2 * std::sqrt(count)));
  const int step = static_cast<int>(std::bit_ceil(static_cast<unsigned>((reach + kMaxReach - 1) / kMaxReach)));
  const int patterns = std::clamp(kPointsAveraged / count, 1, 256);
  Panel power{2 * (reach / step) + 1, 0};
  for (int i = 0; i < patterns; ++i)
    add_periodogram(pattern_points(sampler, count, seed + i), step, 1.f / patterns, power);

  Panel panel{side, 0};
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x)
      panel.at(x, y) = saturate(0.5f * power.at(x * power.side / side, y * power.side / side));
  }
  return panel;
}

/// Rings that grow finer from the top left corner, with one sample a pixel. They pass the finest that pixels can
/// hold a quarter of the way across; all beyond should be even grey.
Panel draw_zone_plate(Sampler sampler, int side, std::uint32_t seed) {
  const std::vector<Float2> points = pattern_points(sampler, min(side * side, kMaxPoints), seed);
  const double cells = std::sqrt(static_cast<double>(points.size()));
  Panel sums{side, 0};
  Panel weights{side, 0};
  const float spacing = static_cast<float>(side / cells);
  const int reach = static_cast<int>(std::ceil(2 * spacing));
  for (const auto& [u, v] : points) {
    const auto value = static_cast<float>(0.5 + 0.5 * std::cos(2 * std::numbers::pi * cells * (u * u + v * v)));
    const Vec2<float> centre = Vec2<float>{u, v} * static_cast<float>(side);
    for (int y = max(int(centre.y) - reach, 0); y <= min(int(centre.y) + reach, side - 1); ++y) {
      for (int x = max(int(centre.x) - reach, 0); x <= min(int(centre.x) + reach, side - 1); ++x) {
        const float weight = exp(-2 * (square(x + 0.5f - centre.x) + square(y + 0.5f - centre.y)) / square(spacing));
        sums.at(x, y) += weight * value;
        weights.at(x, y) += weight;
      }
    }
  }
  for (std::size_t i = 0; i < sums.greys.size(); ++i)
    sums.greys[i] = (sums.greys[i] + 0.5f * kTiny) / (weights.greys[i] + kTiny);
  return sums;
}

}  // namespace

std::vector<Float2> pattern_points(Sampler sampler, int count, std::uint32_t seed) {
  require_range("count", count, 1, kMaxPoints);
  const PixelSampler pattern{sampler};
  std::vector<Float2> points(count);
  tbb::parallel_for(0U, static_cast<std::uint32_t>(count), [&](std::uint32_t index) {
    const auto [x, y] = pattern.point<float>({hash(seed), index, static_cast<std::uint32_t>(count)}, Dimension::kPixel);
    points[index] = {x, y};
  });
  return points;
}

Image draw_pattern(Sampler sampler, int count, int side, std::uint32_t seed) {
  require_range("count", count, 1, kMaxPointsDrawn);
  require_range("size", side, kMinSide, kMaxSide);
  std::array panels{draw_points(pattern_points(sampler, count, seed), side), draw_spectrum(sampler, count, side, seed),
                    draw_zone_plate(sampler, side, seed)};
  Image image{{3 * side, side}, {}};
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < 3 * side; ++x) {
      const float grey = decode_srgb(panels[x / side].at(x % side, y));
      image.pixels.push_back({grey, grey, grey, 1});
    }
  }
  return image;
}

}  // namespace sfumato
