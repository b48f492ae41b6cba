#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "math/vector.hpp"
#include "util/stop.hpp"

namespace sfumato {

/// Finds, among positions that come one by one, the first that equals each.
class Welder {
 public:
  /// Refers to `positions`, which may grow. About `expected` of them differ.
  Welder(const std::vector<Vec3<double>>& positions, std::size_t expected)
      : positions_(positions), table_(std::bit_ceil(2 * expected + 2), kEmpty) {}

  /// The index of the first equal position among those asked about so far, or else `index` itself.
  std::uint32_t first_equal(std::uint32_t index) {
    check_stop_in_loop();
    std::uint32_t& slot = slot_of(index);
    if (slot != kEmpty) return slot;
    slot = index;
    if (2 * ++count_ > table_.size()) grow();
    return index;
  }

  /// Prefetches a position's slot. The table is too large for any cache, so this pays some steps ahead of its use.
  void prefetch(std::uint32_t index) const { __builtin_prefetch(&table_[hash_of(index) & (table_.size() - 1)]); }

 private:
  static constexpr std::uint32_t kEmpty = UINT32_MAX;
  using Bits = std::array<std::uint64_t, 3>;

  [[nodiscard]] Bits bits_of(std::uint32_t index) const {
    return std::bit_cast<Bits>(positions_[index] + Vec3<double>{});  // -0 becomes 0
  }

  [[nodiscard]] std::uint64_t hash_of(std::uint32_t index) const {
    std::uint64_t hash = 0;
    for (const std::uint64_t part : bits_of(index))
      hash = std::rotl((hash ^ part ^ part >> 32) * 0x9e3779b97f4a7c15U, 32);
    return hash;
  }

  std::uint32_t& slot_of(std::uint32_t index) {
    for (std::uint64_t hash = hash_of(index);; ++hash) {
      std::uint32_t& slot = table_[hash & (table_.size() - 1)];
      if (slot == kEmpty || bits_of(slot) == bits_of(index)) return slot;
    }
  }

  void grow() {
    std::vector<std::uint32_t> held(2 * table_.size(), kEmpty);
    held.swap(table_);
    for (const std::uint32_t index : held) {
      if (index != kEmpty) slot_of(index) = index;
    }
  }

  const std::vector<Vec3<double>>& positions_;
  std::vector<std::uint32_t> table_;
  std::size_t count_ = 0;
};

}  // namespace sfumato
