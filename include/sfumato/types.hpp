#pragma once

#include <array>

namespace sfumato {

using Float2 = std::array<float, 2>;
using Float3 = std::array<float, 3>;
using Float4 = std::array<float, 4>;
using Double2 = std::array<double, 2>;
using Double3 = std::array<double, 3>;
using Double4 = std::array<double, 4>;

/// Linear Rec. 709.
using Color = Float3;

/// An affine map: the top three rows of a 4x4 matrix that multiplies column vectors.
using Matrix = std::array<Double4, 3>;
inline constexpr Matrix kIdentity{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};

/// OpenCV's k1, k2, p1, p2, k3.
using Distortion = std::array<double, 5>;

/// In pixels.
struct Size {
  int width = 0;
  int height = 0;
  bool operator==(const Size&) const = default;
};

}  // namespace sfumato
