#pragma once

#include <vector>

#include "light/environment_distribution.hpp"
#include "light/environment_map.hpp"
#include "math/basis.hpp"
#include "sfumato/scene.hpp"

namespace sfumato {

/// The environment light, as the kernels read it.
struct EnvironmentView {
  Rgb<float> scale{};    ///< The radiance, or what the map is multiplied by.
  EnvironmentMap map{};  ///< Its texels are null if there is none.
  EnvironmentDistribution distribution{};
  bool is_sampled = false;  ///< Whether next-event estimation samples it, from `distribution`.
  Basis<float> basis{};     ///< Its rotation about +Y.
};

/// The environment before it is turned, ready to look up and to sample.
class EnvironmentLight {
 public:
  /// With `mis_compensation`, the distribution holds only what is brighter than the mean: BSDF samples find the rest
  /// better (Karlík et al. 2019).
  EnvironmentLight(const Environment& environment, bool mis_compensation);

  [[nodiscard]] EnvironmentDistribution table() const { return {levels_, probabilities_.data(), density_.data()}; }
  [[nodiscard]] bool has_map() const { return !texels_.empty(); }
  [[nodiscard]] EnvironmentMap map() const { return {texels_.data(), width_, height_}; }
  [[nodiscard]] EnvironmentView view(const Basis<float>& basis) const {
    return {scale, map(), table(), sampled_light > 0, basis};
  }

  Rgb<float> scale;         ///< The radiance, or what the map is multiplied by.
  float sampled_light = 0;  ///< Luminance in the table, over all directions [sr]. If 0, there is no table.

 private:
  void pack(const std::shared_ptr<const Bitmap>& bitmap);
  void tabulate(int levels, bool mis_compensation);

  std::uint32_t width_ = 0, height_ = 0;
  std::vector<EnvironmentMap::Texel<float>> texels_;
  int levels_ = 0;
  std::vector<Vec4<float>> probabilities_;
  std::vector<float> density_;
};

}  // namespace sfumato
