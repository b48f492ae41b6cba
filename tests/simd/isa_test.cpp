#include <gtest/gtest.h>

#include <algorithm>

#include "kernel/tracer.hpp"
#include "light/environment_light.hpp"
#include "simd/probe.hpp"
#include "support/statistics.hpp"

namespace sfumato::test {

// Weak, so that those which this build leaves out are null.
extern "C" [[gnu::weak]] GetPackProbe sfumato_probe_sse4, sfumato_probe_avx2, sfumato_probe_avx512, sfumato_probe_neon;

void Readings::add(const char* topic, std::size_t trial, double value) { topics[topic][trial].push_back(value); }

namespace {

constexpr std::uint32_t kTrials = 1024;

/// Each layer is often missing, so that a pack holds lanes with it and lanes without.
Trial<float> random_trial(Random& random) {
  const auto sometimes = [&](float low = 0) { return random.bits() % 2 == 0 ? 0 : random.between(low, 1); };
  const auto color = [&] { return abs(random.in_cube(1)); };
  const auto bump = [&] { return NormalMapSample<float>{{random.number(), random.number(), 1}, sometimes()}; };
  const std::uint32_t count = to_uint(exp(random.between(0, 11)));
  const float anisotropy = sometimes(0.2f);
  const Basis<float> axes = basis_about(random.direction());
  return {.id = {random.bits(), random.bits() % count, count},
          .other = random.bits() % kTrials,
          .u = random.point(),
          .side = random.number(),
          .position = random.in_cube(4),
          .direction = random.direction(),
          .wo = abs(random.direction()),
          .pose = {axes.x, axes.y * 2, axes.z, random.in_cube(4)},
          .base = {.color = color(),
                   .roughness = sometimes(0.2f),
                   .specular_color = color(),
                   .specular = sometimes(),
                   .metallic = sometimes(),
                   .transmission = sometimes(),
                   .ior = 1.5f,
                   .glass_table = 0,
                   .emission = {},
                   .flags = random.bits() & material_flag::kThin},
          .layers = {.bump = bump(),
                     .coat_bump = bump(),
                     .sheen = splat(sometimes()),
                     .sheen_roughness = random.number(),
                     .anisotropy = {1, 0.5f, anisotropy},
                     .anisotropy_rotation = 3 * anisotropy,
                     .coat = sometimes(),
                     .coat_roughness = sometimes(0.2f),
                     .film = sometimes(),
                     .film_thickness = random.between(100, 800),
                     .film_ior = 1.3f}};
}

/// Packs fuse multiplications and additions, which formulas that cancel make much of.
double tolerance_of(const std::string& topic) {
  if (topic.starts_with("exact")) return 0;
  return topic.starts_with("rough") ? 2e-3 : 2e-5;
}

testing::AssertionResult agree(const std::vector<double>& packed, const std::vector<double>& plain, double tolerance) {
  for (std::size_t i = 0; i < plain.size(); ++i) {
    const bool close = std::isfinite(plain[i]) && abs(packed.at(i) - plain[i]) <= tolerance * max(abs(plain[i]), 1);
    if (!close && packed.at(i) != plain[i]) {
      return testing::AssertionFailure() << "reading " << i << " is " << packed[i] << ", not " << plain[i];
    }
  }
  return testing::AssertionSuccess();
}

struct InstructionSet {
  std::string name;
  GetPackProbe* probe;
};

const std::array<InstructionSet, 4> kInstructionSets{{{"sse4", sfumato_probe_sse4},
                                                      {"avx2", sfumato_probe_avx2},
                                                      {"avx512", sfumato_probe_avx512},
                                                      {"neon", sfumato_probe_neon}}};

class EveryIsa : public testing::TestWithParam<InstructionSet> {
 protected:
  void SetUp() override {
    if (std::ranges::count(usable_isas(), GetParam().name, &Isa::name) == 0) GTEST_SKIP() << "it cannot run here";
    Random random;
    for (std::uint32_t i = 0; i < kTrials; ++i) {
      bench_.trials.push_back(random_trial(random));
      bench_.poses.push_back(bench_.trials.back().pose);
    }
  }

  std::vector<AlbedoEntry> reflection_ = tabulate_reflection_albedo();
  std::vector<AlbedoEntry> glass_ = tabulate_glass_albedo(1.5f);
  std::vector<AlbedoEntry> sheen_ = tabulate_sheen_albedo();
  EnvironmentLight environment_{{.color = {1, 1, 1}}, false};
  Bench bench_{{}, {}, {reflection_.data(), glass_.data(), sheen_.data()}, environment_.table()};
};

TEST_P(EveryIsa, AgreesWithPlainNumbers) {
  Readings packed;
  GetParam().probe()->read(bench_, packed);
  Readings plain;
  for (std::uint32_t i = 0; i < kTrials; ++i) {
    probe(bench_, bench_.trials[i], [&](const char* topic, double value) { plain.add(topic, i, value); });
  }

  for (const auto& [topic, trials] : plain.topics) {
    for (const auto& [trial, values] : trials) {
      ASSERT_TRUE(agree(packed.topics[topic][trial], values, tolerance_of(topic))) << topic << ", trial " << trial;
    }
  }
}

TEST_P(EveryIsa, QueueGivesBackWhatWasKeptInOrder) {
  const std::array limits{0.02f, 0.5f, 0.f, 1.f, 0.9f};
  std::vector<Trial<float>> kept;
  for (const float limit : limits) {
    std::ranges::copy_if(bench_.trials, std::back_inserter(kept),
                         [&](const auto& trial) { return trial.side < limit; });
  }
  const std::vector<Trial<float>> drained = GetParam().probe()->filter(bench_, limits);
  ASSERT_EQ(drained.size(), kept.size());
  EXPECT_TRUE(std::ranges::equal(std::as_bytes(std::span{drained}), std::as_bytes(std::span{kept})));
}

INSTANTIATE_TEST_SUITE_P(, EveryIsa, testing::ValuesIn(kInstructionSets),
                         [](const auto& row) { return row.param.name; });

}  // namespace
}  // namespace sfumato::test
