// From the film's sums to a picture.
#pragma once

#include <tbb/parallel_for.h>

#include "film/film.hpp"
#include "sfumato/image.hpp"

namespace sfumato {

/// The mean radiance and alpha of a pixel's samples.
inline Float4 resolved(const Film& film, std::size_t pixel) {
  const PixelAccumulator& sums = film.pixels[pixel];
  const Float4 caught = film.catches.empty() ? Float4{} : film.catches[pixel].seen(film.catches[pixel].lit_fraction());
  const float count = to_float(max(sums.count, 1));
  Float4 mean;
  for (int i = 0; i < 4; ++i) mean[i] = (sums.sum[i] + caught[i]) / count;
  return mean;
}

inline DenoisingFeatures resolved_features(const Film& film, std::size_t pixel) {
  const float count = to_float(max(film.pixels[pixel].count, 1));
  return {min(film.features[pixel].albedo / count, splat(1.f)), film.features[pixel].normal / count};
}

inline Image resolve(const Film& film) {
  Image image{film.size, std::vector<Float4>(film.pixels.size())};
  tbb::parallel_for(std::size_t{0}, image.pixels.size(),
                    [&](auto pixel) { image.pixels[pixel] = resolved(film, pixel); });
  return image;
}

}  // namespace sfumato
