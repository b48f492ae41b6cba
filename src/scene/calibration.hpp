// Cameras in OpenCV's terms, going in and coming out.
#pragma once

#include "scene/posed_scene.hpp"
#include "sfumato/passes.hpp"

namespace sfumato {

/// Turns `rvec` and `tvec` into the camera's placement.
void place_by_extrinsics(Camera& camera);

/// Sets the view's width, its shift and the pixels' shape.
void apply_intrinsics(const Double4& intrinsics, const Size& size, PosedCamera& camera);

/// Whether some ray reaches each corner of the picture through the lens's distortion.
bool fills_picture(const PosedCamera& camera, const Size& size);

/// A frame's camera in OpenCV's terms. `scene` is resolved, and `camera` is its posed camera for `frame`.
Calibration calibrate(const Scene& scene, int frame, const PosedCamera& camera);

}  // namespace sfumato
