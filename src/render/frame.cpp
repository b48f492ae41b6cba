#include <algorithm>

#include "color/srgb.hpp"
#include "render/adaptive/edge_map.hpp"
#include "sfumato/names.hpp"
#include "sfumato/output.hpp"
#include "sfumato/render.hpp"

namespace sfumato {
namespace {

/// `shade(pixel)` is the grey that the screen should show, from 0 to 1.
template <class Shade>
Image draw_map(const Size& size, Shade shade) {
  Image map{size, std::vector<Float4>(static_cast<std::size_t>(size.width) * size.height)};
  for (std::size_t pixel = 0; pixel < map.pixels.size(); ++pixel) {
    const float grey = decode_srgb(shade(pixel));
    map.pixels[pixel] = {grey, grey, grey, 1};
  }
  return map;
}

}  // namespace

const Layer& Frame::operator[](Pass pass) const {
  const auto found = passes.find(pass);
  if (found == passes.end()) {
    throw Error{{{}, "the frame has no pass '" + name_of(pass) + "'", "name it in passes before rendering"}};
  }
  return found->second;
}

Image Frame::edge_map() const {
  const std::vector<bool> map = edges.empty() ? find_edges(color, display, edge_threshold) : edges;
  return draw_map(color.size, [&](std::size_t pixel) { return map[pixel] ? 1.f : 0.f; });
}

Image Frame::sample_map() const {
  const auto most = static_cast<float>(std::max(std::ranges::max(samples), 1U));
  return draw_map(color.size, [&](std::size_t pixel) { return static_cast<float>(samples[pixel]) / most; });
}

void Frame::save_edge_map(const std::filesystem::path& file) const {
  write_image(file, edge_map(), {Tonemap::kNone}, note());
}

void Frame::save_sample_map(const std::filesystem::path& file) const {
  write_image(file, sample_map(), {Tonemap::kNone}, note());
}

}  // namespace sfumato
