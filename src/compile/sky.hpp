#pragma once

#include <vector>

#include "optics/sky_map.hpp"
#include "optics/sky_table.hpp"
#include "sfumato/scene.hpp"

namespace sfumato {

/// The environment before it is turned, ready to look up and to sample.
class Sky {
 public:
  /// With `leave_even_light`, the table holds only what is brighter than the mean: BSDF samples find the rest
  /// better (Karlík et al. 2019).
  Sky(const Environment& environment, bool leave_even_light);

  [[nodiscard]] SkyTable table() const { return {levels_, odds_.data(), density_.data()}; }
  [[nodiscard]] bool has_map() const { return !texels_.empty(); }
  [[nodiscard]] SkyMap map() const { return {texels_.data(), width_, height_}; }

  Rgb<float> scale;         ///< The radiance, or what the map is multiplied by.
  float sampled_light = 0;  ///< Luminance in the table, over all directions [sr]. If 0, there is no table.

 private:
  void pack(const std::shared_ptr<const Bitmap>& bitmap);
  void tabulate(int levels, bool leave_even_light);

  std::uint32_t width_ = 0, height_ = 0;
  std::vector<SkyMap::Texel<float>> texels_;
  int levels_ = 0;
  std::vector<Vec4<float>> odds_;
  std::vector<float> density_;
};

}  // namespace sfumato
