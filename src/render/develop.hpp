// From the film's sums to a picture.
#pragma once

#include <tbb/parallel_for.h>

#include "sfumato/image.hpp"
#include "trace/film.hpp"

namespace sfumato {

/// The mean radiance and alpha of a pixel's samples.
inline Float4 developed(const Film& film, std::size_t pixel) {
  const Tally& tally = film.tallies[pixel];
  const Float4 caught = film.catches.empty() ? Float4{} : film.catches[pixel].seen(film.catches[pixel].lit_share());
  const float count = to_float(max(tally.count, 1));
  Float4 mean;
  for (int i = 0; i < 4; ++i) mean[i] = (tally.sum[i] + caught[i]) / count;
  return mean;
}

inline Guides developed_guides(const Film& film, std::size_t pixel) {
  const float count = to_float(max(film.tallies[pixel].count, 1));
  return {min(film.guides[pixel].albedo / count, splat(1.f)), film.guides[pixel].normal / count};
}

inline Image develop(const Film& film) {
  Image image{film.size, std::vector<Float4>(film.tallies.size())};
  tbb::parallel_for(std::size_t{0}, image.pixels.size(),
                    [&](auto pixel) { image.pixels[pixel] = developed(film, pixel); });
  return image;
}

}  // namespace sfumato
