#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>

#include "bsdf/bsdf.hpp"
#include "guiding/fit_distribution.hpp"
#include "guiding/partition.hpp"
#include "support/statistics.hpp"

namespace sfumato::test {
namespace {

/// For light from one small patch of directions, and a little from everywhere.
FittedDistribution fitted_toward(const Vec3<float>& light, const Vec3<float>& normal) {
  DirectionalBins moments;
  moments.fill(1e-6f);
  moments.at(directional::bin_of(Side{normal}.to_local(light))) = 1;
  return fit_distribution(moments, normal);
}

Bsdf<float> white_matte(const Vec3<float>& normal) {
  Bsdf<float> bsdf{};
  bsdf.diffuse = splat(1.f);
  bsdf.microfacet.basis = basis_about(normal);
  bsdf.probability = {1, 0, 0};
  return bsdf;
}

TEST(DirectionalDistribution, SamplesFollowTheDensityThatItReportsAndKeepTheAlbedo) {
  for (const Vec3<float>& lean : {Vec3<float>{0, 0, 1}, {-1, 0.3f, 0.5f}, {0.6f, -1, 0.2f}}) {
    const Vec3<float> normal = normalize(lean);
    const Vec3<float> light = normalize(normal + Vec3<float>{0.1f, 0.2f, -0.3f});
    const FittedDistribution fitted = fitted_toward(light, normal);
    const Bsdf<float> bsdf = white_matte(normal);
    const GuidedSampling<float> guided{&fitted.table, 0, Side{normal}, fitted.guided_fraction};
    const auto density = [&](const Vec3<float>& wi) { return eval_bsdf(bsdf, wi, guided).diffuse.pdf; };
    const SphereHistogram seen{[&](Random& random) { return sample_bsdf(bsdf, random.point(), 0.f, guided).wi; },
                               10'000};

    EXPECT_GT(seen.p_value(density), kPerTestSignificance);
    EXPECT_LT(seen.p_value(tilted(density)), kPerTestSignificance);
    EXPECT_GT(density(light), 10 / kPi);
    EXPECT_NEAR(integrate([&](Vec2<float> u) { return sample_bsdf(bsdf, u, 0.f, guided).weight.x; }, 100'000), 1, 0.01);
  }
}

TEST(DirectionalDistribution, LeavesEvenLightToTheCosine) {
  DirectionalBins moments;
  for (std::uint32_t bin = 0; bin < directional::kBins; ++bin) {
    const Vec2<float> centre{to_float(bin % directional::kWidth) + 0.5f, to_float(bin / directional::kWidth) + 0.5f};
    moments[bin] = square(max(directional::direction_at(centre).z, 0));
  }
  EXPECT_EQ(fit_distribution(moments, {0, 1, 0}).guided_fraction, 0);
  EXPECT_EQ(fit_distribution({}, {0, 1, 0}).guided_fraction, 0);
}

RC_GTEST_PROP(DirectionalDistribution, DealsEveryTicketToTheBinThatCountsIt, (std::uint32_t seed)) {
  Random random{seed};
  DirectionalBins moments{};
  for (std::uint32_t spike = 0; spike <= seed % 8; ++spike)
    moments[random.bits() % directional::kBins] = exp(random.between(-9, 9));
  const FittedDistribution fitted = fit_distribution(moments, random.direction());
  RC_ASSERT(fitted.guided_fraction > 0 && fitted.guided_fraction < 1);
  for (std::uint32_t bin = 0; bin < directional::kBins; ++bin) {
    RC_ASSERT(std::ranges::count(fitted.table.inverse_cdf, bin) == fitted.table.bin_weights[bin]);
  }
}

TEST(Partition, SharesOutATinyThingOnAWideFloorEvenlyAndKeepsSidesApart) {
  Random random;
  std::vector<PositionSample> positions;
  for (int i = 0; i < 20'000; ++i) {
    const Vec3<float> spot = random.in_cube(i % 5 == 0 ? 1000 : 0.01f);
    positions.push_back({{spot.x, 0, spot.z}, {0, i % 2 == 0 ? 1.f : -1.f, 0}, 0, 1, 0});
  }
  const Partition cut = partition(positions, 32);
  std::vector<int> visits(cut.normals.size());
  for (const PositionSample& sample : positions) {
    const std::uint16_t cell = cut.cell_of_voxel[cut.grid.voxel(sample.position, Side{sample.normal})];
    ASSERT_GT(dot(cut.normals.at(cell), sample.normal), 0.99);
    ++visits[cell];
  }
  EXPECT_LE(std::ranges::max(visits), 1.5 * 20'000 / 32);
}

}  // namespace
}  // namespace sfumato::test
