// What a frame holds beside its picture. docs/passes.md has the rules.
#pragma once

#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "sfumato/types.hpp"

namespace sfumato {

/// One pass: rows from the top, channels interleaved, no padding.
struct Layer {
  int channels = 1;
  std::variant<std::vector<float>, std::vector<std::uint32_t>> values{};  ///< Integers for `id` and `samples`.

  [[nodiscard]] const std::vector<float>& floats() const { return std::get<0>(values); }
  [[nodiscard]] const std::vector<std::uint32_t>& integers() const { return std::get<1>(values); }
};

/// From the world to OpenCV's camera, which has X to the right, Y down and Z ahead.
struct Extrinsics {
  Double3 rvec{};             ///< The rotation's axis times its angle, in radians.
  Double3 tvec{};             ///< Metres.
  Matrix matrix = kIdentity;  ///< The same, as [R | t].
};

/// A frame's camera in OpenCV's terms. The centre of the top left pixel is (0, 0).
struct Calibration {
  std::optional<Double4> intrinsics{};  ///< fx, fy, cx, cy. Empty unless the projection is perspective.
  Distortion distortion{};
  Extrinsics pose{};  ///< At the middle of the shutter, where the labels are taken.
  Extrinsics pose_at_open{};
  Extrinsics pose_at_close{};
};

}  // namespace sfumato
