// Polygons to triangles: a fan where that covers them, and otherwise by cutting off ears (Meisters 1975).
#include <tbb/parallel_for_each.h>

#include <algorithm>

#include "io/mesh/surface.hpp"

namespace sfumato {
namespace {

class Polygon {
 public:
  Polygon(std::span<Triangle> fan, std::span<const Vec3<double>> positions) : fan_(fan), positions_(positions) {
    for (const Triangle& triangle : fan) normal_ += area(triangle.corners[0], triangle.corners[1], triangle.corners[2]);
  }

  /// A fan that strays outside its polygon has a triangle that faces backward.
  [[nodiscard]] bool fan_covers_it() const {
    return std::ranges::all_of(fan_,
                               [&](const Triangle& t) { return turn(t.corners[0], t.corners[1], t.corners[2]) >= 0; });
  }

  void cut_ears() {
    std::vector<Corner> ring{fan_[0].corners[0], fan_[0].corners[1]};
    for (const Triangle& triangle : fan_) ring.push_back(triangle.corners[2]);

    std::size_t tip = 0;
    bool tangled = false;  // an outline that crosses itself may run out of ears
    for (Triangle& triangle : fan_) {
      const auto ear = [&] {
        const std::size_t count = ring.size();
        return std::array{ring[(tip + count - 1) % count], ring[tip % count], ring[(tip + 1) % count]};
      };
      for (std::size_t tries = 1; !tangled && !is_ear(ear(), ring); ++tries, ++tip) tangled = tries == ring.size();
      triangle.corners = ear();
      tip %= ring.size();
      ring.erase(ring.begin() + static_cast<std::ptrdiff_t>(tip));
    }
  }

 private:
  [[nodiscard]] const Vec3<double>& place(const Corner& corner) const { return positions_[corner.position]; }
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

  std::span<Triangle> fan_;
  std::span<const Vec3<double>> positions_;
  Vec3<double> normal_{};
};

}  // namespace

void Surface::add_polygon(std::span<const Corner> corners, FaceStyle style) {
  if (corners.size() > 3) fans.push_back({std::uint32_t(triangles.size()), std::uint32_t(corners.size() - 2)});
  for (std::size_t i = 2; i < corners.size(); ++i)
    triangles.push_back({{corners[0], corners[i - 1], corners[i]}, style});
}

void cut_concave_polygons(Surface& surface) {
  tbb::parallel_for_each(surface.fans, [&](const Fan& fan) {
    Polygon polygon{std::span{surface.triangles}.subspan(fan.first, fan.count), surface.positions};
    if (!polygon.fan_covers_it()) polygon.cut_ears();
  });
}

}  // namespace sfumato
