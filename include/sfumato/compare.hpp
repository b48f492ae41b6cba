#pragma once

#include "sfumato/image.hpp"

namespace sfumato {

/// How far a picture is from a reference, over red, green and blue. What is transparent counts as black.
struct Difference {
  double rms = 0;           ///< Of displayed values, which run from 0 to 1.
  double psnr = 0;          ///< Of displayed values, in decibels. Infinite if they are all equal.
  double largest = 0;       ///< The largest difference in one displayed channel.
  double relative_mse = 0;  ///< The mean of (picture - reference)² / (reference² + 0.01), of linear values.
  double mean_ratio = 1;    ///< The picture's mean linear value over the reference's; 1 if they are equal.
};

/// Clips and encodes as sRGB, so a PNG or JPEG is compared as it is stored.
inline constexpr Display kPlainDisplay{.tonemap = Tonemap::kNone};

/// Throws Error if the sizes differ.
Difference compare(const Image& picture, const Image& reference, const Display& display = kPlainDisplay);

/// Each pixel's largest displayed difference in false colour: black at 0, blue at 0.01, red at 0.04, yellow at 0.09
/// and white from 0.16 up. Write it with kPlainDisplay. Throws Error if the sizes differ.
Image difference_map(const Image& picture, const Image& reference, const Display& display = kPlainDisplay);

}  // namespace sfumato
