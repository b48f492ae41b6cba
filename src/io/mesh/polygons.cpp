// Polygons to triangles: a fan where that covers them, and otherwise by cutting off ears (Meisters 1975).
#include <tbb/parallel_for_each.h>

#include <algorithm>

#include "base/require.hpp"
#include "io/mesh/surface.hpp"
#include "sfumato/limits.hpp"

namespace sfumato {
namespace {

class Polygon {
 public:
  Polygon(Surface& surface, const Fan& fan)
      : surface_(surface), first_(3 * std::size_t{fan.first}), end_(first_ + 3 * std::size_t{fan.count}) {
    for (std::size_t i = first_; i < end_; i += 3) normal_ += area(corner(i), corner(i + 1), corner(i + 2));
  }

  /// A fan that strays outside its polygon has a triangle that faces backward.
  [[nodiscard]] bool fan_covers_it() const {
    for (std::size_t i = first_; i < end_; i += 3) {
      if (turn(corner(i), corner(i + 1), corner(i + 2)) < 0) return false;
    }
    return true;
  }

  void cut_ears() {
    std::vector<Corner> ring{corner(first_), corner(first_ + 1)};
    for (std::size_t i = first_; i < end_; i += 3) ring.push_back(corner(i + 2));

    std::size_t tip = 0;
    bool tangled = false;  // an outline that crosses itself may run out of ears
    for (std::size_t i = first_; i < end_; i += 3) {
      const auto ear = [&] {
        const std::size_t count = ring.size();
        return std::array{ring[(tip + count - 1) % count], ring[tip % count], ring[(tip + 1) % count]};
      };
      for (std::size_t tries = 1; !tangled && !is_ear(ear(), ring); ++tries, ++tip) tangled = tries == ring.size();
      for (std::size_t k = 0; k < 3; ++k) surface_.set_corner(i + k, ear()[k]);
      tip %= ring.size();
      ring.erase(ring.begin() + static_cast<std::ptrdiff_t>(tip));
      tip += ring.size() - 1;  // only the corners beside an ear can have become ears
    }
  }

 private:
  [[nodiscard]] Corner corner(std::size_t index) const { return surface_.corner(index); }
  [[nodiscard]] const Vec3<double>& place(const Corner& at) const { return surface_.positions[at.position]; }
  [[nodiscard]] Vec3<double> area(const Corner& a, const Corner& b, const Corner& c) const {
    return cross(place(b) - place(a), place(c) - place(a));
  }
  /// Positive where the path from a through b to c turns the way that the polygon does.
  [[nodiscard]] double turn(const Corner& a, const Corner& b, const Corner& c) const {
    return dot(area(a, b, c), normal_);
  }

  /// An outline that is bridged to a hole visits some places twice, and those do not count as inside.
  [[nodiscard]] bool is_ear(const std::array<Corner, 3>& ear, std::span<const Corner> ring) const {
    const auto inside = [&](const Corner& other) {
      return turn(ear[0], ear[1], other) >= 0 && turn(ear[1], ear[2], other) >= 0 && turn(ear[2], ear[0], other) >= 0 &&
             std::ranges::none_of(ear, [&](const Corner& own) { return place(own) == place(other); });
    };
    const double bend = turn(ear[0], ear[1], ear[2]);
    return bend == 0 || (bend > 0 && std::ranges::none_of(ring, inside));
  }

  Surface& surface_;
  std::size_t first_, end_;  ///< Of its corners in the surface.
  Vec3<double> normal_{};
};

}  // namespace

void cut_concave_polygons(Surface& surface, const std::filesystem::path& file) {
  const Location where{file};
  tbb::parallel_for_each(surface.fans, [&](const Fan& fan) {
    Polygon polygon{surface, fan};
    if (polygon.fan_covers_it()) return;
    require_at_most(fan.count + 2, limits::kConcaveCorners, "corners in one concave face", where);
    polygon.cut_ears();
  });
}

}  // namespace sfumato
