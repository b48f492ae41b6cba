#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <cmath>

#include "color/srgb.hpp"
#include "color/tone_map.hpp"
#include "sfumato/compare.hpp"
#include "sfumato/output.hpp"
#include "support/scratch.hpp"

namespace sfumato {
namespace {

namespace fs = std::filesystem;
using test::fails_with;

constexpr std::array kTonemaps{Tonemap::kNeutral, Tonemap::kAgx, Tonemap::kNone};

Image filled(const Rgb<float>& color, float alpha = 1) {
  return {{64, 64}, std::vector(std::size_t{64} * 64, Float4{color.x, color.y, color.z, alpha})};
}

Bitmap as_png(const Image& image, const Display& display) {
  const test::Scratch scratch;
  write_image(scratch / "a.png", image, display);
  return read_bitmap(scratch / "a.png");
}

bool all_bytes_are(const Bitmap& bitmap, int value) {
  return std::ranges::count(bitmap.texels, std::byte(value)) == std::ssize(bitmap.texels);
}

Rgb<float> encoded(const Rgb<float>& color) {
  return {encode_srgb(color.x), encode_srgb(color.y), encode_srgb(color.z)};
}
float gap(const Rgb<float>& a, const Rgb<float>& b) { return max_part(abs(a - b)); }

std::string text_of(const fs::path& file) {
  std::string text;
  std::ifstream{file} >> text;
  return text;
}

TEST(Display, NoneIsSrgbAfterExposure) {
  for (int step = 0; step < 1400; ++step) {
    const float value = std::exp2(-0.013f * float(step));
    ASSERT_NEAR(displayed(splat(value / 4), {Tonemap::kNone, 2}).x, encode_srgb(value), 5e-6);
  }
}

TEST(Display, NeutralFollowsItsSpecification) {
  EXPECT_LT(gap(displayed({0.5f, 0.3f, 0.1f}, {}), encoded({0.46f, 0.26f, 0.06f})), 1e-5);
  EXPECT_LT(gap(displayed(splat(0.04f), {}), encoded(splat(0.01f))), 1e-5);
  // A peak of 2 shows as 1 - 0.24² / 1.48, and keeps 1 / (0.15 (2 - 0.96108) + 1) of its saturation.
  EXPECT_LT(gap(displayed({2, 0, 0}, {}), encoded({0.96108f, 0.12958f, 0.12958f})), 1e-4);
}

TEST(Display, AgxFollowsThePublishedFitOfItsCurve) {
  for (int stop = -9; stop <= 6; ++stop) {
    const double x = (stop + 10) / 16.5;
    const double fit = (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x - 0.00232;
    EXPECT_LT(gap(displayed(splat(std::ldexp(0.18f, stop)), {Tonemap::kAgx}), splat(float(fit))), 0.01) << stop;
  }
}

TEST(Display, AnyBitsShowWithinRange) {
  EXPECT_TRUE(rc::check([](const std::array<std::uint32_t, 3>& bits) {
    for (const Tonemap tonemap : kTonemaps) {
      for (const Float3& radiance : {std::bit_cast<Float3>(bits), Float3{NAN, kInfinity, -1}}) {
        for (const float shown : to_array(displayed(to_vec(radiance), {tonemap}))) RC_ASSERT(shown >= 0 && shown <= 1);
      }
    }
  }));
}

TEST(Display, BackgroundsShowAsTheColourAskedFor) {
  const auto share = rc::gen::map(rc::gen::inRange(30, 70), [](int percent) { return float(percent) / 100; });
  EXPECT_TRUE(rc::check([&] {
    const Rgb<float> color = Rgb<float>{*share, *share, *share} * (1.4f * *share);
    for (const Tonemap tonemap : kTonemaps) {
      const Display display{tonemap, 1.5f};
      RC_ASSERT(gap(displayed(radiance_shown_as(color, display), display), encoded(color)) < 1e-3f);
    }
  }));
  EXPECT_LT(gap(displayed(radiance_shown_as({1, 0, 0}, {}), {}), encoded({0.76f, 0, 0})), 1e-3) << "red, not pink";
}

TEST(Display, WhiteAndBlackAreExactUnderEveryToneMap) {
  for (const Tonemap tonemap : kTonemaps) {
    const Display display{tonemap, -1};
    EXPECT_TRUE(all_bytes_are(as_png(filled(radiance_shown_as(splat(1.f), display)), display), 255));
    EXPECT_TRUE(all_bytes_are(as_png(filled(radiance_shown_as(splat(0.f), display)), display), 0));
    const Rgb<float> half_covered = over_background({0, 0, 0, 0.5f}, splat(1.f), display);
    EXPECT_NEAR(displayed(half_covered, display).x, encode_srgb(0.5f), 1e-3);
  }
}

TEST(Dither, KeepsTheMeanAndLeavesWholeLevelsAlone) {
  EXPECT_TRUE(all_bytes_are(as_png(filled(splat(decode_srgb(77 / 255.f))), kPlainDisplay), 77));
  const Bitmap between = as_png(filled(splat(decode_srgb(77.25f / 255))), kPlainDisplay);
  const auto share = [&](int level) {
    return double(std::ranges::count(between.texels, std::byte(level))) / double(between.texels.size());
  };
  EXPECT_NEAR(share(77), 0.75, 0.02);
  EXPECT_NEAR(share(78), 0.25, 0.02);
}

TEST(Compare, MeasuresKnownDifferences) {
  const float a = decode_srgb(0.6f);
  const float b = decode_srgb(0.5f);
  const Difference difference = compare(filled(splat(a)), filled(splat(b)));
  EXPECT_NEAR(difference.rms, 0.1, 1e-5);
  EXPECT_NEAR(difference.psnr, 20, 1e-3);
  EXPECT_NEAR(difference.largest, 0.1, 1e-5);
  EXPECT_NEAR(difference.mean_ratio, a / b, 1e-6);
  EXPECT_NEAR(difference.relative_mse, (a - b) * (a - b) / (b * b + 0.01), 1e-6);
  EXPECT_TRUE(std::isinf(compare(filled({}), filled({})).psnr));
  EXPECT_EQ(difference_map(filled({}), filled({})).pixels[0], (Float4{0, 0, 0, 1}));
  EXPECT_EQ(difference_map(filled({}), filled({0, 1, 0})).pixels[0], (Float4{1, 1, 1, 1}));
  EXPECT_TRUE(fails_with("64x64 and 1x1", [] { compare(filled({}), {{1, 1}, {Float4{}}}); }));
}

TEST(Output, PathsAreCheckedWithoutLeavingAnything) {
  test::Scratch scratch;
  const fs::path earlier = scratch.write("图 папка/a.PNG", "earlier");
  check_image_path(earlier);
  check_image_path(earlier.parent_path() / "new.exr");
  EXPECT_TRUE(fails_with("there is no folder", [&] { check_image_path(scratch / "nowhere/a.png"); }));
  EXPECT_TRUE(fails_with("it is a folder", [&] { check_output_path(earlier.parent_path()); }));
  EXPECT_TRUE(fails_with("cannot write '.tif'", [&] { check_image_path(scratch / "a.tif"); }));
  EXPECT_TRUE(fails_with("cannot write this file", [&] { check_output_path(scratch / std::string(300, 'a')); }));
  EXPECT_TRUE(fails_with("has 0 pixels", [&] { write_image(earlier, {{2, 2}}, {}); }));
  EXPECT_EQ(text_of(earlier), "earlier");
  EXPECT_EQ(std::distance(fs::directory_iterator{earlier.parent_path()}, {}), 1);
}

TEST(Output, GoesThroughALinkAndKeepsPermissions) {
  test::Scratch scratch;
  const fs::path real = scratch.write("real", "earlier");
  fs::permissions(real, fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink(real, scratch / "link");
  write_file(scratch / "link", "later");
  EXPECT_EQ(text_of(real), "later");
  EXPECT_EQ(fs::status(real).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

}  // namespace
}  // namespace sfumato
