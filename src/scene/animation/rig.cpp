#include "scene/animation/rig.hpp"

#include <algorithm>
#include <ranges>

#include "util/stop.hpp"

namespace sfumato {
namespace {

constexpr std::array kTransformProperties{Animated::kTranslation, Animated::kRotation, Animated::kScale};

// Walking to the root for each node and time would cost the square of a chain's length. So in a chain that is deeper
// than any skeleton, all nodes are sampled at the same times, and the transforms at every few levels are cached.
constexpr int kDeepChain = 64;
constexpr int kLevelsPerCached = 8;
constexpr int kPiecesOfDeepPath = 32;  // stand in for the keys of all the ancestors

std::size_t parts_of_key(const Channel& channel) { return channel.interpolation == Interpolation::kCubic ? 3 : 1; }

/// Compares in the keys' own precision: a key meant for frame 1 of 24 must not fall just after it.
std::vector<float>::const_iterator first_key_after(const Channel& channel, double time) {
  return std::ranges::upper_bound(channel.times, static_cast<float>(time));
}

}  // namespace

void evaluate(const Channel& channel, double time, std::span<double> value) {
  const std::size_t width = value.size();
  const std::size_t parts = parts_of_key(channel);
  const std::size_t next = first_key_after(channel, time) - channel.times.begin();
  const auto value_of = [&](std::size_t key) { return channel.values.data() + (key * parts + parts / 2) * width; };

  const float* from = value_of(next == 0 ? 0 : next - 1);
  if (next == 0 || next == channel.times.size() || channel.interpolation == Interpolation::kStep) {
    std::copy_n(from, width, value.begin());
    return;
  }
  const float* to = value_of(next);
  const double duration = double{channel.times[next]} - channel.times[next - 1];
  const double s = saturate((time - channel.times[next - 1]) / duration);

  if (channel.interpolation == Interpolation::kCubic) {
    const float* leaving = from + width;
    const float* arriving = to - width;
    for (std::size_t i = 0; i < width; ++i) {  // Hermite's form, arranged to be exact between equal keys
      const double bend = s * (1 - s) * duration * ((1 - s) * leaving[i] - s * arriving[i]);
      value[i] = mix<double>(from[i], to[i], s * s * (3 - 2 * s)) + bend;
    }
  } else if (channel.property == Animated::kRotation) {
    const Double4 turn = slerp({from[0], from[1], from[2], from[3]}, {to[0], to[1], to[2], to[3]}, s);
    std::copy_n(turn.begin(), width, value.begin());
  } else {
    for (std::size_t i = 0; i < width; ++i) value[i] = mix<double>(from[i], to[i], s);
  }
}

Rig::Rig(const Model& model, const Clip* clip, const TimeInterval& interval)
    : model_(model), interval_(interval), depths_(model.nodes.size()), at_open_(model.nodes.size()) {
  if (clip != nullptr) {
    for (const Channel& channel : clip->channels) {
      channels_[channel.node][static_cast<std::size_t>(channel.property)] = &channel;
      if (channel.property != Animated::kMorphWeights && interval.length() > 0) depths_[channel.node] = 1;
    }
  }
  for (int node = 0; node < std::ssize(model.nodes); ++node) {
    at_open_[node] = local(node, interval.open);
    if (const auto parent = model.nodes[node].parent) {
      at_open_[node] = at_open_[*parent] * at_open_[node];
      if (moves(*parent)) depths_[node] = depths_[*parent] + 1;
    }
  }
}

Transform Rig::transform(int node, double time) const {
  check_stop_in_loop();
  const auto is_cached = [&](int link) { return depths_[link] >= kDeepChain && depths_[link] % kLevelsPerCached == 0; };
  const auto is_known = [&](int link) { return !moves(link) || (is_cached(link) && cache_.contains({link, time})); };
  std::vector<int> chain;
  std::optional<int> above = node;
  for (; above && !is_known(*above); above = model_.nodes[*above].parent) chain.push_back(*above);
  // From the top down, as in the constructor, so that a pause gives the very same bits.
  Transform map = Transform::identity();
  if (above) map = moves(*above) ? cache_.at({*above, time}) : at_open_[*above];
  for (const int link : std::views::reverse(chain)) {
    map = map * local(link, time);
    if (is_cached(link)) cache_.emplace(std::pair{link, time}, map);
  }
  return map;
}

MotionPath Rig::path(int node) const {
  MotionPath path{[this, node](double time) { return transform(node, time); }};
  if (depths_[node] > kDeepChain) {
    path.uses_dyadic_steps = true;
    for (int i = 1; i < kPiecesOfDeepPath; ++i) path.keys.push_back(time_of_step(interval_, i, kPiecesOfDeepPath + 1));
    return path;
  }
  for (std::optional<int> link = node; link && moves(*link); link = model_.nodes[*link].parent) {
    for (const Animated property : kTransformProperties) add_keys(*link, property, path.keys);
  }
  return path;
}

std::vector<double> Rig::morph_weights(int node, double time) const {
  check_stop_in_loop();
  const Channel* weights = channel(node, Animated::kMorphWeights);
  if (weights == nullptr) return {model_.nodes[node].morph_weights.begin(), model_.nodes[node].morph_weights.end()};
  std::vector<double> value(weights->values.size() / (weights->times.size() * parts_of_key(*weights)));
  evaluate(*weights, time, value);
  return value;
}

std::vector<double> Rig::morph_keys(int node) const {
  std::vector<double> keys;
  add_keys(node, Animated::kMorphWeights, keys);
  return keys;
}

const Channel* Rig::channel(int node, Animated property) const {
  const auto found = channels_.find(node);
  return found == channels_.end() ? nullptr : found->second[static_cast<std::size_t>(property)];
}

Transform Rig::local(int node, double time) const {
  check_stop_in_loop();
  if (const auto& matrix = model_.nodes[node].matrix) return to_affine(*matrix);
  Trs trs = model_.nodes[node].transform;
  if (const Channel* keys = channel(node, Animated::kTranslation)) evaluate(*keys, time, trs.translation);
  if (const Channel* keys = channel(node, Animated::kRotation)) evaluate(*keys, time, trs.rotation);
  if (const Channel* keys = channel(node, Animated::kScale)) evaluate(*keys, time, trs.scale);
  return to_affine(trs);
}

void Rig::add_keys(int node, Animated property, std::vector<double>& keys) const {
  if (const Channel* found = channel(node, property)) {
    keys.insert(keys.end(), first_key_after(*found, interval_.open), first_key_after(*found, interval_.close));
  }
}

}  // namespace sfumato
