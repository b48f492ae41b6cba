// What scouting paths find out about a scene's light, and the tables that later paths are steered by.
#pragma once

#include <vector>

#include "guiding/directional_distribution.hpp"

namespace sfumato {

template <class F>
struct GuidingCell {
  F guided_fraction;
  F diffuse_light;  ///< RMS, of what a diffuse ray of unit weight brings back.
  F deviation;      ///< The standard deviation of that: the noise that a pixel here has anyway.
  F unused{};       ///< Four words are fetched at once.
};

/// It changes only how rays are drawn, and never what they add up to. Region 0 is all that no scout has seen.
struct GuidingField {
  VoxelGrid grid;
  std::vector<std::uint16_t> cell_of_voxel;
  std::vector<GuidingCell<float>> cells;
  std::vector<directional::Table> distributions;
  /// For each region and each root of the light forest: how its light compares with the forest's guess (Vévoda et al.
  /// 2018). Empty if there is no choice of lights.
  std::vector<float> light_factors;
  std::uint32_t factors_per_cell = 0;  ///< A multiple of 4.
};

/// Where a scout landed.
template <class F>
struct PositionSample {
  Vec3<F> position, normal;
  F throughput;
};

/// A scout's shadow ray. Light is the mean of red, green and blue, for a path of unit throughput.
template <class F>
struct DirectSample {
  Uint<F> cell, root;
  F light;      ///< If nothing is in the way.
  F guess;      ///< The light forest's, at that.
  F arrived{};  ///< `light`, or 0.
};

/// A scout's diffuse ray.
template <class F>
struct RadianceSample {
  Uint<F> cell, bin, slot;
  F light;  ///< That it brought back, times the cosine's density over its own.
  F pdf;
  F lean;        ///< Its density over the cosine's.
  F throughput;  ///< As it would be without that lean.
};

struct TrainingSamples {
  std::vector<PositionSample<float>> positions;  ///< Only while there is no survey.
  std::vector<DirectSample<float>> aims;
  std::vector<RadianceSample<float>> flights;
  std::uint64_t rays = 0;
};

}  // namespace sfumato
