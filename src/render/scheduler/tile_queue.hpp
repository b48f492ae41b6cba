#pragma once

#include <atomic>
#include <cstdint>
#include <span>
#include <vector>

#include "sfumato/types.hpp"

namespace sfumato {

/// The samples that one pixel gets in a round.
struct PixelSamples {
  std::uint32_t pixel = 0;
  std::uint32_t count = 0;
};

/// The pixels whose count is not 0, in an order that keeps neighbours together.
std::vector<PixelSamples> in_tile_order(std::span<const std::uint32_t> counts, const Size& size);

/// A round's work, cut into the tiles that threads and processes take in turn.
///
/// A tile ends once it has enough samples. So any run of whole tiles, such as what an interruption leaves or what
/// another process is sent, is cut again in the very same places, and gives the very same bits.
class TileQueue {
 public:
  explicit TileQueue(std::vector<PixelSamples> pixels);

  /// The next `count` tiles, or those that are left. Any thread may call it.
  std::span<const PixelSamples> take(std::size_t count = 1);

  [[nodiscard]] std::size_t left() const { return cuts_.size() - 1 - clamped(next_); }
  [[nodiscard]] std::span<const PixelSamples> taken() const { return std::span{pixels_}.first(cuts_[clamped(next_)]); }

 private:
  [[nodiscard]] std::size_t clamped(std::size_t tile) const { return std::min(tile, cuts_.size() - 1); }

  std::vector<PixelSamples> pixels_;
  std::vector<std::size_t> cuts_{0};
  std::atomic<std::size_t> next_ = 0;
};

}  // namespace sfumato
