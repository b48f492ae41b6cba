#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "compile/emitters.hpp"
#include "light/light_sampling.hpp"
#include "sampler/mis.hpp"
#include "support/statistics.hpp"

namespace sfumato::test {
namespace {

using Sample = LightSample<float>;
using LightSampler = std::function<Sample(Vec2<float>)>;

constexpr Vec3<float> kOrigin{};

/// A light that faces down from `centre`.
Affine<float> overhead(const Vec3<float>& centre, float half_x, float half_y) {
  return {{half_x, 0, 0}, {0, half_y, 0}, {0, 0, 1}, centre};
}

/// The irradiance on a surface at the origin that faces +z, from a light of unit strength.
double irradiance(const LightSampler& light) {
  const auto estimate = [&](const Vec2<float>& u) { return light(u).weight * max(light(u).wi.z, 0); };
  return integrate(estimate, 20'000);
}

/// The directions must follow `density`, and each sample must say so.
void expect_density(const LightSampler& light, const SphereHistogram::Density& density) {
  const SphereHistogram seen{[&](Random& random) { return light(random.point()).wi; }, 100'000};
  EXPECT_GT(seen.p_value(density), kPerTestSignificance);
  EXPECT_LT(seen.p_value(tilted(density)), kPerTestSignificance);

  Random random;
  for (int i = 0; i < 100; ++i) {
    const Sample sample = light(random.point());
    EXPECT_NEAR(sample.pdf / density(sample.wi), 1, 1e-3);
  }
}

/// The density per solid angle, seen from the origin, of points spread evenly over the part of the plane z = 1 that
/// `covers` names.
SphereHistogram::Density even_on_ceiling(float area, bool (*covers)(float x, float y)) {
  return
      [=](const Vec3<float>& w) { return w.z > 0 && covers(w.x / w.z, w.y / w.z) ? 1 / (area * w.z * w.z * w.z) : 0; };
}

/// The same for directions that are spread evenly over the solid angle of that part.
SphereHistogram::Density even_toward_ceiling(double solid_angle, bool (*covers)(float x, float y)) {
  return [=](const Vec3<float>& w) { return w.z > 0 && covers(w.x / w.z, w.y / w.z) ? 1 / solid_angle : 0; };
}

SphereHistogram::Density even_in_cone(const Vec3<float>& axis, float cosine) {
  return [=](const Vec3<float>& w) { return dot(w, axis) > cosine ? 1 / (2 * kPi * (1 - cosine)) : 0; };
}

/// Lambert's formula for the irradiance at the origin from a polygon.
double from_polygon(const std::vector<Vec3<float>>& corners) {
  double sum = 0;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const Vec3<float> a = normalize(corners[i]);
    const Vec3<float> b = normalize(corners[(i + 1) % corners.size()]);
    sum += std::acos(dot(a, b)) * normalize(cross(a, b)).z;
  }
  return abs(sum) / 2;
}

TEST(Light, Rectangle) {
  const auto light = [](const Vec2<float>& u) {
    return flat_light(overhead({0.5f, 0, 1}, 1, 0.5f), false, false, kOrigin).sample(u);
  };
  EXPECT_NEAR(irradiance(light), from_polygon({{-0.5f, -0.5f, 1}, {1.5f, -0.5f, 1}, {1.5f, 0.5f, 1}, {-0.5f, 0.5f, 1}}),
              1e-3);
  const auto to_corner = [](double x, double y) { return std::atan(x * y / std::sqrt(1 + x * x + y * y)); };
  const double solid_angle = 2 * (to_corner(1.5, 0.5) + to_corner(0.5, 0.5));
  expect_density(light,
                 even_toward_ceiling(solid_angle, [](float x, float y) { return abs(x - 0.5f) < 1 && abs(y) < 0.5f; }));
}

TEST(Light, ASmallRectangleIsSampledByArea) {
  const auto light = [](const Vec2<float>& u) {
    return flat_light(overhead({2, 0, 1}, 0.4f, 0.4f), false, false, kOrigin).sample(u);
  };
  EXPECT_NEAR(irradiance(light), from_polygon({{1.6f, -0.4f, 1}, {2.4f, -0.4f, 1}, {2.4f, 0.4f, 1}, {1.6f, 0.4f, 1}}),
              1e-5);
  const auto density = even_on_ceiling(0.64f, [](float x, float y) { return abs(x - 2) < 0.4f && abs(y) < 0.4f; });
  for (const Vec2<float> u : {Vec2<float>{0.1f, 0.9f}, {0.5f, 0.5f}, {0.95f, 0.3f}}) {
    EXPECT_NEAR(light(u).wi.x / light(u).wi.z, 1.6 + 0.8 * u.x, 1e-5);
    EXPECT_NEAR(light(u).pdf / density(light(u).wi), 1, 1e-3);
  }
}

/// Half the face of a cube about the origin, and so a twelfth of all directions.
TEST(Light, ALargeTriangleIsSampledBySolidAngle) {
  const FlatLight<float> triangle{{-1, -1, 1}, {2, 0, 0}, {0, 2, 0}, {0, 0, -2}, true, false, false};
  const auto light = [&](const Vec2<float>& u) { return triangle.sample(u); };
  EXPECT_NEAR(irradiance(light), from_polygon({{-1, -1, 1}, {1, -1, 1}, {-1, 1, 1}}), 1e-3);
  expect_density(light, even_toward_ceiling(kPi / 3, [](float x, float y) { return x > -1 && y > -1 && x + y < 0; }));
  const Sample sample = light({0.3f, 0.8f});
  EXPECT_NEAR(sample.wi.z * sample.distance, 1, 1e-6);
  EXPECT_EQ(triangle.pdf(sample.wi * sample.distance), sample.pdf);
}

TEST(Light, Disk) {
  const auto light = [](const Vec2<float>& u) {
    return flat_light(overhead({0, 0, 1}, 2, 2), true, false, kOrigin).sample(u);
  };
  EXPECT_NEAR(irradiance(light), kPi * 4 / (4 + 1), 2e-3);  // pi r^2 / (r^2 + h^2)
  expect_density(light, even_on_ceiling(4 * kPi, [](float x, float y) { return std::hypot(x, y) < 2; }));
}

TEST(Light, Triangle) {
  const auto light = [](const Vec2<float>& u) {
    const auto [b, c] = to_triangle(u);
    return sample_of_area(Vec3<float>{2 * b - 0.5f, c - 0.25f, 1}, {0, 0, -1}, false);
  };
  EXPECT_NEAR(irradiance(light), from_polygon({{-0.5f, -0.25f, 1}, {1.5f, -0.25f, 1}, {-0.5f, 0.75f, 1}}), 1e-3);
  expect_density(light,
                 even_on_ceiling(1, [](float x, float y) { return x > -0.5f && y > -0.25f && x / 2 + y < 0.5f; }));
}

TEST(Light, FlatOneShinesFromItsFrontEvenIfMirrored) {
  for (const float half_x : {1.f, -1.f}) {
    const auto weight = [&](float height, bool two_sided) {
      return flat_light(overhead({0, 0, height}, half_x, 1), false, two_sided, kOrigin).sample({0.3f, 0.6f}).weight;
    };
    EXPECT_GT(weight(2, false), 0);
    EXPECT_EQ(weight(-2, false), 0);
    EXPECT_FLOAT_EQ(weight(-2, true), weight(2, false));
  }
}

TEST(Light, Sphere) {
  const Affine<float> ball = overhead({3, 0, 4}, 3, 3);
  const auto light = [&](const Vec2<float>& u) { return sample_sphere_light(ball, kOrigin, u); };
  EXPECT_NEAR(irradiance(light), kPi * square(3.0 / 5) * 0.8, 1e-3);  // pi (r / d)^2 cos(theta)
  expect_density(light, even_in_cone({0.6f, 0, 0.8f}, 0.8f));

  const Sample sample = light({0.2f, 0.7f});
  EXPECT_NEAR(length(sample.wi * sample.distance - ball.origin), 3, 1e-4);
  EXPECT_LT(sample.distance, 4);  // the near side
}

TEST(Light, TinySphereKeepsItsBrightness) {
  const auto light = [](const Vec2<float>& u) {
    return sample_sphere_light(overhead({0, 0, 100}, 1e-3f, 1e-3f), kOrigin, u);
  };
  EXPECT_NEAR(irradiance(light) / (kPi * 1e-10), 1, 1e-4);
}

TEST(Light, SunGivesUnitIrradianceAtAnySize) {
  const auto sun = [](float height) {
    return [=](const Vec2<float>& u) { return sample_sun(Affine<float>::identity(), height, u); };
  };
  for (const float height : {0.f, 1e-5f, 0.3f, 1.f}) EXPECT_NEAR(irradiance(sun(height)), 1, 1e-3) << height;
  expect_density(sun(0.3f), even_in_cone({0, 0, 1}, 0.7f));
  EXPECT_FLOAT_EQ(sun_radiance(0.5f), 1 / (kPi * 0.75f));  // 1 / (pi sin^2(60 degrees))
}

TEST(Light, PointAndSpot) {
  const auto weight = [](float inner, float outer) {
    return sample_point_light(overhead({3, 0, 4}, 1, 1), inner, outer, kOrigin).weight;
  };
  EXPECT_FLOAT_EQ(weight(-2, -3), 1.f / 25);
  EXPECT_FLOAT_EQ(weight(0.7f, 0.6f), 1.f / 25);  // the origin is at a cosine of 0.8
  EXPECT_NEAR(weight(0.9f, 0.7f), 0.25 / 25, 1e-7);
  EXPECT_EQ(weight(0.95f, 0.9f), 0);
}

TEST(Light, MisWeightsSumToOne) {
  EXPECT_FLOAT_EQ(power_heuristic(3.f, 4.f), 9.f / 25);
  EXPECT_FLOAT_EQ(power_heuristic(kInfinity, 4.f), 1);
  EXPECT_NEAR(power_heuristic(4.f, kInfinity), 0, 1e-20);
}

/// An environment of radiance 0.5, with a sun of one texel, and a ground of negative ones.
class SunnyEnvironment : public testing::TestWithParam<bool> {
 protected:
  static constexpr Size kSize{100, 50};
  static constexpr int kSunRow = 12;
  static constexpr float kSun = 5000;

  static Environment environment() {
    std::vector<float> texels(kSize.width * kSize.height, 0.5f);
    std::fill(texels.begin() + 40 * kSize.width, texels.end(), -3.f);
    texels[kSunRow * kSize.width] += kSun;  // on the seam
    const auto bytes = std::as_bytes(std::span{texels});
    return {.map = std::make_shared<Bitmap>(Bitmap{kSize, 1, Precision::kFloat, {bytes.begin(), bytes.end()}})};
  }

  EnvironmentLight environment_{environment(), GetParam()};
  EnvironmentDistribution table_ = environment_.table();
};

TEST_P(SunnyEnvironment, SamplesFollowTheDensityThatItReports) {
  // The sun is narrower than the histogram's cells, so this looks closely at the patch that it is in.
  constexpr float kPatch = 24.f / 64;
  const auto in_patch = [&](Random& random) {
    const Vec2<float> place = table_.sample(random.point()) * (1 / kPatch);
    return max(place.x, place.y) < 1 ? std::optional{place} : std::nullopt;
  };
  const auto density = [&](float shift) {
    return [=, this](const Vec2<float>& place) {
      const Vec2<float> uv{place.x * kPatch, place.y * kPatch + shift};
      return table_.pdf(uv, from_equirectangular(uv)) * 2 * square(kPi * kPatch) * sin(kPi * uv.y);
    };
  };
  const Histogram seen{in_patch, 100'000};
  EXPECT_GT(seen.p_value(density(0)), kPerTestSignificance);
  EXPECT_LT(seen.p_value(density(0.001f)), kPerTestSignificance);
}

TEST_P(SunnyEnvironment, GivesTheIrradianceOfWhatIsInItsTable) {
  const auto estimate = [&](const Vec2<float>& u) {
    const Vec2<float> uv = table_.sample(u);
    const Vec3<float> wi = from_equirectangular(uv);
    const float radiance = environment_.map().radiance(uv).y;
    EXPECT_GE(radiance, 0);
    return radiance * max(wi.y, 0) / table_.pdf(uv, wi);
  };
  const double angle = kPi * (kSunRow + 0.5) / kSize.height;
  const double from_sun = kSun * 2 * kPi * kPi / (kSize.width * kSize.height) * sin(angle) * cos(angle);
  EXPECT_NEAR(integrate(estimate, 50'000), from_sun + (GetParam() ? 0 : 0.5 * kPi), 0.05);
}

INSTANTIATE_TEST_SUITE_P(, SunnyEnvironment, testing::Bool(),
                         [](const auto& row) { return row.param ? "above_its_mean" : "whole"; });

RC_GTEST_PROP(EnvironmentMap, KeepsEachChannelToTwelveBitsWhateverTheOthers, (std::uint32_t seed)) {
  Random random{seed};
  const Vec3<float> powers = random.in_cube(25);
  const Rgb<float> color{exp(powers.x), exp(powers.y), exp(powers.z)};
  RC_ASSERT(max_part(abs(EnvironmentMap::unpack(EnvironmentMap::pack(color)) / color - splat(1.f))) <= 0x1p-13f);
  const Rgb<float> of_halves{2047, 0, 0x1p-24f * to_float(seed % 2048)};
  RC_ASSERT(EnvironmentMap::unpack(EnvironmentMap::pack(of_halves)) == of_halves);
}

Affine<double> random_pose(Random& random) {
  const Basis<float> basis = basis_about(random.direction());
  return cast<double>(Affine<float>{basis.x, basis.y, basis.z, random.in_cube(3)});
}

/// It stands still, slides, or slides and turns a little.
Motion random_motion(Random& random) {
  const Affine<double> start = random_pose(random);
  const std::uint32_t kind = random.bits() % 3;
  if (kind == 0) return {start};
  Affine<double> end = blend(start, random_pose(random), kind == 1 ? 0.0 : 0.05);
  end.origin = start.origin + cast<double>(random.in_cube(1));
  return {start, end};
}

PosedLight random_lamp(Random& random) {
  const float outer = random.between(2, 90);
  return {{.type = static_cast<LightType>(random.bits() % 6),
           .strength = random.between(0.1f, 10),
           .size = {random.between(0.1f, 2), random.between(0.1f, 2)},
           .radius = random.between(0.1f, 1),
           .cone = {outer * random.number(), outer},
           .angle = random.between(0, 60)},
          random_motion(random)};
}

Sample sample_emitter(const Emitter<float>& emitter, const Affine<float>& pose, const Vec3<float>& from,
                      const Vec2<float>& u) {
  using namespace emitter_flag;
  if (has(emitter.flags, kSun)) return sample_sun(pose, emitter.inner, u);
  if (has(emitter.flags, kPoint)) return sample_point_light(pose, emitter.inner, emitter.outer, from);
  if (has(emitter.flags, kSphere)) return sample_sphere_light(pose, from, u);
  return flat_light(pose, has(emitter.flags, kDisk), has(emitter.flags, kTwoSided), from).sample(u);
}

/// Whether the way from its root down to emitter `number` is open at every step.
bool can_be_picked(const LightBvh& bvh, std::uint32_t number, const Receiver<float>& receiver) {
  const LightBvhNode<float>* node = &bvh.nodes[bvh.emitters[number].root];
  for (std::uint32_t bit_trail = bvh.emitters[number].bit_trail; importance(*node, receiver) > 0; bit_trail >>= 1) {
    if (node->children == 0) return node->emitter == number;
    node = &bvh.nodes[node->children + (bit_trail & 1)];
  }
  return false;
}

RC_GTEST_PROP(LightTree, CanPickEveryLightThatReachesAPoint, (std::uint32_t seed, bool many)) {
  Random random{seed};
  PoseTable poses{{}};
  EmitterCollector collector{poses};
  for (std::size_t i = 0; i < (many ? 2 * kMaxRoots : 10); ++i) collector.add_lamp(random_lamp(random));
  const Material glowing{.emission = {{1, 1, 1}}, .emits_from_back = seed % 2 == 0};
  for (const ShapeType type : {ShapeType::kBox, ShapeType::kDisk}) {
    collector.add_shape({type, random_motion(random), {.material = &glowing}});
  }
  const LightBvh bvh = *std::move(collector).finish().bvh;

  for (int i = 0; i < 5000; ++i) {
    const std::uint32_t number = 1 + random.bits() % (bvh.emitters.size() - 1);
    const Emitter<float>& emitter = bvh.emitters[number];
    const Receiver<float> receiver{random.in_cube(4), i % 4 == 0 ? Vec3<float>{} : random.direction()};
    const Affine<float> pose = pose_at(poses.data(), emitter.track, random.number());
    const Sample sample = sample_emitter(emitter, pose, receiver.position, random.point());
    if (sample.weight > 0 && dot(sample.wi, receiver.normal) >= 0 && !can_be_picked(bvh, number, receiver)) {
      RC_FAIL("a light with flags " + std::to_string(emitter.flags) + " is never picked");
    }
  }
}

}  // namespace
}  // namespace sfumato::test
