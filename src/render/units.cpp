#include "render/units.hpp"

namespace sfumato {
namespace {

/// Small enough to share out evenly and to stop soon, and large enough to fill several waves.
constexpr std::uint64_t kSamplesInUnit = 8192;
constexpr int kStripHeight = 8;

}  // namespace

std::vector<Portion> portions_of(std::span<const std::uint32_t> counts, const Size& size) {
  std::vector<Portion> portions;
  portions.reserve(counts.size());
  for (int top = 0; top < size.height; top += kStripHeight) {
    for (int x = 0; x < size.width; ++x) {
      for (int y = top; y < std::min(top + kStripHeight, size.height); ++y) {
        const auto pixel = static_cast<std::uint32_t>(y * size.width + x);
        if (counts[pixel] > 0) portions.push_back({pixel, counts[pixel]});
      }
    }
  }
  return portions;
}

Units::Units(std::vector<Portion> portions) : portions_(std::move(portions)) {
  std::uint64_t in_unit = 0;
  for (std::size_t i = 0; i < portions_.size(); ++i) {
    in_unit += portions_[i].count;
    if (in_unit < kSamplesInUnit && i + 1 < portions_.size()) continue;
    cuts_.push_back(i + 1);
    in_unit = 0;
  }
}

std::span<const Portion> Units::take(std::size_t count) {
  const std::size_t first = next_.fetch_add(count);
  const std::size_t begin = cuts_[clamped(first)];
  return std::span{portions_}.subspan(begin, cuts_[clamped(first + count)] - begin);
}

}  // namespace sfumato
