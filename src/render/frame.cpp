#include <algorithm>

#include "math/srgb.hpp"
#include "render/edge_map.hpp"
#include "sfumato/names.hpp"
#include "sfumato/render.hpp"

namespace sfumato {
namespace {

/// `shade(pixel)` is the grey that the screen should show, from 0 to 1.
template <class Shade>
void write_map(const std::filesystem::path& file, const Size& size, Shade shade) {
  Image map{size, std::vector<Float4>(static_cast<std::size_t>(size.width) * size.height)};
  for (std::size_t pixel = 0; pixel < map.pixels.size(); ++pixel) {
    const float grey = decode_srgb(shade(pixel));
    map.pixels[pixel] = {grey, grey, grey, 1};
  }
  write_image(file, map, {.tonemap = Tonemap::kNone});
}

}  // namespace

const Layer& Frame::operator[](Pass pass) const {
  const auto found = passes.find(pass);
  if (found == passes.end()) {
    throw Error{{{}, "the frame has no pass '" + name_of(pass) + "'", "name it in passes before rendering"}};
  }
  return found->second;
}

void Frame::save_edge_map(const std::filesystem::path& file) const {
  const std::vector<bool> map = edges.empty() ? find_edges(color, display, edge_threshold) : edges;
  write_map(file, color.size, [&](std::size_t pixel) { return map[pixel] ? 1.f : 0.f; });
}

void Frame::save_sample_map(const std::filesystem::path& file) const {
  const auto most = static_cast<float>(std::max(std::ranges::max(samples), 1U));
  write_map(file, color.size, [&](std::size_t pixel) { return static_cast<float>(samples[pixel]) / most; });
}

}  // namespace sfumato
