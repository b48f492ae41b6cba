#include "pictures/estimate.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "pictures/scenes.hpp"

namespace sfumato::test {
namespace {

constexpr int kSeeds = 16;
/// Student's t, with 15 degrees of freedom, passes this about once in a million.
constexpr double kMostDeviations = 8;

Estimate blank(Size size) {
  const std::vector<double> zeros(static_cast<std::size_t>(size.width) * size.height);
  return {size, zeros, zeros};
}

double brightest(const Estimate& estimate) { return std::ranges::max(estimate.mean); }

testing::AssertionResult pixels_agree(const Estimate& seen, const Estimate& expected, double slack, double gain) {
  const double allowance = slack * brightest(expected);
  for (std::size_t i = 0; i < seen.mean.size(); ++i) {
    const double tolerance = kMostDeviations * std::sqrt(seen.variance[i] + expected.variance[i]) + allowance;
    if (std::abs(seen.mean[i] - gain * expected.mean[i]) <= tolerance) continue;
    return testing::AssertionFailure() << "pixel (" << i % seen.size.width << ", " << i / seen.size.width << ") of "
                                       << seen.size.width << "x" << seen.size.height << " is " << seen.mean[i]
                                       << ", not " << expected.mean[i] << " +- " << tolerance;
  }
  return testing::AssertionSuccess();
}

testing::AssertionResult within_noise(const Estimate& seen, const Estimate& expected, double slack, double gain = 1) {
  const testing::AssertionResult each = pixels_agree(seen, expected, slack, gain);
  return each ? pixels_agree(pooled(seen), pooled(expected), slack, gain) : each;
}

}  // namespace

Estimate measure(Scene scene, Band band) {
  std::vector<Image> images;
  for (scene.settings.seed = 0; scene.settings.seed < kSeeds; ++scene.settings.seed) {
    images.push_back(render(scene).color);
  }
  Estimate estimate = blank(images[0].size);
  for (std::size_t i = 0; i < estimate.mean.size(); ++i) {
    for (const Image& image : images) estimate.mean[i] += image.pixels[i][band] / double{kSeeds};
    for (const Image& image : images) {
      estimate.variance[i] += square(image.pixels[i][band] - estimate.mean[i]) / (kSeeds * (kSeeds - 1));
    }
  }
  // What no sample happened to meet leaves no spread, so each pixel is in doubt by at least one sample.
  const double one_sample = brightest(estimate) / (kSeeds * *scene.settings.samples);
  for (double& variance : estimate.variance) variance += square(one_sample);
  return estimate;
}

Estimate mean_of_stills(Scene scene) {
  constexpr int kStills = 256;
  const double opens = scene.settings.at + (*scene.camera.shutter)[0];
  const double length = (*scene.camera.shutter)[1] - (*scene.camera.shutter)[0];
  scene.camera.shutter = {0, 0};
  scene.settings.samples = 16;

  Estimate estimate = blank(*scene.settings.size);
  Image last;
  for (int still = 0; still < kStills; ++still) {
    const double u = (still + 0.5) / kStills;
    const double under_triangle = u < 0.5 ? std::sqrt(u / 2) : 1 - std::sqrt((1 - u) / 2);
    scene.settings.at = opens + length * (scene.camera.shutter_curve == ShutterCurve::kBox ? u : under_triangle);
    scene.settings.seed = kSeeds + still;
    Image image = render(scene).color;
    for (std::size_t i = 0; i < estimate.mean.size(); ++i) {
      estimate.mean[i] += image.pixels[i][kGreen] / double{kStills};
      // Neighbouring stills differ by little but noise (von Neumann 1941).
      if (still > 0) estimate.variance[i] += square((image.pixels[i][kGreen] - last.pixels[i][kGreen]) / kStills) / 2;
    }
    last = std::move(image);
  }
  return estimate;
}

Estimate exactly(Size size, const Profile& profile) {
  constexpr int kPoints = 987;  // a Fibonacci lattice
  constexpr int kStride = 610;
  Estimate estimate = blank(size);
  for (int pixel = 0; pixel < size.width * size.height; ++pixel) {
    const int column = pixel % size.width;
    const int row = pixel / size.width;
    for (int i = 0; i < kPoints; ++i) {
      const double x = column + (i + 0.5) / kPoints;
      const double y = row + (i * kStride % kPoints + 0.5) / kPoints;
      estimate.mean[pixel] += profile(2 * x / size.width - 1, (size.height - 2 * y) / size.width) / kPoints;
    }
  }
  return estimate;
}

Estimate pooled(const Estimate& estimate) {
  const auto pixels = static_cast<double>(estimate.mean.size());
  const auto sum = [](const std::vector<double>& values) { return std::accumulate(values.begin(), values.end(), 0.0); };
  return {{1, 1}, {sum(estimate.mean) / pixels}, {sum(estimate.variance) / square(pixels)}};
}

testing::AssertionResult agree(const Estimate& seen, const Estimate& expected, double slack) {
  const testing::AssertionResult result = within_noise(seen, expected, slack);
  if (!result || !within_noise(seen, expected, slack, 1.05)) return result;
  return testing::AssertionFailure() << "the picture is too dark or too noisy to show an error of 5%";
}

testing::AssertionResult shows(const Scene& scene, const Profile& expected, double slack) {
  return agree(measure(scene), exactly(*scene.settings.size, expected), slack);
}

testing::AssertionResult pins_down(const Scene& scene, double quantity, const std::function<Profile(double)>& expected,
                                   double slack) {
  const Estimate seen = measure(scene);
  const testing::AssertionResult result = agree(seen, exactly(seen.size, expected(quantity)), slack);
  if (!result || !within_noise(seen, exactly(seen.size, expected(1.1 * quantity)), slack)) return result;
  return testing::AssertionFailure() << "the picture would also pass for " << 1.1 * quantity;
}

testing::AssertionResult is_black(const Scene& scene) {
  const Estimate seen = measure(scene);
  if (std::ranges::all_of(seen.mean, [](double value) { return value == 0; })) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "the brightest pixel is " << brightest(seen);
}

testing::AssertionResult is_finite_and_not_negative(const Image& image) {
  for (const Float4& pixel : image.pixels) {
    if (std::ranges::all_of(pixel, [](float value) { return std::isfinite(value) && value >= 0; })) continue;
    return testing::AssertionFailure() << "a pixel is " << testing::PrintToString(pixel);
  }
  return testing::AssertionSuccess();
}

}  // namespace sfumato::test
