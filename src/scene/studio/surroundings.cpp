#include "scene/studio/surroundings.hpp"

#include <span>

namespace sfumato {
namespace {

constexpr Size kMapSize{256, 128};

/// Angles in degrees.
struct SoftBox {
  double azimuth, elevation, width, height, radiance;
};

constexpr std::array kSoftBoxes{
    SoftBox{-46, 40, 42, 36, 5.7},  // key: over the camera's left shoulder
    SoftBox{58, 22, 26, 36, 1.0},   // fill
    SoftBox{0, 86, 50, 30, 1.5},    // overhead: draws the shadow in under the geometry
    SoftBox{135, 36, 14, 40, 2.4},  // rims: part the geometry from the backdrop
    SoftBox{-120, 28, 12, 36, 1.2},
};

double smoothstep(double from, double to, double value) {
  const double t = saturate((value - from) / (to - from));
  return t * t * (3 - 2 * t);
}

Transform facing(double azimuth, double elevation) { return rotation_from_angles({-elevation, azimuth, 0}); }

template <class Radiance>
std::shared_ptr<const Bitmap> paint(Radiance radiance) {
  std::vector<Float3> texels;
  for (int row = 0; row < kMapSize.height; ++row) {
    for (int column = 0; column < kMapSize.width; ++column) {
      const Point toward =
          direction_at(-360 * (column + 0.5) / kMapSize.width, 90 - 180 * (row + 0.5) / kMapSize.height);
      texels.push_back(to_array(cast<float>(radiance(toward))));
    }
  }
  const std::span bytes = std::as_bytes(std::span(texels));
  return std::make_shared<const Bitmap>(Bitmap{kMapSize, 3, Precision::kFloat, {bytes.begin(), bytes.end()}});
}

}  // namespace

Point direction_at(double azimuth, double elevation) {
  const double level = cos(radians(elevation));
  return {level * sin(radians(azimuth)), sin(radians(elevation)), level * cos(radians(azimuth))};
}

std::shared_ptr<const Bitmap> paint_soft_boxes() {
  std::vector<Transform> onto_boxes;  // each takes a direction to where its box spans [-1, 1] at z = 1
  onto_boxes.reserve(kSoftBoxes.size());
  for (const SoftBox& box : kSoftBoxes) {
    const Point half{std::tan(radians(box.width / 2)), std::tan(radians(box.height / 2)), 1};
    onto_boxes.push_back(inverse(facing(box.azimuth, box.elevation) * Transform::scaling(half)));
  }
  return paint([&](const Point& toward) {
    // The walls are bright at the horizon, where they meet the floor, and darken upward to give metal some form.
    double radiance = mix(0.45, 0.13, smoothstep(0, 0.5, toward.y));
    for (std::size_t i = 0; i < kSoftBoxes.size(); ++i) {
      const auto [x, y, z] = onto_boxes[i].vector(toward);
      if (z <= 0) continue;
      const double inside = smoothstep(1.1, 0.9, abs(x / z)) * smoothstep(1.1, 0.9, abs(y / z));
      const double hot_spot = 1.2 - 0.3 * (square(x / z) + square(y / z));
      radiance += kSoftBoxes[i].radiance * inside * hot_spot;
    }
    return splat(radiance);
  });
}

std::shared_ptr<const Bitmap> paint_sky(const Point& toward_sun, const Rgb<double>& ground) {
  constexpr Rgb<double> kZenith{0.19, 0.28, 0.48};
  constexpr Rgb<double> kHaze{0.68, 0.73, 0.8};
  constexpr Rgb<double> kAureole{0.9, 0.8, 0.62};
  return paint([&](const Point& toward) {
    if (toward.y < 0) return mix(ground, kHaze, exp(14 * toward.y));
    return mix(kZenith, kHaze, exp(-5 * toward.y)) + kAureole * exp(12 * (dot(toward, toward_sun) - 1));
  });
}

}  // namespace sfumato
