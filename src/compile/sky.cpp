#include "compile/sky.hpp"

#include <tbb/parallel_for.h>

#include <numeric>
#include <span>

#include "math/affine.hpp"

namespace sfumato {
namespace {

constexpr int kMostLevels = 9;
constexpr int kLevelsOfEvenSky = 4;
constexpr int kFineLevels = 4;
/// A cell with more than this share of the table's light is cut again.
constexpr float kBrightShare = 1.f / 256;

/// Calls `add(texel, weight)` for each texel that bilinear filtering spreads into one of `cells` equal cells. A sun
/// of one texel reaches into its neighbours, and must be sampled there too.
template <class Add>
void for_texels_in_cell(int cell, int cells, int texels, Add add) {
  const float width = static_cast<float>(texels) / static_cast<float>(cells);
  const float start = static_cast<float>(cell) * width - 0.5f;
  const auto tent_below = [](float x) { return x < 0 ? 0.5f * square(max(x + 1, 0)) : 1 - 0.5f * square(max(1 - x, 0)); };
  for (int texel = static_cast<int>(floor(start)); static_cast<float>(texel - 1) < start + width; ++texel) {
    add(texel, (tent_below(start + width - texel) - tent_below(start - texel)) / width);
  }
}

/// The mean luminance of each cell.
std::vector<float> resample(const TextureView& map, int side) {
  const auto [width, height] = map.size;
  std::vector<float> rows(static_cast<std::size_t>(height) * side);
  tbb::parallel_for(0, height, [&, width = width](int y) {
    std::vector<float> row(width);
    for (int x = 0; x < width; ++x) {
      row[x] = luminance(rgb_of(read_texel(map, x, y)));
    }
    for (int cell = 0; cell < side; ++cell) {
      for_texels_in_cell(cell, side, width, [&](int x, float w) { rows[y * side + cell] += w * row[(x + width) % width]; });
    }
  });

  std::vector<float> cells(side * side);
  tbb::parallel_for(0, side, [&, height = height](int cell) {
    for_texels_in_cell(cell, side, height, [&](int y, float w) {
      for (int x = 0; x < side; ++x) cells[cell * side + x] += w * rows[std::clamp(y, 0, height - 1) * side + x];
    });
  });
  return cells;
}

/// The mean luminance of each part of the cell in `column` and `row`, of `side` x `side`.
std::vector<float> resample_cell(const TextureView& map, int side, int column, int row) {
  constexpr int kParts = 1 << kFineLevels;
  const int width = map.size.width, height = map.size.height;
  std::vector<float> parts(kParts * kParts);
  for (int part = 0; part < kParts * kParts; ++part) {
    for_texels_in_cell(row * kParts + part / kParts, side * kParts, height, [&](int y, float of_row) {
      for_texels_in_cell(column * kParts + part % kParts, side * kParts, width, [&](int x, float of_column) {
        const Float4 texel = read_texel(map, (x + width) % width, std::clamp(y, 0, height - 1));
        parts[part] += of_row * of_column * luminance(rgb_of(texel));
      });
    });
  }
  return parts;
}

/// Fills in the odds below `node`, which covers `size` x `size` cells from (x, y), and returns its weight.
float sum_quadtree(std::span<Vec4<float>> odds, const std::vector<float>& cells, int side, std::size_t node, int x,
                   int y, int size) {
  if (size == 1) return cells[y * side + x];
  const int half = size / 2;
  const auto child = [&](int i) {
    return sum_quadtree(odds, cells, side, 4 * node + 1 + i, x + i % 2 * half, y + i / 2 * half, half);
  };
  const std::array quarters{child(0), child(1), child(2), child(3)};
  const float left = quarters[0] + quarters[2];
  const float right = quarters[1] + quarters[3];
  const auto share = [](float part, float whole) { return whole > 0 ? part / whole : 0.5f; };
  odds[node] = {share(left, left + right), share(quarters[0], left), share(quarters[1], right), 0};
  return left + right;
}

}  // namespace

float Sky::Tables::add(const std::vector<float>& weights) {
  const int side = 1 << levels;
  const std::size_t nodes = weights.size() / 3;
  odds.resize(odds.size() + nodes);
  const float total = sum_quadtree(std::span{odds}.last(nodes), weights, side, 0, 0, 0, side);
  for (const float weight : weights) density.push_back(weight / (total + kTiny) * to_float(weights.size()));
  return total;
}

void Sky::cut_bright_cells() {
  const int side = 1 << coarse_.levels;
  fine_.add(std::vector<float>(fine_.view().cells(), 1));
  fine_of_cell_.resize(coarse_.density.size());
  std::uint32_t tables = 1;
  for (int cell = 0; map && cell < side * side; ++cell) {
    if (coarse_.density[cell] <= kBrightShare * to_float(fine_of_cell_.size())) continue;
    fine_.add(resample_cell(*map, side, cell % side, cell / side));
    fine_of_cell_[cell] = tables++;
  }
}

Sky::Sky(const Environment& environment, bool leave_even_light)
    : scale((environment.map ? splat(1.f) : to_vec(environment.color)) * environment.strength),
      coarse_{kLevelsOfEvenSky},
      fine_{kFineLevels} {
  if (environment.map) {
    map.emplace(Texture{.bitmap = environment.map, .srgb = true, .wrap = {Wrap::kRepeat, Wrap::kClamp}});
    coarse_.levels = std::clamp<int>(std::bit_width(static_cast<unsigned>(map->size.height - 1)), kLevelsOfEvenSky, kMostLevels);
  }

  const int side = 1 << coarse_.levels;
  std::vector<float> weights = map ? resample(*map, side) : std::vector<float>(side * side, 1);
  std::vector<float> solid_angles(side);
  double light = 0;
  for (int row = 0; row < side; ++row) {
    solid_angles[row] = 2 * kPi / side * (cos(kPi * row / side) - cos(kPi * (row + 1) / side));
    light += solid_angles[row] * std::accumulate(&weights[row * side], &weights[row * side] + side, 0.0);
  }

  const float even = leave_even_light ? static_cast<float>(1.001 * light / (4 * kPi)) : 0;
  for (int cell = 0; cell < side * side; ++cell) weights[cell] = max(weights[cell] - even, 0) * solid_angles[cell / side];
  sampled_light = coarse_.add(weights) * luminance(scale);
  cut_bright_cells();
}

Basis<float> basis_of(const Environment& environment) {
  const auto sine = static_cast<float>(sin(radians(environment.rotate)));
  const auto cosine = static_cast<float>(cos(radians(environment.rotate)));
  return {{cosine, 0, -sine}, {0, 1, 0}, {sine, 0, cosine}};
}

}  // namespace sfumato
