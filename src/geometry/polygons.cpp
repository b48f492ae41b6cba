// Polygons to triangles: a fan where that covers them, and otherwise by cutting off ears (Meisters 1975).
#include <tbb/parallel_for_each.h>

#include <algorithm>

#include "geometry/polygon_mesh.hpp"
#include "geometry/triangulate.hpp"
#include "sfumato/limits.hpp"
#include "util/require.hpp"
#include "util/stop.hpp"

namespace sfumato {
namespace {

/// Up to this many corners, testing every corner against every ear is quicker than building a tree of them.
constexpr std::size_t kMostCornersWithoutTree = 256;

class Polygon {
 public:
  Polygon(PolygonMesh& polygons, const Fan& fan)
      : polygons_(polygons), first_(3 * std::size_t{fan.first}), end_(first_ + 3 * std::size_t{fan.count}) {
    for (std::size_t i = first_; i < end_; i += 3) normal_ += area(corner(i), corner(i + 1), corner(i + 2));
  }

  /// Whether its present triangles cover it exactly. If they stray outside it, one of them faces backward.
  [[nodiscard]] bool is_covered() const {
    for (std::size_t i = first_; i < end_; i += 3) {
      if (turn(corner(i), corner(i + 1), corner(i + 2)) < 0) return false;
    }
    return true;
  }

  void cut() {
    std::vector<FaceCorner> ring{corner(first_), corner(first_ + 1)};
    for (std::size_t i = first_; i < end_; i += 3) ring.push_back(corner(i + 2));
    const bool is_small = ring.size() <= kMostCornersWithoutTree;
    if (is_small) cut_ears_in_turn(ring);
    if (is_small && is_covered()) return;

    std::vector<Vec3<double>> places(ring.size());
    std::ranges::transform(ring, places.begin(), [&](const FaceCorner& each) { return place(each); });
    const auto triangles = triangulate(places, normal_);
    // The quick way can fail where an outline touches itself. Where one crosses itself, neither way is right.
    const auto faces_backward = [&](const auto& ear) { return turn(ring[ear[0]], ring[ear[1]], ring[ear[2]]) < 0; };
    if (is_small && std::ranges::any_of(triangles, faces_backward)) return;
    std::size_t next = first_;
    for (const auto& triangle : triangles) {
      for (const std::uint32_t index : triangle) polygons_.set_corner(next++, ring[index]);
    }
  }

 private:
  void cut_ears_in_turn(std::vector<FaceCorner> ring) {
    std::size_t tip = 0;
    bool tangled = false;  // an outline that crosses itself may run out of ears
    for (std::size_t i = first_; i < end_; i += 3) {
      const auto ear = [&] {
        const std::size_t count = ring.size();
        return std::array{ring[(tip + count - 1) % count], ring[tip % count], ring[(tip + 1) % count]};
      };
      for (std::size_t tries = 1; !tangled && !is_ear(ear(), ring); ++tries, ++tip) tangled = tries == ring.size();
      for (std::size_t k = 0; k < 3; ++k) polygons_.set_corner(i + k, ear()[k]);
      tip %= ring.size();
      ring.erase(ring.begin() + static_cast<std::ptrdiff_t>(tip));
      tip += ring.size() - 1;  // only the corners beside an ear can have become ears
    }
  }

  [[nodiscard]] FaceCorner corner(std::size_t index) const { return polygons_.corner(index); }
  [[nodiscard]] const Vec3<double>& place(const FaceCorner& at) const { return polygons_.positions[at.position]; }
  [[nodiscard]] Vec3<double> area(const FaceCorner& a, const FaceCorner& b, const FaceCorner& c) const {
    return cross(place(b) - place(a), place(c) - place(a));
  }
  /// Positive where the path from a through b to c turns the way that the polygon does.
  [[nodiscard]] double turn(const FaceCorner& a, const FaceCorner& b, const FaceCorner& c) const {
    return dot(area(a, b, c), normal_);
  }

  /// An outline that is bridged to a hole visits some places twice, and those do not count as inside.
  [[nodiscard]] bool is_ear(const std::array<FaceCorner, 3>& ear, std::span<const FaceCorner> ring) const {
    const auto inside = [&](const FaceCorner& other) {
      return turn(ear[0], ear[1], other) >= 0 && turn(ear[1], ear[2], other) >= 0 && turn(ear[2], ear[0], other) >= 0 &&
             std::ranges::none_of(ear, [&](const FaceCorner& own) { return place(own) == place(other); });
    };
    check_stop_in_loop();
    const double bend = turn(ear[0], ear[1], ear[2]);
    return bend == 0 || (bend > 0 && std::ranges::none_of(ring, inside));
  }

  PolygonMesh& polygons_;
  std::size_t first_, end_;  ///< The range of its corners in the mesh.
  Vec3<double> normal_{};
};

}  // namespace

void cut_concave_polygons(PolygonMesh& polygons, const std::filesystem::path& file) {
  const Location where{file};
  tbb::parallel_for_each(polygons.fans, [&](const Fan& fan) {
    check_stop_in_loop();
    Polygon polygon{polygons, fan};
    if (polygon.is_covered()) return;
    require_at_most(fan.count + 2, limits::kConcaveCorners, "corners in one concave face", where);
    polygon.cut();
  });
}

}  // namespace sfumato
