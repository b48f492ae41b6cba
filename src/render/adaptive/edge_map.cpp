#include "render/adaptive/edge_map.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include "color/srgb.hpp"
#include "color/tone_map.hpp"
#include "sfumato/error.hpp"

namespace sfumato {

std::vector<bool> find_edges(const Image& image, const Display& display, float threshold) {
  const std::size_t pixels = image.pixels.size();
  const auto width = static_cast<std::size_t>(image.size.width);
  std::vector<Rgb<float>> shown(pixels);
  tbb::parallel_for(std::size_t{0}, pixels,
                    [&](std::size_t i) { shown[i] = displayed(rgb_of(image.pixels[i]), display); });

  std::vector<bool> edges(pixels);
  const auto compare = [&](std::size_t a, std::size_t b) {
    const float step = max(max_part(abs(shown[a] - shown[b])), abs(image.pixels[a][3] - image.pixels[b][3]));
    if (step > threshold) edges[a] = edges[b] = true;
  };
  for (std::size_t pixel = 0; pixel < pixels; ++pixel) {
    if ((pixel + 1) % width != 0) compare(pixel, pixel + 1);
    if (pixel + width < pixels) compare(pixel, pixel + width);
  }
  return edges;
}

std::vector<bool> read_mask(const std::filesystem::path& file, const Size& size) {
  const Image mask = to_image(read_bitmap(file));
  if (mask.size != size) {
    throw Error{{{file},
                 fmt::format("the mask is {}x{}, and the picture {}x{}", mask.size.width, mask.size.height, size.width,
                             size.height),
                 fmt::format("scale the mask, or render with --size {}x{}", mask.size.width, mask.size.height)}};
  }
  std::vector<bool> edges;
  edges.reserve(mask.pixels.size());
  for (const Float4& pixel : mask.pixels) edges.push_back(encode_srgb(luminance(rgb_of(pixel))) > 0.5f);
  return edges;
}

}  // namespace sfumato
