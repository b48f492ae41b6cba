#include "sampler/pixel_sampler.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <complex>
#include <set>

#include "support/statistics.hpp"

namespace sfumato::test {
namespace {

using Points = std::vector<Vec2<float>>;
using enum Sampler;

/// The samples of pixel number `pixel`.
Points points_of(Sampler sampler, std::uint32_t count, std::uint32_t pixel, Dimension dimension = Dimension::kPixel,
                 int bounce = 0) {
  const PixelSampler pattern{sampler};
  Points points;
  for (std::uint32_t i = 0; i < count; ++i)
    points.push_back(pattern.point<float>({hash(pixel), i, count}, dimension, bounce));
  return points;
}

std::vector<float> numbers_of(Sampler sampler, std::uint32_t count, std::uint32_t pixel) {
  const PixelSampler pattern{sampler};
  std::vector<float> numbers;
  numbers.reserve(count);
  for (std::uint32_t i = 0; i < count; ++i)
    numbers.push_back(pattern.number<float>({hash(pixel), i, count}, Dimension::kTime));
  return numbers;
}

int cell_of(float coordinate, int cells) { return static_cast<int>(static_cast<double>(coordinate) * cells); }

bool is_one_to_a_cell(const Points& points, int columns, int rows) {
  std::set<int> cells;
  for (const auto [x, y] : points) cells.insert(cell_of(y, rows) * columns + cell_of(x, columns));
  return std::ssize(cells) == std::ssize(points) && std::ssize(points) == columns * rows;
}

/// On a square whose edges wrap round, in units of the mean spacing.
double least_distance(const Points& points) {
  const auto gap = [](float a, float b) { return min(abs(a - b), 1 - abs(a - b)); };
  float least = kInfinity;
  for (auto a = points.begin(); a != points.end(); ++a) {
    for (auto b = points.begin(); b != a; ++b) least = min(least, square(gap(a->x, b->x)) + square(gap(a->y, b->y)));
  }
  return sqrt(least * static_cast<double>(points.size()));
}

class EverySampler : public testing::TestWithParam<Sampler> {};

TEST_P(EverySampler, StaysInRangeAtAnyCount) {
  const auto in_range = [](float x) { return x >= 0 && x < 1; };
  for (const std::uint32_t count : {1, 2, 3, 5, 7, 16, 63, 1024, 1025, 4097, 100'003}) {
    EXPECT_TRUE(std::ranges::all_of(points_of(GetParam(), count, count), [&](auto p) {
      return in_range(p.x) && in_range(p.y);
    })) << count;
    EXPECT_TRUE(std::ranges::all_of(numbers_of(GetParam(), count, count), in_range)) << count;
  }
}

TEST_P(EverySampler, TiesNoDimensionToAnother) {
  // Which quarter of the square one sample is in for its pixel, against which for another use.
  const PixelSampler pattern{GetParam()};
  const auto p_value_against = [&](Dimension dimension, int bounce) {
    const auto quarter = [](const Vec2<float>& p) { return cell_of(p.x, 2) + 2 * cell_of(p.y, 2); };
    std::vector<double> seen(16);
    for (std::uint32_t pixel = 0; pixel < 8000; ++pixel) {
      const SampleId<float> id{hash(pixel), 5, 16};
      ++seen[4 * quarter(pattern.point(id, Dimension::kPixel)) + quarter(pattern.point(id, dimension, bounce))];
    }
    return p_value_of_even(seen);
  };
  EXPECT_GT(p_value_against(Dimension::kLens, 0), kPerTestSignificance);
  EXPECT_GT(p_value_against(Dimension::kLight, 0), kPerTestSignificance);
  EXPECT_GT(p_value_against(Dimension::kPixel, 1), kPerTestSignificance);
  EXPECT_LT(p_value_against(Dimension::kPixel, 0), kPerTestSignificance);
}

TEST_P(EverySampler, PairsDimensionsByChanceWithinAPixel) {
  // Two shuffles of n balanced signs have a dot product of variance n^2 / (n - 1). In step, they would give n^2.
  // Sobol's shuffle keeps each pair of samples together, which doubles it. Its first dimensions are not shuffled.
  constexpr int kPixels = 3000;
  for (const std::uint32_t count : {4, 16, 36, 64, 256}) {
    double variance = 0;
    for (std::uint32_t pixel = 0; pixel < kPixels; ++pixel) {
      const Points place = points_of(GetParam(), count, pixel);
      const Points light = points_of(GetParam(), count, pixel, Dimension::kLight, 9);
      double sum = 0;
      for (std::uint32_t i = 0; i < count; ++i) sum += (place[i].x < 0.5f) == (light[i].x < 0.5f) ? 1 : -1;
      variance += sum * sum / kPixels;
    }
    EXPECT_LT(variance * (count - 1) / (count * count), GetParam() == kSobol ? 2.3 : 1.15) << count;
  }
}

constexpr std::array kNames{"sobol", "jitter", "poisson", "grid", "random"};
INSTANTIATE_TEST_SUITE_P(, EverySampler, testing::Values(kSobol, kJitter, kPoisson, kGrid, kRandom),
                         [](const auto& row) { return kNames[row.index]; });

TEST(PixelSampler, EachSampleCoversTheSquareEvenlyUnlessOnAGrid) {
  const auto p_value_of = [](Sampler sampler, std::uint32_t count) {
    const PixelSampler pattern{sampler};
    const auto last = [&](Random& random) {
      return pattern.point<float>({random.bits(), count - 1, count}, Dimension::kLens);
    };
    return Histogram{last, 30'000}.p_value([](const Vec2<float>&) { return 1; });
  };
  for (const std::uint32_t count : {1, 3, 7, 16, 45}) {
    for (const Sampler sampler : {kSobol, kJitter, kPoisson, kRandom}) {
      EXPECT_GT(p_value_of(sampler, count), kPerTestSignificance) << int(sampler) << ", " << count;
    }
    EXPECT_LT(p_value_of(kGrid, count), kPerTestSignificance);
  }
}

RC_GTEST_PROP(Shuffle, IsAPermutation, (std::uint32_t seed)) {
  const std::uint32_t count = *rc::gen::inRange(1U, 3000U);
  std::set<std::uint32_t> places;
  for (std::uint32_t i = 0; i < count; ++i) places.insert(shuffle(i, count, seed));
  RC_ASSERT(places.size() == count);
  RC_ASSERT(*places.rbegin() == count - 1);
}

RC_GTEST_PROP(Jitter, PutsOnePointInEachCell, (std::uint32_t pixel)) {
  const int side = *rc::gen::inRange(1, 12);
  RC_ASSERT(is_one_to_a_cell(points_of(kJitter, side * side, pixel), side, side));
  RC_ASSERT(is_one_to_a_cell(points_of(kJitter, side * (side + 1), pixel), side + 1, side));

  const int count = *rc::gen::inRange(1, 100);
  Points on_line;
  for (const float number : numbers_of(kJitter, count, pixel)) on_line.push_back({number, 0});
  RC_ASSERT(is_one_to_a_cell(on_line, count, 1));
}

TEST(Sobol, StratifiesEveryDimensionInEveryShapeOfCell) {
  for (int bounce = 0; bounce < 6; ++bounce) {
    for (const int bits : {3, 8, 12}) {
      const Points points = points_of(kSobol, 1 << bits, bounce, Dimension::kScatter, bounce);
      for (int across = 0; across <= bits; ++across)
        EXPECT_TRUE(is_one_to_a_cell(points, 1 << across, 1 << (bits - across)));
    }
  }
}

TEST(Sobol, SpreadsItsFirstDimensionsAgainstEachOtherBetterThanAShuffle) {
  // An edge across the pixel, blurred by a lamp. By symmetry it covers half.
  const auto squared_error = [](int bounce) {
    double sum = 0;
    for (std::uint32_t pixel = 0; pixel < 400; ++pixel) {
      const Points a = points_of(kSobol, 256, pixel), b = points_of(kSobol, 256, pixel, Dimension::kLight, bounce);
      double covered = 0;
      for (std::size_t i = 0; i < a.size(); ++i)
        covered += a[i].x + 0.7f * a[i].y + b[i].x + 0.5f * b[i].y < 1.6f ? 1 : 0;
      sum += square(covered / 256 - 0.5);
    }
    return sum;
  };
  EXPECT_LT(squared_error(0), 0.7 * squared_error(9));
  EXPECT_GT(squared_error(8), 0.7 * squared_error(9));
}

TEST(Jitter, CellsTileTheSquareInEqualAreasAtAnyCount) {
  for (std::uint32_t count = 1; count <= 300; ++count) {
    Vec2<float> next{};
    for (std::uint32_t cell = 0; cell < count; ++cell) {
      const Vec2<float> low = point_in_cell<float>(to_float(cell), to_float(count), {0, 0});
      const Vec2<float> high = point_in_cell<float>(to_float(cell), to_float(count), {1, 1});
      ASSERT_LT(std::hypot(low.x - next.x, low.y - next.y), 1e-6) << cell << " of " << count;
      ASSERT_NEAR((high.x - low.x) * (high.y - low.y) * to_float(count), 1, 1e-4) << cell << " of " << count;
      next = high.x < 0.9999f ? Vec2<float>{high.x, low.y} : Vec2<float>{0, high.y};
    }
    ASSERT_NEAR(next.y, 1, 1e-6);
  }
}

TEST(Grid, TakesTheCentreOfEachCell) {
  const Points points = points_of(kGrid, 16, 1);
  EXPECT_TRUE(is_one_to_a_cell(points, 4, 4));
  for (const auto [x, y] : points) EXPECT_TRUE(std::fmod(x, 0.25f) == 0.125f && std::fmod(y, 0.25f) == 0.125f);
}

/// The mean power of 64 points, over 4000 pixels, at so many cycles across the square. Its deviation is 1.6%.
double power_at(Sampler sampler, int across, int down) {
  constexpr int kPixels = 4000;
  double power = 0;
  for (std::uint32_t pixel = 0; pixel < kPixels; ++pixel) {
    std::complex<float> sum;
    for (const auto [x, y] : points_of(sampler, 64, pixel)) sum += std::polar(1.f, 2 * kPi * (x * across + y * down));
    power += std::norm(sum) / 64;
  }
  return power / kPixels;
}

TEST(Jitter, HasTheSpectrumOfTheory) {
  const auto sinc = [](int cycles) { return cycles == 0 ? 1 : sin(kPi * cycles / 8) / (kPi * cycles / 8); };
  for (const auto [across, down] : {std::array{1, 0}, {0, 2}, {3, 2}, {5, 1}, {8, 0}, {12, 0}}) {
    EXPECT_NEAR(power_at(kJitter, across, down) / (1 - square(sinc(across) * sinc(down))), 1, 0.07)
        << across << ", " << down;
  }
  EXPECT_NEAR(power_at(kRandom, 1, 0), 1, 0.07);  // where jitter has 0.05
  EXPECT_NEAR(power_at(kGrid, 8, 0), 64, 0.01);   // the spike that aliases
}

TEST(PoissonDisk, KeepsItsPointsApartAtAnyCount) {
  // Hexagonal packing reaches 1.07, and throwing darts until no more fit reaches 0.83.
  for (const std::uint32_t count : {2, 3, 5, 16, 17, 100, 700, 1024, 1025, 1500, 4096, 4097}) {
    EXPECT_GT(least_distance(points_of(kPoisson, count, count)), 0.65) << count;
  }
  EXPECT_LT(least_distance(points_of(kJitter, 700, 1)), 0.3);
}

TEST(PoissonDisk, HasAQuietCentreAndNoSpikeThatWouldAlias) {
  EXPECT_LT(power_at(kPoisson, 3, 1), 0.2);
  for (int cycles = 6; cycles <= 11; ++cycles) EXPECT_LT(power_at(kPoisson, cycles, 0), 6) << cycles;
}

TEST(PoissonDisk, KeepsNumbersHalfACellApart) {
  std::vector<float> numbers = numbers_of(kPoisson, 37, 1);
  std::ranges::sort(numbers);
  numbers.push_back(numbers.front() + 1);
  for (int i = 0; i < 37; ++i) EXPECT_GT(numbers[i + 1] - numbers[i], 0.499 / 37);
}

RC_GTEST_PROP(Sobol, FillsEveryElementaryIntervalBlockAfterBlock, (std::uint32_t pixel)) {
  const int count = 1 << *rc::gen::inRange(0, 10);
  const Points points = points_of(kSobol, 3 * count, pixel);
  for (auto block = points.begin(); block != points.end(); block += count) {
    for (int columns = 1; columns <= count; columns *= 2) {
      RC_ASSERT(is_one_to_a_cell({block, block + count}, columns, count / columns));
    }
  }
}

TEST(PixelSampler, ProgressiveOnesCarryOnFromEarlierSamples) {
  for (const Sampler sampler : {kSobol, kJitter, kPoisson, kGrid, kRandom}) {
    const std::vector<float> few = numbers_of(sampler, 5, 1);
    EXPECT_EQ(std::equal(few.begin(), few.end(), numbers_of(sampler, 12, 1).begin()),
              PixelSampler{sampler}.is_progressive());
  }
}

TEST(PixelSampler, SplitRaysFormOneFinerPattern) {
  const auto split_rays = [](Sampler sampler, std::uint32_t samples, std::uint32_t rays) {
    Points points;
    for (std::uint32_t i = 0; i < samples * rays; ++i) {
      const SampleId<float> parent{hash(7U), i / rays, samples};
      points.push_back(PixelSampler{sampler}.point(parent.split(i % rays, rays), Dimension::kLight));
    }
    return points;
  };
  EXPECT_TRUE(is_one_to_a_cell(split_rays(kJitter, 12, 3), 6, 6));
  EXPECT_TRUE(is_one_to_a_cell(split_rays(kSobol, 16, 4), 8, 8));
  EXPECT_GT(least_distance(split_rays(kPoisson, 12, 3)), 0.65);
  EXPECT_FALSE(is_one_to_a_cell(split_rays(kRandom, 12, 3), 6, 6));
}

}  // namespace
}  // namespace sfumato::test
