#include <gtest/gtest.h>

#include <numbers>
#include <string>

#include "bsdf/layers.hpp"
#include "compile/materials.hpp"
#include "math/affine.hpp"
#include "support/statistics.hpp"

namespace sfumato::test {
namespace {

constexpr Textured<Color> kWhite{{1, 1, 1}};

Vec3<float> direction_from_normal(double degrees) {
  return cast<float>(Vec3<double>{0.8 * sin(radians(degrees)), 0.6 * sin(radians(degrees)), cos(radians(degrees))});
}

/// A white material, and how it is seen.
struct Specimen {
  std::string name;
  Material material;
  float most_lost = 0.01f;  ///< The fraction of energy that it may lose in a white furnace.
  float most_gained = 0.01f;
  bool front = true;
  bool gloss = true;
  bool translucency = true;

  /// On a surface that faces +z. Every layer gets the same roughness.
  [[nodiscard]] Bsdf<float> bsdf(float roughness, double view_angle) const {
    Material rough = material;
    rough.color = kWhite;
    rough.roughness = rough.clearcoat_roughness = rough.sheen_roughness = {roughness};
    MaterialTable table;
    const MaterialValues& values = table[table.add(rough)].values;
    const bool finished = has(values.base.flags, material_flag::kHasLayers);
    return make_bsdf<float>({table.view().albedo_tables, gloss, translucency}, values.base,
                            finished ? &values.layers : nullptr,
                            {direction_from_normal(view_angle), {0, 0, 1}, {0, 0, 1}, {1, 0, 0}, {0, 1, 0}, front});
  }
};

std::vector<Specimen> specimens() {
  return {
      {"matte", {.specular = {0}}},
      {"plastic", {}},
      {"metal", {.metallic = {1}}},
      // Its albedo is looked up as if it were equally rough both ways.
      {"brushed", {.metallic = {1}, .anisotropy = {0.6f}, .anisotropy_rotation = 20}, 0.02f, 0.04f},
      {"glass", {.transmission = {1}}},
      {.name = "glass_from_inside", .material = {.transmission = {1}}, .front = false},
      {"diamond", {.ior = 2.4f, .transmission = {1}}},
      {"thin_glass", {.transmission = {1}, .thin = true}},
      {"coated", {.clearcoat = {1}}},
      {"velvet", {.specular = {0}, .sheen = kWhite}},
      // As in KHR_materials_iridescence, the body gets only what the film leaves of its brightest channel.
      {"iridescent", {.iridescence = {1}}, 0.2f},
      {"mixed", {.metallic = {0.3f}, .transmission = {0.5f}, .clearcoat = {0.7f}, .sheen = {{0.3f, 0.3f, 0.3f}}}},
  };
}

BsdfSample<float> draw(const Bsdf<float>& bsdf, Random& random) {
  const Vec2<float> u = random.point();
  return sample_bsdf(bsdf, u, random.number());
}

/// What the surface shows in an environment of radiance 1 on both sides.
Rgb<double> in_white_furnace(const Bsdf<float>& bsdf) {
  constexpr int kSamples = 20'000;
  Rgb<double> sum{};
  for (int i = 0; i < kSamples; ++i) {
    const auto turn = [&](double step) { return min(static_cast<float>(std::fmod((i + 0.5) * step, 1)), kOneBelow); };
    sum += cast<double>(
        sample_bsdf(bsdf, {turn(1.0 / kSamples), turn(std::numbers::phi)}, turn(std::numbers::sqrt2)).weight);
  }
  return sum / kSamples;
}

class EveryMaterial : public testing::TestWithParam<Specimen> {
 protected:
  template <class Check>
  static void for_each_view(std::initializer_list<float> roughnesses, Check check) {
    for (const float roughness : roughnesses) {
      for (const double angle : {0.0, 45.0, 80.0}) {
        SCOPED_TRACE(testing::Message() << "roughness " << roughness << ", seen from " << angle << " degrees");
        check(GetParam().bsdf(roughness, angle));
      }
    }
  }

