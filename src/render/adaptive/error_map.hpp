// Estimates of the film's error, in displayed values.
#pragma once

#include <optional>
#include <vector>

#include "film/film.hpp"
#include "sfumato/image.hpp"

namespace sfumato {

/// The RMS error over the pixels that have two independent halves, if any do.
std::optional<double> estimate_noise(const Film& film, const Display& display);

/// The error map, which is in proportion to the samples that each pixel should have for the least mean squared error at
/// a given cost: its deviation over the fourth root of its cost. If the film has denoising features, it is the error
/// after denoising that counts.
///
/// Both come from the pixel's neighbours and not from itself. Samples that decided how many more were averaged with
/// them would bias the mean (Kirk and Arvo 1991).
std::vector<float> estimate_error_map(const Film& film, const Display& display);

}  // namespace sfumato
