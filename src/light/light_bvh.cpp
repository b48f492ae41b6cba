#include "light/light_bvh.hpp"

#include <algorithm>
#include <span>

#include "math/bounds.hpp"
#include "math/ray.hpp"
#include "sfumato/types.hpp"
#include "util/stop.hpp"

namespace sfumato {
namespace {

using LightNode = LightBvhNode<float>;

Bounds<float> bounds_of_leaves(std::span<const LightNode> leaves) {
  Bounds<float> bounds;
  for (const LightNode& leaf : leaves) bounds.add({leaf.centre - splat(leaf.radius), leaf.centre + splat(leaf.radius)});
  return bounds;
}

LightNode enclose(std::span<const LightNode> leaves) {
  LightNode whole{};
  whole.centre = bounds_of_leaves(leaves).centre();
  whole.back = 1;
  for (const LightNode& leaf : leaves) {
    whole.radius = max(whole.radius, length(leaf.centre - whole.centre) + leaf.radius);
    whole.intensity += leaf.intensity;
    whole.axis += leaf.axis * leaf.intensity;
    whole.back = min(whole.back, leaf.back);
  }
  whole.axis = normalize(whole.axis / whole.intensity);
  for (const LightNode& leaf : leaves) {
    const float apart = min(length(leaf.axis - whole.axis), length(leaf.axis - whole.axis * whole.back));
    whole.spread = max(whole.spread, apart + leaf.spread);
  }
  // Of lights that face many ways, only some face any one point.
  whole.intensity *= mix(1.f, 0.5f, saturate(whole.spread) * saturate(length(leaves.front().axis)));
  return whole;
}

/// Splits at the median of the longest axis, so that no bit trail is longer than 32 steps.
std::size_t cut_in_half(std::span<LightNode> leaves) {
  const Float3 size = to_array(bounds_of_leaves(leaves).size());
  const auto axis = std::ranges::max_element(size) - size.begin();
  std::ranges::nth_element(leaves, leaves.begin() + std::ssize(leaves) / 2, {},
                           [&](const LightNode& leaf) { return std::pair{to_array(leaf.centre)[axis], leaf.emitter}; });
  return leaves.size() / 2;
}

struct Place {
  std::uint32_t root, node, bit_trail, depth;
};

void build_subtree(LightBvh& bvh, std::span<LightNode> leaves, const Place& place) {
  check_stop_in_loop();
  if (leaves.size() == 1) {
    bvh.nodes[place.node] = leaves.front();
    Emitter<float>& emitter = bvh.emitters[leaves.front().emitter];
    emitter.flags |= emitter_flag::kInBvh;
    emitter.root = place.root;
    emitter.bit_trail = place.bit_trail;
    return;
  }
  const auto children = static_cast<std::uint32_t>(bvh.nodes.size());
  bvh.nodes.resize(children + 2);
  bvh.nodes[place.node] = enclose(leaves);
  bvh.nodes[place.node].children = children;
  const std::size_t half = cut_in_half(leaves);
  build_subtree(bvh, leaves.first(half), {place.root, children, place.bit_trail, place.depth + 1});
  build_subtree(bvh, leaves.subspan(half),
                {place.root, children + 1, place.bit_trail | 1U << place.depth, place.depth + 1});
}

/// Regroups too many sources into a few groups, with the distant ones apart.
std::vector<LightSource> regroup(const std::vector<LightSource>& sources) {
  constexpr std::size_t kGroups = 32;
  std::vector<LightSource> groups(2);
  for (const LightSource& source : sources) {
    for (const LightNode& leaf : source)
      groups[length(leaf.centre) + leaf.radius > kFarAway / 2 ? 0 : 1].push_back(leaf);
  }
  while (groups.size() < kGroups) {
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

LightBvh build_light_bvh(std::vector<Emitter<float>> emitters, std::vector<LightSource> sources) {
  for (LightSource& source : sources)
    std::erase_if(source, [](const LightNode& leaf) { return !(leaf.intensity > 0); });
  std::erase_if(sources, [](const LightSource& source) { return source.empty(); });
  if (sources.size() > kMaxRoots) sources = regroup(sources);

  const auto roots = static_cast<std::uint32_t>(sources.size());
  LightBvh bvh{std::move(emitters), std::vector<LightNode>(roots), roots};
  for (std::uint32_t root = 0; root < roots; ++root) build_subtree(bvh, sources[root], {root, root, 0, 0});
  return bvh;
}

}  // namespace sfumato
