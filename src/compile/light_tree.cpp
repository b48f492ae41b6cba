#include "compile/light_tree.hpp"

#include <algorithm>
#include <span>

#include "base/stop.hpp"
#include "math/bounds.hpp"
#include "optics/ray.hpp"
#include "sfumato/types.hpp"

namespace sfumato {
namespace {

using Cluster = LightCluster<float>;

Bounds<float> bounds_of_leaves(std::span<const Cluster> leaves) {
  Bounds<float> bounds;
  for (const Cluster& leaf : leaves) bounds.add({leaf.centre - splat(leaf.radius), leaf.centre + splat(leaf.radius)});
  return bounds;
}

Cluster enclose(std::span<const Cluster> leaves) {
  Cluster whole{};
  whole.centre = bounds_of_leaves(leaves).centre();
  whole.back = 1;
  for (const Cluster& leaf : leaves) {
    whole.radius = max(whole.radius, length(leaf.centre - whole.centre) + leaf.radius);
    whole.intensity += leaf.intensity;
    whole.axis += leaf.axis * leaf.intensity;
    whole.back = min(whole.back, leaf.back);
  }
  whole.axis = normalize(whole.axis / whole.intensity);
  for (const Cluster& leaf : leaves) {
    const float apart = min(length(leaf.axis - whole.axis), length(leaf.axis - whole.axis * whole.back));
    whole.spread = max(whole.spread, apart + leaf.spread);
  }
  // Of lights that face many ways, only some face any one point.
  whole.intensity *= mix(1.f, 0.5f, saturate(whole.spread) * saturate(length(leaves.front().axis)));
  return whole;
}

/// Halves along the longest side, so that no trail is longer than 32 steps.
std::size_t cut_in_half(std::span<Cluster> leaves) {
  const Float3 size = to_array(bounds_of_leaves(leaves).size());
  const auto axis = std::ranges::max_element(size) - size.begin();
  std::ranges::nth_element(leaves, leaves.begin() + std::ssize(leaves) / 2, {},
                           [&](const Cluster& leaf) { return std::pair{to_array(leaf.centre)[axis], leaf.emitter}; });
  return leaves.size() / 2;
}

struct Place {
  std::uint32_t root, node, trail, depth;
};

void grow(LightForest& forest, std::span<Cluster> leaves, const Place& place) {
  check_stop_in_loop();
  if (leaves.size() == 1) {
    forest.clusters[place.node] = leaves.front();
    Emitter<float>& emitter = forest.emitters[leaves.front().emitter];
    emitter.flags |= emitter_flag::kInTree;
    emitter.root = place.root;
    emitter.trail = place.trail;
    return;
  }
  const auto children = static_cast<std::uint32_t>(forest.clusters.size());
  forest.clusters.resize(children + 2);
  forest.clusters[place.node] = enclose(leaves);
  forest.clusters[place.node].children = children;
  const std::size_t half = cut_in_half(leaves);
  grow(forest, leaves.first(half), {place.root, children, place.trail, place.depth + 1});
  grow(forest, leaves.subspan(half), {place.root, children + 1, place.trail | 1U << place.depth, place.depth + 1});
}

/// Regroups too many sources into a few regions, with the distant ones apart.
std::vector<LightSource> regroup(const std::vector<LightSource>& sources) {
  constexpr std::size_t kRegions = 32;
  std::vector<LightSource> groups(2);
  for (const LightSource& source : sources) {
    for (const Cluster& leaf : source) groups[length(leaf.centre) + leaf.radius > kFarAway / 2 ? 0 : 1].push_back(leaf);
  }
  while (groups.size() < kRegions) {
    LightSource& largest = *std::ranges::max_element(groups, {}, &LightSource::size);
    const std::size_t half = cut_in_half(largest);
    LightSource rest(largest.begin() + half, largest.end());
    largest.resize(half);
    groups.push_back(std::move(rest));
  }
  std::erase_if(groups, [](const LightSource& group) { return group.empty(); });
  return groups;
}

}  // namespace

LightForest plant_forest(std::vector<Emitter<float>> emitters, std::vector<LightSource> sources) {
  for (LightSource& source : sources) std::erase_if(source, [](const Cluster& leaf) { return !(leaf.intensity > 0); });
  std::erase_if(sources, [](const LightSource& source) { return source.empty(); });
  if (sources.size() > kMostRoots) sources = regroup(sources);

  const auto roots = static_cast<std::uint32_t>(sources.size());
  LightForest forest{std::move(emitters), std::vector<Cluster>(roots), roots};
  for (std::uint32_t root = 0; root < roots; ++root) grow(forest, sources[root], {root, root, 0, 0});
  return forest;
}

}  // namespace sfumato
