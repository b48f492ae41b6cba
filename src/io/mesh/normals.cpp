// Normals for faces that have none. Round a vertex, faces that meet along a gentle edge share one.
#include <tbb/parallel_for.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "io/mesh/surface.hpp"

namespace sfumato {
namespace {

/// Faces that meet at more than 40 degrees have a crease between them.
constexpr double kCreaseCosine = 0.766;

/// Corners are numbered three to a triangle.
Corner& corner_at(Surface& surface, std::uint32_t corner) { return surface.triangles[corner / 3].corners[corner % 3]; }

/// What has no direction gets any.
Vec3<float> unit(const Vec3<double>& vector) {
  const double size = length(vector);
  return size > 0 ? cast<float>(vector / size) : Vec3<float>{0, 1, 0};
}

/// The corners that await a smooth normal, grouped by the place where they are.
class Meetings {
 public:
  Meetings(const Surface& surface, std::span<const std::uint32_t> places) : starts_(places.size() + 2) {
    const auto for_each_waiting = [&](const auto& visit) {
      for (std::uint32_t i = 0; i < 3 * surface.triangles.size(); ++i) {
        const auto& [corners, style] = surface.triangles[i / 3];
        if (corners[i % 3].normal == kAbsent && style.smoothing != FaceStyle::kFlat)
          visit(i, places[corners[i % 3].position]);
      }
    };
    for_each_waiting([&](std::uint32_t, std::uint32_t place) { ++starts_[place + 2]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    corners_.resize(starts_.back());
    for_each_waiting([&](std::uint32_t corner, std::uint32_t place) { corners_[starts_[place + 1]++] = corner; });
  }

  /// Those at the places from `first` up to `last`.
  [[nodiscard]] std::span<const std::uint32_t> between(std::size_t first, std::size_t last) const {
    return std::span{corners_}.subspan(starts_[first], starts_[last] - starts_[first]);
  }

 private:
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> corners_;
};

/// Blends the normals of the faces round one place after another.
class Smoother {
 public:
  Smoother(Surface& surface, std::span<const std::uint32_t> places) : surface_(surface), places_(places) {}

  /// Adds to `normals`, and points the corners at what it adds.
  void smooth(std::span<const std::uint32_t> corners, std::vector<Vec3<float>>& normals) {
    wedges_.clear();
    spokes_.clear();
    for (const std::uint32_t corner : corners) add_wedge(corner);
    join_across_gentle_edges();

    for (std::uint32_t i = 0; i < wedges_.size(); ++i) {
      wedges_[leader_of(i)].sum += wedges_[i].normal * wedges_[i].weight;
    }
    for (std::uint32_t i = 0; i < wedges_.size(); ++i) {
      const std::uint32_t leader = leader_of(i);
      corner_at(surface_, corners[i]).normal =
          leader == i ? normals.size() : corner_at(surface_, corners[leader]).normal;
      if (leader == i) normals.push_back(unit(wedges_[i].sum));
    }
  }

 private:
  /// The part of a triangle at one of its corners.
  struct Wedge {
    Vec3<double> normal;
    double weight;  ///< Area times angle: large faces stay flat beside bevels, however they are cut into triangles.
    std::uint32_t smoothing;
    std::uint32_t leader;  ///< A wedge that it is joined to, no later than itself.
    Vec3<double> sum{};
  };
  /// An edge out of the place: where it ends, and a wedge that has it.
  using Spoke = std::pair<std::uint32_t, std::uint32_t>;

  void add_wedge(std::uint32_t corner) {
    const Triangle& triangle = surface_.triangles[corner / 3];
    const auto place = [&](std::uint32_t step) { return places_[triangle.corners[(corner + step) % 3].position]; };
    const auto edge = [&](std::uint32_t step) {
      return surface_.positions[place(step)] - surface_.positions[place(0)];
    };
    const Vec3<double> across = cross(edge(1), edge(2));
    const double area = length(across);
    const auto index = static_cast<std::uint32_t>(wedges_.size());
    wedges_.push_back({area > 0 ? across / area : across, area * atan2(area, dot(edge(1), edge(2))),
                       triangle.style.smoothing, index});
    spokes_.emplace_back(place(1), index);
    spokes_.emplace_back(place(2), index);
  }

  /// An edge has two faces, or four where each is doubled to be seen from behind.
  void join_across_gentle_edges() {
    std::ranges::sort(spokes_);
    for (std::size_t i = 0; i < spokes_.size(); ++i) {
      for (std::size_t j = i + 1; j < min(i + 4, spokes_.size()) && spokes_[j].first == spokes_[i].first; ++j) {
        const Wedge& a = wedges_[spokes_[i].second];
        const Wedge& b = wedges_[spokes_[j].second];
        if (a.smoothing != b.smoothing || dot(a.normal, b.normal) < kCreaseCosine) continue;
        const auto [earlier, later] = std::minmax({leader_of(a.leader), leader_of(b.leader)});
        wedges_[later].leader = earlier;
      }
    }
  }

  std::uint32_t leader_of(std::uint32_t wedge) {
    while (wedges_[wedge].leader != wedge) wedge = wedges_[wedge].leader = wedges_[wedges_[wedge].leader].leader;
    return wedge;
  }

  Surface& surface_;
  std::span<const std::uint32_t> places_;
  std::vector<Wedge> wedges_;
  std::vector<Spoke> spokes_;
};

void add_smooth_normals(Surface& surface) {
  const std::vector<std::uint32_t> places = first_equal_positions(surface.positions);
  const Meetings meetings{surface, places};

  constexpr std::size_t kBlock = 4096;  // places
  const auto start_of = [&](std::size_t block) { return min(block * kBlock, places.size()); };
  std::vector<std::vector<Vec3<float>>> blocks(places.size() / kBlock + 1);
  tbb::parallel_for(std::size_t{0}, blocks.size(), [&](std::size_t block) {
    Smoother smoother{surface, places};
    for (std::size_t place = start_of(block); place < start_of(block + 1); ++place) {
      smoother.smooth(meetings.between(place, place + 1), blocks[block]);
    }
  });
  for (std::size_t block = 0; block < blocks.size(); ++block) {
    for (const std::uint32_t corner : meetings.between(start_of(block), start_of(block + 1))) {
      corner_at(surface, corner).normal += surface.normals.size();
    }
    surface.normals.insert(surface.normals.end(), blocks[block].begin(), blocks[block].end());
  }
}

bool lacks_normals(const Triangle& triangle) {
  return std::ranges::any_of(triangle.corners, [](const Corner& corner) { return corner.normal == kAbsent; });
}

/// Exporters write zeros or NaN for normals that they do not have.
void drop_unusable_normals(Surface& surface) {
  if (surface.normals.empty()) return;
  for (Vec3<float>& normal : surface.normals) normal = normalize(normal);
  for (Triangle& triangle : surface.triangles) {
    for (Corner& corner : triangle.corners) {
      const bool usable = corner.normal != kAbsent && length(surface.normals[corner.normal]) > 0.5f;
      if (!usable) corner.normal = kAbsent;
    }
  }
}

void add_flat_normals(Surface& surface) {
  for (Triangle& triangle : surface.triangles) {
    if (!lacks_normals(triangle)) continue;
    const auto point = [&](std::size_t i) { return surface.positions[triangle.corners[i].position]; };
    for (Corner& corner : triangle.corners) corner.normal = surface.normals.size();
    surface.normals.push_back(unit(cross(point(1) - point(0), point(2) - point(0))));
  }
}

}  // namespace

std::vector<std::uint32_t> first_equal_positions(std::span<const Vec3<double>> positions) {
  std::vector<std::uint32_t> firsts(positions.size());
  std::vector<std::uint32_t> table(std::bit_ceil(2 * positions.size() + 1), kAbsent);
  for (std::uint32_t i = 0; i < positions.size(); ++i) {
    const auto bits = [&](std::uint32_t index) {
      return std::bit_cast<std::array<std::uint64_t, 3>>(positions[index] + Vec3<double>{});  // -0 becomes 0
    };
    std::uint64_t hash = 0;
    for (const std::uint64_t part : bits(i)) hash = std::rotl((hash ^ part ^ part >> 32) * 0x9e3779b97f4a7c15U, 32);
    const auto slot = [&]() -> std::uint32_t& { return table[hash & (table.size() - 1)]; };
    while (slot() != kAbsent && bits(slot()) != bits(i)) ++hash;
    if (slot() == kAbsent) slot() = i;
    firsts[i] = slot();
  }
  return firsts;
}

void complete_normals(Surface& surface) {
  drop_unusable_normals(surface);
  const auto wants_smoothing = [](const Triangle& t) {
    return t.style.smoothing != FaceStyle::kFlat && lacks_normals(t);
  };
  if (std::ranges::any_of(surface.triangles, wants_smoothing)) add_smooth_normals(surface);
  if (!surface.normals.empty()) add_flat_normals(surface);
}

}  // namespace sfumato
