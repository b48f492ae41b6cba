// The samplers (Cook 1986), each a pure function of seed, sample and dimension, for any count.
#pragma once

#include "math/vector.hpp"
#include "sampler/hash.hpp"
#include "sampler/poisson_disk.hpp"
#include "sampler/sobol.hpp"
#include "sfumato/settings.hpp"

namespace sfumato {

/// The sample dimensions. Each has a shuffle of its own, so that none is correlated with another. Those from kLight on
/// come again at each depth of a path.
enum class Dimension : std::uint8_t {
  kPixel,
  kTime,
  kLens,
  kLight,
  kLightBvh,
  kScatter,
  kGlassSide,  ///< Reflection or transmission.
  kRoulette,
  kCount,
  kCacheRoulette = kGlassSide,  ///< The radiance cache never serves glass, so no hit needs both.
};

/// One sample among those of a pixel.
template <class F>
struct SampleId {
  Uint<F> seed;
  Uint<F> index;
  Uint<F> count;  ///< The pixel's number of samples. Sobol and random samples ignore it.

  /// Ray `number` of the `rays` that this sample splits into. The rays of all samples form one finer pattern.
  [[nodiscard]] SampleId split(Uint<F> number, Uint<F> rays) const {
    return {seed, index * rays + number, count * rays};
  }
};

/// Cuts the square into `count` cells of equal area, in rows that differ by at most one cell, and gives the point
/// at `within` of cell `index`.
template <Lanes F>
Vec2<F> point_in_cell(F index, F count, const Vec2<F>& within) {
  const F rows = floor(sqrt(count) + 0.5f);
  const F short_row = floor((count + 0.5f) / rows);
  const F in_long_rows = (count - short_row * rows) * (short_row + 1.f);

  const Mask<F> in_long_row = index < in_long_rows;
  const F columns = select(in_long_row, short_row + 1.f, short_row);
  const F before = select(in_long_row, F{0.f}, in_long_rows);
  const F row = floor((index - before + 0.5f) / columns);
  const F column = index - before - row * columns;
  return {min((column + within.x) / columns, kOneBelow), min((before + (row + within.y) * columns) / count, kOneBelow)};
}

template <Lanes F>
F wrap_to_unit(F x) {
  return min(x - floor(x), kOneBelow);
}

/// Past the table's length, the square is tiled with a prefix of it, which keeps the spacing since the table wraps.
template <Lanes F>
Vec2<F> poisson_disk_point(const float* table, F index, F count, Uint<F> seed) {
  const F side = -floor(-sqrt(count * (1.f / kPoissonDiskPoints)));
  const F entry = floor((index + 0.5f) / (side * side));
  const F tile = index - entry * side * side;
  const F row = floor((tile + 0.5f) / side);
  const Uint<F> at = to_uint(entry) << 1;
  const Vec2<F> point{(tile - row * side + gather(table, at)) / side, (row + gather(table, at + 1U)) / side};

  // Each seed turns, mirrors and shifts the table in its own way.
  const auto moved = [&](F coordinate, Uint<F> bits) {
    return wrap_to_unit(select(has(bits, 1), -coordinate, coordinate) + to_unit(bits));
  };
  const Vec2<F> turned = select(has(seed, 1), Vec2<F>{point.y, point.x}, point);
  return {moved(turned.x, hash(seed, 1U)), moved(turned.y, hash(seed, 2U))};
}

/// The sampler: gives each sample of a pixel its random numbers.
class PixelSampler {
 public:
  explicit PixelSampler(Sampler sampler = Sampler::kSobol)
      : sampler_(sampler), poisson_disk_(sampler == Sampler::kPoisson ? poisson_disk_table().data() : nullptr) {}

  /// Whether more samples carry on from earlier ones. Otherwise each count is a whole pattern of its own.
  [[nodiscard]] bool is_progressive() const { return sampler_ == Sampler::kSobol || sampler_ == Sampler::kRandom; }

  /// A point in [0, 1) x [0, 1).
  template <Lanes F>
  [[nodiscard]] Vec2<F> point(const SampleId<F>& id, Dimension dimension, Uint<F> depth = 0U) const {
    const Uint<F> seed = seed_of(id, dimension, depth);
    if (sampler_ == Sampler::kSobol) return sobol_2d<F>(sobol_index(id.index, dimension, depth, seed), seed);
    return counted_point(id, seed);
  }

  /// A number in [0, 1).
  template <Lanes F>
  [[nodiscard]] F number(const SampleId<F>& id, Dimension dimension, Uint<F> depth = 0U) const {
    const Uint<F> seed = seed_of(id, dimension, depth);
    if (sampler_ == Sampler::kSobol) return sobol_1d<F>(sobol_index(id.index, dimension, depth, seed), seed);
    return counted_number(id, seed);
  }

 private:
  /// The index into Sobol's sequence for one dimension. The camera's dimensions and those of the first bounces are
  /// stratified against each other too; later ones are shuffled.
  template <class U>
  static U sobol_index(U index, Dimension dimension, U depth, U seed) {
    constexpr std::size_t kPerDepth = int(Dimension::kCount) - int(Dimension::kLight);
    U result = index;
    std::uint32_t ordered = 0;
    for (auto order = static_cast<std::size_t>(dimension); order < kSobolOrders.size(); order += kPerDepth) {
      const auto is_here = depth == ordered++;
      if (!any(is_here)) continue;
      result = select(is_here, order_sobol_index(index, kSobolOrders[order], seed), result);
      if (all(depth < ordered)) return result;
    }
    return select(depth < ordered, result, shuffle_sobol_index(index, seed));
  }

  template <Lanes F>
  static Uint<F> seed_of(const SampleId<F>& id, Dimension dimension, Uint<F> depth) {
    return hash(id.seed, depth * static_cast<std::uint32_t>(Dimension::kCount) + static_cast<std::uint32_t>(dimension));
  }

  template <Lanes F>
  static Vec2<F> random_point(Uint<F> seed) {
    return {to_unit(hash(seed, 1U)), to_unit(hash(seed, 2U))};
  }

  template <Lanes F>
  [[nodiscard, gnu::noinline]] Vec2<F> counted_point(const SampleId<F>& id, Uint<F> seed) const {
    const Vec2<F> random = random_point<F>(hash(seed, id.index + 3U));
    if (sampler_ == Sampler::kRandom) return random;

    const F cell = to_float(shuffle(id.index, id.count, seed));
    const F count = to_float(id.count);
    if (sampler_ == Sampler::kPoisson) return poisson_disk_point(poisson_disk_, cell, count, seed);
    return point_in_cell(cell, count, sampler_ == Sampler::kGrid ? Vec2<F>{0.5f, 0.5f} : random);
  }

  template <Lanes F>
  [[nodiscard, gnu::noinline]] F counted_number(const SampleId<F>& id, Uint<F> seed) const {
    const F random = to_unit(hash(seed, id.index + 3U));
    if (sampler_ == Sampler::kRandom) return random;

    const F cell = to_float(shuffle(id.index, id.count, seed));
    const F count = to_float(id.count);
    // On a line, a Poisson disk is jitter that keeps half a cell between neighbours.
    if (sampler_ == Sampler::kPoisson) return wrap_to_unit((cell + 0.5f * random) / count + to_unit(hash(seed, 1U)));
    return min((cell + (sampler_ == Sampler::kGrid ? F{0.5f} : random)) / count, kOneBelow);
  }

  Sampler sampler_;
  const float* poisson_disk_;
};

}  // namespace sfumato
