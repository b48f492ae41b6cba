#pragma once

#include <span>
#include <vector>

#include "math/bounds.hpp"
#include "math/track.hpp"
#include "scene/posed_scene.hpp"

namespace sfumato {

/// Every pose of a posed scene, in floats. They are measured from a point near the camera, which is taken off in double
/// precision, so that a scene far from its origin loses nothing.
class PoseTable {
 public:
  explicit PoseTable(const Vec3<double>& origin) : origin_(origin) {}

  /// The track of all that stands still at the origin, for which the kernels skip the transform.
  static constexpr Track<float> kIdentity{0, 0};

  /// `inner` is applied before each step of `motion`.
  Track<float> add(const Motion& motion, const Affine<double>& inner = Affine<double>::identity()) {
    const Track<float> track{static_cast<std::uint32_t>(poses_.size()), static_cast<float>(motion.size() - 1)};
    for (const Affine<double>& step : motion) poses_.push_back(cast<float>(recentred(step * inner)));
    if (motion.size() > 1 || poses_.back() != poses_.front()) return track;
    poses_.pop_back();
    return kIdentity;
  }

  [[nodiscard]] Affine<double> recentred(const Affine<double>& pose) const {
    return {pose.x, pose.y, pose.z, pose.origin - origin_};
  }
  [[nodiscard]] std::span<const Affine<float>> steps(const Track<float>& track) const {
    return {&poses_[track.first], to_uint(track.segments) + 1};
  }
  /// The box that holds `local` all along `track`.
  [[nodiscard]] Bounds<float> swept(const Track<float>& track, const Bounds<float>& local) const {
    Bounds<float> bounds;
    for (const Affine<float>& step : steps(track)) bounds.add(transformed(step, local));
    return bounds;
  }
  [[nodiscard]] const Affine<float>* data() const { return poses_.data(); }

 private:
  Vec3<double> origin_;
  std::vector<Affine<float>> poses_{Affine<float>::identity()};
};

}  // namespace sfumato
