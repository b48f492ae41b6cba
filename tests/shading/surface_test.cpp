// What a ray finds at its hit: shapes and textures.
#include <gtest/gtest.h>

#include "geometry/shapes.hpp"
#include "support/statistics.hpp"
#include "texture/texture.hpp"

namespace sfumato::test {
namespace {

using enum ShapeType;

/// Below 1 inside a solid, and above 1 outside.
double reach(ShapeType type, const Vec3<double>& p) {
  if (type == kSphere) return length(p);
  return type == kBox ? max_part(abs(p)) : max(std::hypot(p.x, p.z), abs(p.y));
}

/// The first crossing of a solid's surface, found by small steps.
float march(ShapeType type, const Vec3<float>& origin, const Vec3<float>& direction) {
  const auto inside = [&](double distance) {
    return reach(type, cast<double>(origin) + cast<double>(direction) * distance) < 1;
  };
  const bool starts_inside = inside(0);
  for (int step = 1; step < 3000; ++step) {
    if (inside(step * 1e-3) != starts_inside) return static_cast<float>(step - 0.5) * 1e-3f;
  }
  return kInfinity;
}

TEST(Shape, SolidsAreHitWhereMarchingFindsThem) {
  Random random;
  for (const ShapeType type : {kSphere, kBox, kCylinder}) {
    for (int i = 0; i < 500; ++i) {
      const Vec3<float> origin = random.in_cube(1.5f);
      const Vec3<float> direction = (i % 5 == 0 ? Vec3<float>{0, -1, 0} : random.direction()) * 2;
      const float distance = shape_distance(type, origin, direction);
      ASSERT_NEAR(min(distance, 10), min(march(type, origin, direction), 10), 1e-3) << int(type) << ", ray " << i;
      if (distance == kInfinity) continue;

      const Vec3<float> hit = origin + direction * distance;
      const auto [position, normal] = snap_to_shape<float>(std::uint32_t(type), hit * 1.0001f);
      ASSERT_LT(length(position - hit), 2e-4);
      ASSERT_NEAR(reach(type, cast<double>(position)), 1, 1e-6);
      ASSERT_NEAR(reach(type, cast<double>(position + normal * 0.01f)), 1.01, 1e-6);
    }
  }
}

TEST(Shape, FlatOnesEndAtTheirEdges) {
  const auto from_above = [](ShapeType type, float x, float z, float pace) {
    return shape_distance<float>(type, {x, 3, z}, {0, pace, 0});
  };
  EXPECT_EQ(from_above(kPlane, 0.9f, 0.9f, -2), 1.5f);
  EXPECT_EQ(from_above(kPlane, 1.1f, 0, -2), kInfinity);
  EXPECT_EQ(from_above(kPlane, 0, 0, 2), kInfinity);
  EXPECT_EQ(from_above(kDisk, 0.7f, 0.7f, -2), 1.5f);
  EXPECT_EQ(from_above(kDisk, 0.9f, 0.9f, -2), kInfinity);
  EXPECT_EQ(shape_distance<float>(kPlane, {-3, 0, 0}, {1, 0, 0}), kInfinity);
}

TEST(Shape, BallsKeepTheirOutlineFromFarAway) {
  EXPECT_NEAR(shape_distance<float>(kSphere, {0.6f, 0, 1e5f}, {0, 0, -1}), 1e5 - 0.8, 0.01);
  EXPECT_EQ(shape_distance<float>(kSphere, {1.001f, 0, 1e5f}, {0, 0, -1}), kInfinity);
  EXPECT_NEAR(ball_distance<float>(5, {3, 0, 1e5f}, {0, 0, -1}), 1e5 - 4, 0.01);
  EXPECT_EQ(ball_distance<float>(5, {5.001f, 0, 1e5f}, {0, 0, -1}), kInfinity);
  EXPECT_EQ(ball_distance<float>(5, {3, 0, 0}, {0, 0, -1}), 4);
}

TEST(Shape, CarriesAPictureUpright) {
  const auto expect_uv = [](ShapeType type, const Vec3<float>& point, float u, float v) {
    const Vec2<float> uv = chart_shape(std::uint32_t(type), snap_to_shape(std::uint32_t(type), point)).uv;
    EXPECT_NEAR(uv.x, u, 1e-6) << int(type);
    EXPECT_NEAR(uv.y, v, 1e-6) << int(type);
  };
  expect_uv(kPlane, {-0.5f, 0, -1}, 0.25f, 0);
  expect_uv(kBox, {0.5f, 0.5f, 1}, 0.75f, 0.25f);
  expect_uv(kBox, {1, -0.5f, 0.5f}, 0.25f, 0.75f);
  expect_uv(kSphere, {0, 1, 1}, 0.5f, 0.25f);
  expect_uv(kCylinder, {1, 0.5f, 0}, 0.75f, 0.25f);

  std::uint32_t face = 0;
  for (const Vec3<float>& axis : {Vec3<float>{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}) {
    EXPECT_EQ(box_face(-axis), face++);
    EXPECT_EQ(box_face(axis), face++);
  }
}

template <class T>
Texture picture(Size size, Precision precision, const std::vector<T>& values) {
  const auto bytes = std::as_bytes(std::span{values});
  const int channels = static_cast<int>(values.size()) / (size.width * size.height);
  return {std::make_shared<Bitmap>(Bitmap{size, channels, precision, {bytes.begin(), bytes.end()}})};
}

Float4 look_up(const Texture& texture, float u, float v = 0.5f) { return sample_texture(TextureView{texture}, {u, v}); }

TEST(Texture, WrapsAsAsked) {
  Texture ramp = picture<float>({4, 1}, Precision::kFloat, {1, 2, 4, 8});
  const auto along = [&](Wrap wrap, bool nearest) {
    ramp.wrap[0] = wrap;
    ramp.nearest = nearest;
    std::vector<float> values;
    for (const float texels : {-1.5f, 0.25f, 1.75f, 4.25f, 6.5f}) values.push_back(look_up(ramp, texels / 4)[0]);
    return values;
  };
  EXPECT_EQ(along(Wrap::kRepeat, false), (std::vector<float>{4, 2.75f, 2.5f, 2.75f, 4}));
  EXPECT_EQ(along(Wrap::kClamp, false), (std::vector<float>{1, 1, 2.5f, 8, 8}));
  EXPECT_EQ(along(Wrap::kMirror, false), (std::vector<float>{2, 1, 2.5f, 8, 2}));
  EXPECT_EQ(along(Wrap::kRepeat, true), (std::vector<float>{4, 1, 2, 1, 4}));
}

TEST(Texture, ReadsATexelAtAnyCoordinate) {
  Texture even = picture<float>({2, 1}, Precision::kFloat, {3, 3});
  for (const Wrap wrap : {Wrap::kRepeat, Wrap::kClamp, Wrap::kMirror}) {
    even.wrap = {wrap, wrap};
    for (const float u : {-1e-12f, 1e30f, -kInfinity, std::nanf("")}) EXPECT_EQ(look_up(even, u, u)[0], 3) << u;
  }
}

TEST(Texture, IsTransformedFromItsTopLeftCorner) {
  Texture texture = picture<float>({2, 2}, Precision::kFloat, {1, 2, 3, 4});
  EXPECT_EQ(look_up(texture, 0.75f, 0.25f), (Float4{2, 2, 2, 1}));
  texture.uv_transform = {Float3{0, 1, 0}, Float3{2, 0, 0.25f}};
  texture.gain = 10;
  texture.bias = 1;
  EXPECT_EQ(look_up(texture, 0.25f, 0.25f)[0], 31);
}

TEST(Texture, DecodesSrgbBeforeFilteringAndLeavesAlphaLinear) {
  Texture texture = picture<std::uint8_t>({2, 1}, Precision::kByte, {0, 128, 10, 128, 255, 128, 10, 128});
  texture.srgb = true;
  const auto [red, green, blue, alpha] = look_up(texture, 0.5f);
  EXPECT_NEAR(red, 0.5, 1e-6);
  EXPECT_NEAR(green, 0.215861, 1e-6);
  EXPECT_NEAR(blue, 0.003035, 1e-6);
  EXPECT_NEAR(alpha, 128.0 / 255, 1e-6);
}

TEST(Texture, KeepsSixteenBits) {
  const Float4 texel = look_up(picture<std::uint16_t>({1, 1}, Precision::kShort, {32769, 1}), 0.5f);
  EXPECT_FLOAT_EQ(texel[2], 32769.f / 65535);
  EXPECT_FLOAT_EQ(texel[3], 1.f / 65535);
}

TEST(Texture, ReadsEveryHalfFloat) {
  for (int half = 0; half < 0x7c00; ++half) {
    const int exponent = half / 1024;
    const double value = std::ldexp(half % 1024 + (exponent > 0 ? 1024 : 0), max(exponent, 1) - 25);
    ASSERT_EQ(half_to_float(half), value) << half;
  }
}

TEST(Texture, TurnsWhatIsNotLightIntoSomethingUsable) {
  for (const Texture& texture : {picture<std::uint16_t>({1, 1}, Precision::kHalf, {0xbc00, 0x7e00, 0x7c00}),
                                 picture<float>({1, 1}, Precision::kFloat, {-1, std::nanf(""), kInfinity})}) {
    const auto [negative, not_a_number, infinite, alpha] = look_up(texture, 0.3f);
    EXPECT_EQ(negative, 0);
    EXPECT_EQ(not_a_number, 0);
    EXPECT_TRUE(infinite > 65504 && std::isfinite(infinite));
  }
}

}  // namespace
}  // namespace sfumato::test
