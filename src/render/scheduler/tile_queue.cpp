#include "render/scheduler/tile_queue.hpp"

namespace sfumato {
namespace {

/// A tile is small enough to balance the threads and to stop soon, and large enough to fill several wavefronts.
constexpr std::uint64_t kSamplesPerTile = 8192;
constexpr int kStripHeight = 8;

}  // namespace

std::vector<PixelSamples> in_tile_order(std::span<const std::uint32_t> counts, const Size& size) {
  std::vector<PixelSamples> pixels;
  pixels.reserve(counts.size());
  for (int top = 0; top < size.height; top += kStripHeight) {
    for (int x = 0; x < size.width; ++x) {
      for (int y = top; y < std::min(top + kStripHeight, size.height); ++y) {
        const auto pixel = static_cast<std::uint32_t>(y * size.width + x);
        if (counts[pixel] > 0) pixels.push_back({pixel, counts[pixel]});
      }
    }
  }
  return pixels;
}

TileQueue::TileQueue(std::vector<PixelSamples> pixels) : pixels_(std::move(pixels)) {
  std::uint64_t in_tile = 0;
  for (std::size_t i = 0; i < pixels_.size(); ++i) {
    in_tile += pixels_[i].count;
    if (in_tile < kSamplesPerTile && i + 1 < pixels_.size()) continue;
    cuts_.push_back(i + 1);
    in_tile = 0;
  }
}

std::span<const PixelSamples> TileQueue::take(std::size_t count) {
  const std::size_t first = next_.fetch_add(count);
  const std::size_t begin = cuts_[clamped(first)];
  return std::span{pixels_}.subspan(begin, cuts_[clamped(first + count)] - begin);
}

}  // namespace sfumato