  static SphereHistogram directions_from(const Bsdf<float>& bsdf) {
    const auto direction = [&](Random& random) {
      const BsdfSample<float> sample = draw(bsdf, random);
      return sample.pdf > 0 ? std::optional{sample.wi} : std::nullopt;
    };
    return {direction, 50'000};
  }

  static SphereHistogram::Density density_of(const Bsdf<float>& bsdf) {
    return [&](const Vec3<float>& wi) {
      const auto [diffuse, microfacet, coat] = eval_bsdf(bsdf, wi);
      return diffuse.pdf + microfacet.pdf + coat.pdf;
    };
  }
};

TEST_P(EveryMaterial, SamplesFollowTheDensityThatItReports) {
  for_each_view({0.3f, 0.9f}, [](const Bsdf<float>& bsdf) {
    EXPECT_GT(directions_from(bsdf).p_value(density_of(bsdf)), kPerTestSignificance);
  });
  const Bsdf<float> bsdf = GetParam().bsdf(0.5f, 45);
  EXPECT_LT(directions_from(bsdf).p_value(tilted(density_of(bsdf))), kPerTestSignificance);
}

TEST_P(EveryMaterial, WeighsEachSampleByValueOverDensity) {
  for_each_view({0.15f, 0.5f, 1.f}, [](const Bsdf<float>& bsdf) {
    Random random;
    for (int i = 0; i < 1000; ++i) {
      const BsdfSample<float> sample = draw(bsdf, random);
      if (sample.pdf == 0) {
        ASSERT_EQ(max_part(sample.weight), 0);
        continue;
      }
      const auto matches = [&](const LobeEval<float>& lobe) {
        return abs(lobe.pdf / sample.pdf - 1) < 0.01f &&
               length(lobe.value / lobe.pdf - sample.weight) <= 0.01f * length(sample.weight);
      };
      const auto [diffuse, microfacet, coat] = eval_bsdf(bsdf, sample.wi);
      ASSERT_TRUE(sample.diffuse ? matches(diffuse) : matches(microfacet) || matches(coat)) << "sample " << i;
      ASSERT_NEAR(length(sample.wi), 1, 1e-4);
      ASSERT_EQ(sample.transmitted, sample.wi.z < 0);
    }
  });
}

TEST_P(EveryMaterial, VanishesInAWhiteFurnace) {
  for_each_view({0.f, 0.1f, 0.3f, 0.6f, 1.f}, [](const Bsdf<float>& bsdf) {
    const Rgb<double> shown = in_white_furnace(bsdf);
    EXPECT_LT(max_part(shown), 1 + GetParam().most_gained);
    EXPECT_GT(min_part(shown), 1 - GetParam().most_lost);
  });
}

INSTANTIATE_TEST_SUITE_P(, EveryMaterial, testing::ValuesIn(specimens()),
                         [](const auto& row) { return row.param.name; });

TEST(Glass, SharpensOnlyTheSideThatIsSwitchedOff) {
  for (const bool gloss : {false, true}) {
    Specimen frosted{.name = "", .material = {.transmission = {1}}, .gloss = gloss, .translucency = !gloss};
    const Bsdf<float> bsdf = frosted.bsdf(0.5f, 45);
    EXPECT_EQ(sample_bsdf(bsdf, {0.4f, 0.6f}, 0.f).pdf == kInfinity, !gloss);
    EXPECT_EQ(sample_bsdf(bsdf, {0.4f, 0.6f}, 0.9f).pdf == kInfinity, gloss);
    for (const bool front : {true, false}) {
      frosted.front = front;
      for (const double angle : {45, 80}) EXPECT_NEAR(in_white_furnace(frosted.bsdf(0.5f, angle)).y, 1, 0.02);
    }
  }
}

TEST(Glass, BendsBySnellsLawAndSplitsByFresnels) {
  // From 45 degrees into an index of 1.5, light goes on at 28.13 degrees, and 5.02% is reflected.
  const Bsdf<float> glass = Specimen{"", {.transmission = {1}}}.bsdf(0, 45);
  const BsdfSample<float> reflected = sample_bsdf(glass, {0.5f, 0.5f}, 0.0501f);
  const BsdfSample<float> bent = sample_bsdf(glass, {0.5f, 0.5f}, 0.0503f);
  EXPECT_LT(length(reflected.wi - direction_from_normal(-45)), 1e-5);
  EXPECT_LT(length(bent.wi + direction_from_normal(28.1255)), 1e-5);
  EXPECT_EQ(bent.pdf, kInfinity);
}

TEST(Glass, BendsNothingIfThinOrOfIndexOne) {
  for (const Bsdf<float>& bsdf : {Specimen{"", {.transmission = {1}, .thin = true}}.bsdf(0, 60),
                                  Specimen{"", {.ior = 1, .transmission = {1}}}.bsdf(0.7f, 60)}) {
    EXPECT_LT(length(sample_bsdf(bsdf, {0.2f, 0.7f}, 0.9f).wi + direction_from_normal(60)), 1e-5);
    EXPECT_NEAR(in_white_furnace(bsdf).y, 1, 0.002);
  }
}

TEST(Metal, HasTheShapeOfTheTextbookFormula) {
  // Walter et al. 2007, equations 20 and 33, in angles. The light that is put back only scales it.
  constexpr double kAlpha = 0.25;
  const Vec3<float> wo = direction_from_normal(50);
  const auto tangent_squared = [](double cosine) { return 1 / (cosine * cosine) - 1; };
  const auto textbook = [&](const Vec3<float>& wi) {
    const double cosine = normalize(wo + wi).z;
    const double microfacet = square(kAlpha / (cosine * cosine * (kAlpha * kAlpha + tangent_squared(cosine)))) / kPi;
    const auto root = [&](double z) { return sqrt(1 + kAlpha * kAlpha * tangent_squared(z)); };
    return microfacet * 2 / (root(wo.z) + root(wi.z)) / (4 * wo.z);
  };
  const auto above = [](const Vec2<float>& u) {
    return Vec3<float>{sqrt(1 - u.x * u.x) * cos(2 * kPi * u.y), sqrt(1 - u.x * u.x) * sin(2 * kPi * u.y), u.x};
  };
  const double albedo = 2 * kPi * integrate([&](const Vec2<float>& u) { return textbook(above(u)); }, 20'000);

  const Bsdf<float> metal = Specimen{"", {.metallic = {1}}}.bsdf(0.5f, 50);
  Random random;
  for (int i = 0; i < 100; ++i) {
    const Vec3<float> wi = above(random.point());
    EXPECT_NEAR(eval_bsdf(metal, wi).microfacet.value.y / textbook(wi), 1 / albedo, 0.005);
  }
}

TEST(Metal, IsRougherAlongTheGrain) {
  const Bsdf<float> metal =
      Specimen{"", {.metallic = {1}, .anisotropy = {0.8f}, .anisotropy_rotation = 45}}.bsdf(0.2f, 0);
  const auto toward = [&](float x, float y) {
    return eval_bsdf(metal, normalize(Vec3<float>{x, y, 3})).microfacet.value.y;
  };
  EXPECT_GT(toward(1, 1), 100 * toward(1, -1));
}

TEST(Fresnel, GivesTheKnownValuesForGlass) {
  const auto reflectance = [](double degrees, float eta) {
    const auto cosine = static_cast<float>(cos(radians(degrees)));
    return dielectric_reflectance(cosine, refracted_cosine(cosine, eta), eta);
  };
  EXPECT_NEAR(reflectance(0, 1.5f), 0.04, 1e-6);
  EXPECT_NEAR(reflectance(56.3099, 1.5f), 0.5 * square(1.25 / 3.25), 1e-5);  // Brewster's angle
  EXPECT_NEAR(reflectance(90, 1.5f), 1, 1e-5);
  EXPECT_NEAR(reflectance(28.1255, 1 / 1.5f), reflectance(45, 1.5f), 1e-5);  // the same path, backward
  EXPECT_LT(reflectance(41.7, 1 / 1.5f), 0.8);                               // the critical angle is 41.81
  EXPECT_FLOAT_EQ(reflectance(41.9, 1 / 1.5f), 1);
}

TEST(ThinFilm, CancelsGreenAtAQuarterWaveAndLeavesItAtAHalf) {
  const float ior = sqrt(1.5f);
  const auto green = [&](float waves) { return thin_film_reflectance(1.f, ior, waves * 545 / ior, splat(0.04f)).y; };
  EXPECT_LT(green(0.25f), 0.002);
  EXPECT_NEAR(green(0.5f), 0.04, 0.004);
}

TEST(ShadingNormal, NeverMirrorsTheViewIntoTheSurface) {
  Random random;
  for (int i = 0; i < 10'000; ++i) {
    const auto upward = [&] {
      const Vec3<float> w = random.direction();
      return w * copysign(1.f, w.z);
    };
    const ShadingFrame<float> frame{upward(), {0, 0, 1}, upward(), {}, {}, true};
    const Vec3<float> normal = ensure_valid_reflection(frame, frame.normal);
    ASSERT_GT(dot(frame.wo, normal), 0);
    ASSERT_GT(reflect(frame.wo, normal).z, 0);
  }
}

}  // namespace
}  // namespace sfumato::test
