#include "sfumato/compare.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "color/tone_map.hpp"
#include "sfumato/error.hpp"

namespace sfumato {
namespace {

void require_same_size(const Image& picture, const Image& reference) {
  if (picture.size == reference.size) return;
  throw Error{{{},
               fmt::format("the pictures differ in size: {}x{} and {}x{}", picture.size.width, picture.size.height,
                           reference.size.width, reference.size.height),
               "render both at one size"}};
}

Rgb<float> color_of(const Float4& pixel) { return {pixel[0], pixel[1], pixel[2]}; }

Rgb<float> displayed_difference(const Float4& a, const Float4& b, const Display& display) {
  return abs(displayed(color_of(a), display) - displayed(color_of(b), display));
}

/// The ramp is even in the square root of the difference, so that small ones show.
Float4 false_color(float difference) {
  constexpr std::array<Rgb<float>, 5> kRamp{
      {{0, 0, 0}, {0.02f, 0.04f, 0.5f}, {0.7f, 0.03f, 0.03f}, {1, 0.7f, 0.02f}, {1, 1, 1}}};
  const float place = min(10 * sqrt(difference), 4.f);
  const std::uint32_t step = min(to_uint(place), 3U);
  const Rgb<float> color = mix(kRamp[step], kRamp[step + 1], place - to_float(step));
  return {color.x, color.y, color.z, 1};
}

}  // namespace

Difference compare(const Image& picture, const Image& reference, const Display& display) {
  require_same_size(picture, reference);
  double squares = 0;
  double relative_squares = 0;
  double picture_sum = 0;
  double reference_sum = 0;
  float largest = 0;
  for (std::size_t i = 0; i < picture.pixels.size(); ++i) {
    const Rgb<float> shown = displayed_difference(picture.pixels[i], reference.pixels[i], display);
    squares += mean(shown * shown);
    largest = max(largest, max_part(shown));

    const Rgb<double> a = cast<double>(color_of(picture.pixels[i]));
    const Rgb<double> b = cast<double>(color_of(reference.pixels[i]));
    relative_squares += mean((a - b) * (a - b) / (b * b + splat(0.01)));
    picture_sum += mean(a);
    reference_sum += mean(b);
  }
  const double count = max(static_cast<double>(picture.pixels.size()), 1);
  return {.rms = sqrt(squares / count),
          .psnr = 10 * std::log10(count / squares),
          .largest = largest,
          .relative_mse = relative_squares / count,
          .mean_ratio = picture_sum == reference_sum ? 1 : picture_sum / reference_sum};
}

Image difference_map(const Image& picture, const Image& reference, const Display& display) {
  require_same_size(picture, reference);
  Image map = picture;
  for (std::size_t i = 0; i < map.pixels.size(); ++i) {
    map.pixels[i] = false_color(max_part(displayed_difference(picture.pixels[i], reference.pixels[i], display)));
  }
  return map;
}

}  // namespace sfumato
