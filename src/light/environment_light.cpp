#include "light/environment_light.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <numeric>

#include "texture/texture.hpp"

namespace sfumato {
namespace {

constexpr int kUsualLevels = 10;
/// A large map gets this many levels if it has a sun, which is a cell with more than kMinSunFraction of the density.
constexpr int kMaxLevels = 12;
constexpr float kMinSunFraction = 0.01f;
constexpr int kLevelsWithoutMap = 5;

/// Calls `add(texel, fraction)` for each texel that lies in one of `cells` equal cells.
template <class Add>
void for_texels_in_cell(int cell, int cells, int texels, Add add) {
  const float width = static_cast<float>(texels) / static_cast<float>(cells);
  const float start = static_cast<float>(cell) * width;
  for (int texel = static_cast<int>(start); texel < min(static_cast<int>(std::ceil(start + width)), texels); ++texel) {
    add(texel, (min(start + width, texel + 1) - max(start, texel)) / width);
  }
}

/// The mean luminance of each cell.
std::vector<float> resample(const EnvironmentMap& map, const Size& grid) {
  std::vector<float> cells(static_cast<std::size_t>(grid.width) * grid.height);
  tbb::parallel_for(0, grid.height, [&](int row) {
    for_texels_in_cell(row, grid.height, static_cast<int>(map.height), [&](int y, float down) {
      const EnvironmentMap::Texel<float>* texels = map.texels + std::size_t{map.width + 2} * (y + 1) + 1;
      for (int column = 0; column < grid.width; ++column) {
        for_texels_in_cell(column, grid.width, static_cast<int>(map.width), [&](int x, float across) {
          cells[row * grid.width + column] += down * across * luminance(EnvironmentMap::unpack(texels[x]));
        });
      }
    });
  });
  return cells;
}

/// The border wraps round at the sides, and repeats the rows at the poles.
std::vector<float> with_border(const std::vector<float>& cells, const Size& grid, float scale) {
  std::vector<float> bordered;
  bordered.reserve(static_cast<std::size_t>(grid.width + 2) * (grid.height + 2));
  for (int y = -1; y <= grid.height; ++y) {
    const float* row = &cells[std::clamp(y, 0, grid.height - 1) * grid.width];
    for (int x = -1; x <= grid.width; ++x) bordered.push_back(scale * row[x & (grid.width - 1)]);
  }
  return bordered;
}

/// Fills in the probabilities below `node`, which covers `size` x `size` cells from (x, y), and returns its weight.
float sum_quadtree(std::vector<Vec4<float>>& probability, const std::vector<float>& cells, int side, std::size_t node,
                   int x, int y, int size) {
  if (y >= side / 2) return 0;
  if (size == 1) return cells[y * side + x];
  const int half = size / 2;
  const auto child = [&](int i) {
    return sum_quadtree(probability, cells, side, 4 * node + 1 + i, x + i % 2 * half, y + i / 2 * half, half);
  };
  const std::array quarters{child(0), child(1), child(2), child(3)};
  const float left = quarters[0] + quarters[2];
  const float right = quarters[1] + quarters[3];
  const auto fraction = [](float part, float whole) { return whole > 0 ? part / whole : 0.5f; };
  probability[node] = {fraction(left, left + right), fraction(quarters[0], left), fraction(quarters[1], right), 0};
  return left + right;
}

}  // namespace

EnvironmentLight::EnvironmentLight(const Environment& environment, bool mis_compensation)
    : scale((environment.map ? splat(1.f) : to_vec(environment.color)) * environment.strength) {
  if (!environment.map) {
    tabulate(kLevelsWithoutMap, mis_compensation);
    return;
  }
  pack(environment.map);
  // Cells no smaller than texels, so that their tents cover all that filtering spreads a texel over.
  const int of_texels = max<int>(std::bit_width(min(width_ / 2, height_)), 1);
  tabulate(min(of_texels, kUsualLevels), mis_compensation);
  if (of_texels > kUsualLevels && std::ranges::max(density_) > kMinSunFraction * to_float(density_.size())) {
    tabulate(min(of_texels, kMaxLevels), mis_compensation);
  }
}

void EnvironmentLight::pack(const std::shared_ptr<const Bitmap>& bitmap) {
  const TextureView view{Texture{.bitmap = bitmap, .srgb = true}};
  const int width = view.size.width, height = view.size.height;
  width_ = width;
  height_ = height;
  texels_.resize(std::size_t{width_ + 2} * (height_ + 2));
  tbb::parallel_for(-1, height + 1, [&](int y) {
    EnvironmentMap::Texel<float>* row = &texels_[std::size_t{width_ + 2} * (y + 1) + 1];
    for (int x = 0; x < width; ++x)
      row[x] = EnvironmentMap::pack(rgb_of(read_texel(view, x, std::clamp(y, 0, height - 1))));
    row[-1] = row[width - 1];
    row[width] = row[0];
  });
}

void EnvironmentLight::tabulate(int levels, bool mis_compensation) {
  levels_ = levels;
  const Size grid{1 << levels_, 1 << (levels_ - 1)};
  std::vector<float> cells = has_map() ? resample(map(), grid) : std::vector<float>(grid.width * grid.height, 1);
  std::vector<float> solid_angles(grid.height);
  double light = 0;
  for (int row = 0; row < grid.height; ++row) {
    solid_angles[row] = 4 * kPi / grid.width * sin(kPi * (row + 0.5f) / grid.height) * sin(kPi / 2 / grid.height);
    light += solid_angles[row] * std::accumulate(&cells[row * grid.width], &cells[row * grid.width] + grid.width, 0.0);
  }

  const float even = mis_compensation ? static_cast<float>(1.001 * light / (4 * kPi)) : 0;
  for (std::size_t cell = 0; cell < cells.size(); ++cell)
    cells[cell] = max(cells[cell] - even, 0) * solid_angles[cell >> levels_];
  probabilities_.resize(grid.width * grid.width / 3);
  const float total = sum_quadtree(probabilities_, cells, grid.width, 0, 0, 0, grid.width);
  density_ = with_border(cells, grid, to_float(cells.size()) / (total + kTiny));
  sampled_light = total * luminance(scale);
}

}  // namespace sfumato
