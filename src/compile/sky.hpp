#pragma once

#include <optional>
#include <vector>

#include "math/basis.hpp"
#include "optics/sky_table.hpp"
#include "optics/texture.hpp"
#include "sfumato/scene.hpp"

namespace sfumato {

/// The environment, ready to look up and to sample.
class Sky {
 public:
  /// With `leave_even_light`, the table holds only what is brighter than the mean: BSDF samples find the rest
  /// better (Karlík et al. 2019).
  Sky(const Environment& environment, bool leave_even_light);

  [[nodiscard]] SkyTable table() const { return {coarse_.view(), fine_.view(), fine_of_cell_.data()}; }

  Rgb<float> scale;  ///< The radiance, or what the map is multiplied by.
  std::optional<TextureView> map;
  float sampled_light = 0;  ///< Luminance in the table, over all directions [sr]. If 0, there is no table.

 private:
  struct Tables {
    int levels = 0;
    std::vector<Vec4<float>> odds{};
    std::vector<float> density{};

    /// Adds a table in proportion to the `weights` of its cells, and returns their sum.
    float add(const std::vector<float>& weights);
    [[nodiscard]] CellTables view() const { return {levels, odds.data(), density.data()}; }
  };

  void cut_bright_cells();

  Tables coarse_;
  Tables fine_;
  std::vector<std::uint32_t> fine_of_cell_;
};

/// The axes of the environment's map, in the world.
Basis<float> basis_of(const Environment& environment);

}  // namespace sfumato
