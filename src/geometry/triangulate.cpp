// Ear clipping (Meisters 1975) in about n log n steps. The ear with the shortest diagonal goes first, which keeps the
// triangles small, and a CornerTree finds the few corners that may lie in each. Unlike a sweep line, it
// needs no consistent order of the edges, which rounding and self-crossing outlines do not give.
#include "geometry/triangulate.hpp"

#include <set>
#include <tuple>
#include <utility>

#include "geometry/corner_tree.hpp"
#include "util/stop.hpp"

namespace sfumato {
namespace {

using CornerPosition = Vec3<double>;
using Ear = std::array<std::uint32_t, 3>;

class EarClipper {
 public:
  EarClipper(std::span<const CornerPosition> corners, const CornerPosition& normal)
      : corners_(corners), normal_(normal), tree_(corners, normal), ring_(corners.size()) {
    const auto count = static_cast<std::uint32_t>(corners.size());
    for (std::uint32_t i = 0; i < count; ++i) {
      ring_[i] = {(i + count - 1) % count, (i + 1) % count, {Rank::kUntested, 0, i}, {}};
      enqueue(i, Rank::kUntested);
    }
  }

  /// Cuts off one corner. At least three must be left.
  Ear clip() {
    for (;;) {
      check_stop_in_loop();
      const auto [rank, size, tip] = *queue_.begin();
      const Ear ear = ear_at(tip);
      const bool needs_test = rank == Rank::kUntested || rank == Rank::kFreed;
      const auto blocker =
          needs_test ? tree_.find(ear, [&](std::uint32_t other) { return blocks(other, ear); }) : std::nullopt;
      if (!blocker) {
        cut_off(ear);
        return ear;
      }
      ring_[*blocker].blocked.push_back(tip);
      enqueue(tip, Rank::kBlocked);
    }
  }

 private:
  /// The order in which corners are tried. Only an outline that crosses itself gets as far as kBlocked.
  enum class Rank : std::uint8_t { kFlat, kUntested, kFreed, kBlocked, kReflex };
  using Entry = std::tuple<Rank, double, std::uint32_t>;

  struct Link {
    std::uint32_t before = 0;
    std::uint32_t after = 0;
    Entry entry{};
    std::vector<std::uint32_t> blocked{};  ///< The tips of ears in which this corner was found.
  };

  [[nodiscard]] Ear ear_at(std::uint32_t tip) const { return {ring_[tip].before, tip, ring_[tip].after}; }

  /// Positive where the path from a through b to c turns the way that the polygon does.
  [[nodiscard]] double turn(std::uint32_t a, std::uint32_t b, std::uint32_t c) const {
    if (corners_[b] == corners_[c]) return 0;  // a fused multiply-add would leave a residue
    return dot(cross(corners_[b] - corners_[a], corners_[c] - corners_[a]), normal_);
  }

  /// A corner that only touches one of the ear's two sides is in the way if one of its edges leads in from there.
  [[nodiscard]] bool blocks(std::uint32_t other, const Ear& ear) const {
    const auto [a, b, c] = ear;
    if (other == b || corners_[other] == corners_[a] || corners_[other] == corners_[c]) return false;
    const double first_side = turn(a, b, other);
    const double second_side = turn(b, c, other);
    const double diagonal = turn(c, a, other);
    if (first_side < 0 || second_side < 0 || diagonal < 0) return false;
    const auto leads_in = [&](std::uint32_t to) {
      return (first_side > 0 || turn(a, b, to) > 0) && (second_side > 0 || turn(b, c, to) > 0);
    };
    const auto [before, same, after] = ear_at(other);
    const bool doubles_back = corners_[other] == corners_[b] && turn(b, c, before) == 0 && turn(a, b, after) == 0 &&
                              turn(before, same, after) < 0;  // the ear would lie outside a corridor of no width
    return leads_in(before) || leads_in(after) || doubles_back;
  }

  /// `if_convex` is the rank of a convex corner. A cut that must be wrong takes the least area.
  void enqueue(std::uint32_t tip, Rank if_convex) {
    const auto [a, b, c] = ear_at(tip);
    const double bend = turn(a, b, c);
    const Rank rank = bend > 0 ? if_convex : bend < 0 ? Rank::kReflex : Rank::kFlat;
    Entry& entry = ring_[tip].entry;
    queue_.erase(entry);
    entry = {rank, rank >= Rank::kBlocked ? abs(bend) : length(corners_[c] - corners_[a]), tip};
    queue_.insert(entry);
  }

  void cut_off(const Ear& ear) {
    const auto [before, tip, after] = ear;
    queue_.erase(ring_[tip].entry);
    tree_.remove(tip);
    ring_[before].after = after;
    ring_[after].before = before;
    for (const std::uint32_t changed : ear) {
      for (const std::uint32_t waiting : std::exchange(ring_[changed].blocked, {})) {
        const Entry& entry = ring_[waiting].entry;
        if (std::get<Rank>(entry) == Rank::kBlocked && queue_.contains(entry)) enqueue(waiting, Rank::kFreed);
      }
    }
    enqueue(before, Rank::kUntested);
    enqueue(after, Rank::kUntested);
  }

  std::span<const CornerPosition> corners_;
  CornerPosition normal_;
  CornerTree tree_;
  std::vector<Link> ring_;
  std::set<Entry> queue_;
};

}  // namespace

std::vector<Ear> triangulate(std::span<const CornerPosition> corners, const CornerPosition& normal) {
  EarClipper clipper{corners, normal};
  std::vector<Ear> triangles(corners.size() - 2);
  for (Ear& triangle : triangles) triangle = clipper.clip();
  return triangles;
}

}  // namespace sfumato
