#include "color/tone_map.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

#include "color/srgb.hpp"
#include "math/affine.hpp"

namespace sfumato {
namespace {

template <class Function>
Rgb<float> each_channel(const Rgb<float>& color, const Function& function) {
  return {function(color.x), function(color.y), function(color.z)};
}

Rgb<float> clamped(const Rgb<float>& color, float high) { return min(max(color, splat(0.f)), splat(high)); }

/// A smooth curve through the origin, as 128 chords an octave that a float's leading bits pick among. That is several
/// times faster than a power or a logarithm. It is flat from 32 up.
class Curve {
 public:
  explicit Curve(float (*exact)(float)) {
    for (std::uint32_t i = 0; i < knots_.size(); ++i) {
      knots_[i] = exact(std::bit_cast<float>(bits_of(kLow) + i * kChord));
    }
  }

  float operator()(float x) const {
    if (x < kLow) return knots_[0] * (x / kLow);
    const std::uint32_t place = bits_of(min(x, kHigh)) - bits_of(kLow);
    return mix(knots_[place / kChord], knots_[place / kChord + 1], to_float(place % kChord) / kChord);
  }

 private:
  static constexpr float kLow = 0x1p-13f;
  static constexpr float kHigh = 32;
  static constexpr std::uint32_t kChord = 1U << 16;  // floats under one chord
  std::array<float, (bits_of(kHigh) - bits_of(kLow)) / kChord + 2> knots_{};
};

Rgb<float> clip_and_encode(const Rgb<float>& color) {
  static const Curve encode{encode_srgb};
  return each_channel(clamped(color, 1), encode);
}

/// Khronos PBR Neutral: takes off a dielectric's highlight, keeps colours as they are up to a knee, and above it
/// rolls off toward white.
namespace neutral {

constexpr float kHighlight = 0.04f;
constexpr float kKnee = 0.8f - kHighlight;
constexpr float kHeadroom = 1 - kKnee;
constexpr float kDesaturation = 0.15f;
/// The curve never reaches 1. This is the peak that rounds to 255.
constexpr float kWhite = 0.9958f;

float saturation_kept(float peak, float shown_peak) { return 1 / (kDesaturation * (peak - shown_peak) + 1); }

Rgb<float> apply(Rgb<float> color) {
  const float least = min(min_part(color), 2 * kHighlight);
  color = color - splat(least - square(least) / (4 * kHighlight));
  const float peak = max_part(color);
  if (peak <= kKnee) return color;
  const float shown_peak = 1 - square(kHeadroom) / (peak + kHeadroom - kKnee);
  return mix(splat(shown_peak), color * (shown_peak / peak), saturation_kept(peak, shown_peak));
}

/// The highest peak that `apply` gives a colour whose least channel is this fraction of its greatest.
float brightest(float whiteness) {
  const float loss = 4 * kHeadroom * kDesaturation * (1 - whiteness) / max(whiteness, kTiny);
  return min(kKnee + 2 * kHeadroom / (1 + sqrt(1 + loss)), kWhite);
}

Rgb<float> invert(Rgb<float> color) {
  if (const float wanted = max_part(color); wanted > kKnee) {
    const float shown_peak = min(wanted, brightest(min_part(color) / wanted));
    const float peak = square(kHeadroom) / (1 - shown_peak) - kHeadroom + kKnee;
    color = mix(splat(1.f), color / wanted, 1 / saturation_kept(peak, shown_peak)) * peak;
  }
  const float least = clamp(min_part(color), 0.f, kHighlight);
  return color + splat(2 * sqrt(kHighlight * least) - least);
}

}  // namespace neutral

/// Sobotka's AgX: an S-curve over 16.5 stops, between primaries that are drawn in toward white. It gives encoded
/// values.
namespace agx {

constexpr Affine<float> kInset{
    {0.84234f, 0.04233f, 0.04238f}, {0.07843f, 0.87850f, 0.07843f}, {0.07923f, 0.07917f, 0.87919f}, {}};
constexpr float kMidGrey = 0.18f;
constexpr float kSlope = 2 / 16.5f;  // at mid grey, for each stop

/// The toe or the shoulder: leaves mid grey along kSlope, and has moved by 1/2 after `stops`.
struct Bend {
  float stops;
  float power;

  [[nodiscard]] float strength() const { return std::pow(2.f, power) - std::pow(kSlope * stops, -power); }
  [[nodiscard]] float apply(float x) const { return x / std::pow(1 + strength() * std::pow(x, power), 1 / power); }
  [[nodiscard]] float invert(float y) const { return y / std::pow(1 - strength() * std::pow(y, power), 1 / power); }
};
constexpr Bend kToe{.stops = 10, .power = 3};
constexpr Bend kShoulder{.stops = 6.5f, .power = 3.25f};

float s_curve(float linear) {
  const float line = kSlope * std::log2(linear / kMidGrey);
  return saturate(0.5f + copysign((line < 0 ? kToe : kShoulder).apply(abs(line)), line));
}

float inverse_s_curve(float encoded) {
  if (encoded <= 0) return 0;
  const float rise = encoded - 0.5f;
  return kMidGrey * std::exp2(copysign((rise < 0 ? kToe : kShoulder).invert(abs(rise)), rise) / kSlope);
}

Rgb<float> outset(const Rgb<float>& color) {
  static const Affine<float> map = inverse(kInset);
  return map.vector(color);
}

Rgb<float> apply(const Rgb<float>& color) {
  static const Curve curve{s_curve};
  return clamped(outset(each_channel(kInset.vector(color), curve)), 1);
}

Rgb<float> invert(const Rgb<float>& encoded) { return outset(each_channel(kInset.vector(encoded), inverse_s_curve)); }

}  // namespace agx

/// A radiance that is white under every tone map, and far from overflow.
constexpr float kBlinding = 1e9f;

}  // namespace

[[gnu::flatten]] Rgb<float> displayed(const Rgb<float>& radiance, const Display& display) {
  const Rgb<float> exposed = clamped(radiance * std::exp2(display.exposure), kBlinding);
  if (display.tonemap == Tonemap::kAgx) return agx::apply(exposed);
  return clip_and_encode(display.tonemap == Tonemap::kNeutral ? neutral::apply(exposed) : exposed);
}

Rgb<float> radiance_shown_as(const Rgb<float>& linear_screen_color, const Display& display) {
  Rgb<float> color = clamped(linear_screen_color, 1);
  if (display.tonemap == Tonemap::kAgx) color = agx::invert(clip_and_encode(color));
  if (display.tonemap == Tonemap::kNeutral) color = neutral::invert(color);
  return clamped(color, kBlinding) * std::exp2(-display.exposure);
}

Rgb<float> over_background(const Float4& pixel, const Rgb<float>& linear_screen_color, const Display& display) {
  const Rgb<float> radiance{pixel[0], pixel[1], pixel[2]};
  const float alpha = saturate(pixel[3]);
  if (alpha > 0.9999f) return radiance;
  const Rgb<float> front = each_channel(displayed(radiance / max(alpha, kTiny), display), decode_srgb);
  return radiance_shown_as(mix(linear_screen_color, front, alpha), display);
}

}  // namespace sfumato
