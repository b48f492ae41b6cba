// Normals for faces that have none. Round a vertex, faces that meet along a gentle edge share one.
#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <numbers>
#include <numeric>

#include "geometry/polygon_mesh.hpp"
#include "geometry/welder.hpp"
#include "util/stop.hpp"

namespace sfumato {
namespace {

/// Faces that meet at more than 40 degrees have a crease between them.
constexpr double kCreaseCosine = 0.766;
/// Faces that are all within 20 degrees of one of them have no crease among them.
constexpr double kHalfCreaseCosine = 0.94;

/// As atan2, for a `sine` that is not negative, to 1e-5 and several times as fast (Abramowitz and Stegun, 4.4.47).
double angle_of(double sine, double cosine) {
  const double ratio = (cosine < 0 ? cosine + sine : cosine - sine) / (abs(cosine) + sine);
  const double r2 = ratio * ratio;
  const double arctangent =
      ratio * (0.999866 + r2 * (-0.3302995 + r2 * (0.180141 + r2 * (-0.085133 + r2 * 0.0208351))));
  return max((cosine < 0 ? 0.75 : 0.25) * std::numbers::pi - arctangent, 1e-5);
}

/// Normalises a vector. One of no length gets an arbitrary direction.
Vec3<float> unit(const Vec3<double>& vector) {
  const double size = length(vector);
  return size > 0 ? cast<float>(vector / size) : Vec3<float>{0, 1, 0};
}

/// For each position, the index of the first that equals it.
std::vector<std::uint32_t> first_equal_positions(const std::vector<Vec3<double>>& positions) {
  constexpr std::uint32_t kAhead = 16;
  Welder welder{positions, positions.size()};
  std::vector<std::uint32_t> firsts(positions.size());
  for (std::uint32_t i = 0; i < positions.size(); ++i) {
    if (i + kAhead < positions.size()) welder.prefetch(i + kAhead);
    firsts[i] = welder.first_equal(i);
  }
  return firsts;
}

/// The corners that need a smooth normal, grouped by position.
class CornerGroups {
 public:
  CornerGroups(const PolygonMesh& polygons, std::span<const std::uint32_t> places) : starts_(places.size() + 2) {
    const auto for_each_waiting = [&](const auto& visit) {
      for (std::uint32_t i = 0; i < polygons.corner_positions.size(); ++i) {
        check_stop_in_loop();
        if (polygons.corner_normals[i] == kAbsent && polygons.styles[i / 3].smoothing != FaceStyle::kFlat) {
          visit(i, places[polygons.corner_positions[i]]);
        }
      }
    };
    for_each_waiting([&](std::uint32_t, std::uint32_t place) { ++starts_[place + 2]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    corners_.resize(starts_.back());
    for_each_waiting([&](std::uint32_t corner, std::uint32_t place) { corners_[starts_[place + 1]++] = corner; });
  }

  /// The corners at the positions from `first` up to `last`.
  [[nodiscard]] std::span<const std::uint32_t> between(std::size_t first, std::size_t last) const {
    return std::span{corners_}.subspan(starts_[first], starts_[last] - starts_[first]);
  }

 private:
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> corners_;
};

/// Averages the normals of the faces round each position in turn.
class Smoother {
 public:
  Smoother(PolygonMesh& polygons, std::span<const std::uint32_t> places) : polygons_(polygons), places_(places) {}

  /// Adds to `normals`, and points the corners at what it adds.
  void smooth(std::span<const std::uint32_t> corners, std::vector<Vec3<float>>& normals) {
    wedges_.clear();
    for (const std::uint32_t corner : corners) add_wedge(corner);
    if (std::ranges::all_of(wedges_, [&](const Wedge& w) { return blend(w, wedges_[0], kHalfCreaseCosine); })) {
      for (Wedge& wedge : wedges_) wedge.leader = 0;
    } else {
      join_across_gentle_edges(corners);
    }

    for (std::uint32_t i = 0; i < wedges_.size(); ++i) {
      wedges_[leader_of(i)].sum += wedges_[i].normal * wedges_[i].weight;
    }
    for (std::uint32_t i = 0; i < wedges_.size(); ++i) {
      const std::uint32_t leader = leader_of(i);
      polygons_.corner_normals[corners[i]] = leader == i ? normals.size() : polygons_.corner_normals[corners[leader]];
      if (leader == i) normals.push_back(unit(wedges_[i].sum));
    }
  }

 private:
  /// The part of a triangle at one of its corners.
  struct Wedge {
    Vec3<double> normal;
    double weight;  ///< Area times angle: large faces stay flat beside bevels, however they are cut into triangles.
    std::uint32_t smoothing;
    std::uint32_t leader;  ///< Its parent in a union-find forest of smoothly joined wedges; never a later one.
    Vec3<double> sum{};
  };
  /// An edge that leaves the position: where it ends, and a wedge that has it.
  using Spoke = std::pair<std::uint32_t, std::uint32_t>;

  static bool blend(const Wedge& a, const Wedge& b, double least_cosine) {
    return a.smoothing == b.smoothing && dot(a.normal, b.normal) >= least_cosine;
  }

  /// The corner that is `steps` further round the same triangle.
  static std::uint32_t further(std::uint32_t corner, std::uint32_t steps) {
    return corner - corner % 3 + (corner + steps) % 3;
  }

  void add_wedge(std::uint32_t corner) {
    const Vec3<double> out = polygons_.place_of(further(corner, 1)) - polygons_.place_of(corner);
    const Vec3<double> back = polygons_.place_of(further(corner, 2)) - polygons_.place_of(corner);
    const Vec3<double> across = cross(out, back);
    const double area = length(across);
    const auto index = static_cast<std::uint32_t>(wedges_.size());
    wedges_.push_back({area > 0 ? across * (1 / area) : across, area > 0 ? area * angle_of(area, dot(out, back)) : 0,
                       polygons_.styles[corner / 3].smoothing, index});
  }

  /// Joins wedges across smooth edges. An edge has two faces, or four where each is doubled to be seen from behind.
  void join_across_gentle_edges(std::span<const std::uint32_t> corners) {
    spokes_.clear();
    for (std::uint32_t wedge = 0; wedge < corners.size(); ++wedge) {
      for (const std::uint32_t steps : {1, 2}) {
        spokes_.emplace_back(places_[polygons_.corner_positions[further(corners[wedge], steps)]], wedge);
      }
    }
    std::ranges::sort(spokes_);
    for (std::size_t i = 0; i < spokes_.size(); ++i) {
      for (std::size_t j = i + 1; j < min(i + 4, spokes_.size()) && spokes_[j].first == spokes_[i].first; ++j) {
        const Wedge& a = wedges_[spokes_[i].second];
        const Wedge& b = wedges_[spokes_[j].second];
        if (!blend(a, b, kCreaseCosine)) continue;
        const auto [earlier, later] = std::minmax({leader_of(a.leader), leader_of(b.leader)});
        wedges_[later].leader = earlier;
      }
    }
  }

  std::uint32_t leader_of(std::uint32_t wedge) {
    while (wedges_[wedge].leader != wedge) wedge = wedges_[wedge].leader = wedges_[wedges_[wedge].leader].leader;
    return wedge;
  }

  PolygonMesh& polygons_;
  std::span<const std::uint32_t> places_;
  std::vector<Wedge> wedges_;
  std::vector<Spoke> spokes_;
};

void add_smooth_normals(PolygonMesh& polygons) {
  std::vector<std::uint32_t> places;
  tbb::parallel_invoke([&] { places = first_equal_positions(polygons.positions); },
                       [&] { polygons.corner_normals.resize(polygons.corner_positions.size(), kAbsent); });
  const CornerGroups groups{polygons, places};

  constexpr std::size_t kBlock = 4096;  // positions for each task
  const auto start_of = [&](std::size_t block) { return min(block * kBlock, places.size()); };
  std::vector<std::vector<Vec3<float>>> blocks(places.size() / kBlock + 1);
  tbb::parallel_for(std::size_t{0}, blocks.size(), [&](std::size_t block) {
    Smoother smoother{polygons, places};
    for (std::size_t place = start_of(block); place < start_of(block + 1); ++place) {
      check_stop_in_loop();
      smoother.smooth(groups.between(place, place + 1), blocks[block]);
    }
  });

  std::vector<std::size_t> offsets{polygons.normals.size()};
  for (const auto& block : blocks) offsets.push_back(offsets.back() + block.size());
  polygons.normals.resize(offsets.back());
  tbb::parallel_for(std::size_t{0}, blocks.size(), [&](std::size_t block) {
    std::ranges::copy(blocks[block], polygons.normals.data() + offsets[block]);
    for (const std::uint32_t corner : groups.between(start_of(block), start_of(block + 1))) {
      polygons.corner_normals[corner] += offsets[block];
    }
  });
}

bool lacks_normals(const PolygonMesh& polygons, std::size_t triangle) {
  return polygons.corner_normals.empty() ||
         std::ranges::count(std::span{polygons.corner_normals}.subspan(3 * triangle, 3), kAbsent) > 0;
}

/// Discards the zeros and NaNs that exporters write for normals that they do not have.
void drop_unusable_normals(PolygonMesh& polygons) {
  for (Vec3<float>& normal : polygons.normals) normal = normalize(normal);
  const auto is_usable = [](const Vec3<float>& normal) { return dot(normal, normal) > 0.25f; };
  if (std::ranges::all_of(polygons.normals, is_usable)) return;
  for (std::uint32_t& index : polygons.corner_normals) {
    if (index != kAbsent && !is_usable(polygons.normals[index])) index = kAbsent;
  }
}

void add_flat_normals(PolygonMesh& polygons) {
  for (std::size_t triangle = 0; triangle < polygons.triangle_count(); ++triangle) {
    check_stop_in_loop();
    if (!lacks_normals(polygons, triangle)) continue;
    const auto point = [&](std::size_t i) { return polygons.place_of(3 * triangle + i); };
    std::fill_n(&polygons.corner_normals[3 * triangle], 3, polygons.normals.size());
    polygons.normals.push_back(unit(cross(point(1) - point(0), point(2) - point(0))));
  }
}

bool wants_smoothing(const PolygonMesh& polygons) {
  for (std::size_t triangle = 0; triangle < polygons.triangle_count(); ++triangle) {
    if (polygons.styles[triangle].smoothing != FaceStyle::kFlat && lacks_normals(polygons, triangle)) return true;
  }
  return false;
}

}  // namespace

void complete_normals(PolygonMesh& polygons) {
  drop_unusable_normals(polygons);
  if (wants_smoothing(polygons)) add_smooth_normals(polygons);
  if (!polygons.corner_normals.empty()) add_flat_normals(polygons);
}

}  // namespace sfumato
