// The voxel grid in which path guiding looks up the spatial cell of a hit.
#pragma once

#include "math/vector.hpp"

namespace sfumato {

/// The axis, with its sign, that a normal is nearest to. Surfaces on different sides are never in one cell.
template <class F>
struct Side {
  Side() = default;
  /// The axes are favoured a little in turn, so that a wall at 45 degrees does not waver between two.
  explicit Side(const Vec3<F>& normal)
      : is_x(abs(normal.x) * 1.02f > max(abs(normal.y) * 1.01f, abs(normal.z))),
        is_y(!is_x && abs(normal.y) * 1.01f > abs(normal.z)),
        sign(copysign(F{1.f}, select(is_x, normal.x, select(is_y, normal.y, normal.z)))) {}

  /// The side's number, from 0 to 5.
  [[nodiscard]] F number() const { return select(is_x, F{0.5f}, select(is_y, F{2.5f}, 4.5f)) + 0.5f * sign; }

  /// To and from axes in which this side faces +z.
  [[nodiscard]] Vec3<F> to_local(const Vec3<F>& v) const {
    const Vec3<F> turned = select(is_x, Vec3<F>{v.y, v.z, v.x}, select(is_y, Vec3<F>{v.z, v.x, v.y}, v));
    return {turned.x, turned.y, turned.z * sign};
  }
  [[nodiscard]] Vec3<F> to_world(const Vec3<F>& local) const {
    const Vec3<F> v{local.x, local.y, local.z * sign};
    return select(is_x, Vec3<F>{v.z, v.x, v.y}, select(is_y, Vec3<F>{v.y, v.z, v.x}, v));
  }

  Mask<F> is_x, is_y;
  F sign;
};

/// All of space as a grid for each side. Its voxels are small where the paths are, and grow without end away from
/// there.
struct VoxelGrid {
  static constexpr std::uint32_t kWidth = 64;
  static constexpr std::uint32_t kVoxels = 6 * kWidth * kWidth * kWidth;

  Vec3<float> centre{};
  float median_distance = 1;  ///< Half the voxels along each axis are within this of the centre.

  template <Lanes F>
  [[nodiscard]] Uint<F> voxel(const Vec3<F>& position, const Side<F>& side) const {
    constexpr float kAcross = kWidth;
    const auto along = [&](F offset) {
      return floor(clamp(offset / (abs(offset) + median_distance), -1.f, 1.f) * (kAcross / 2 - 1) +
                   (kAcross / 2 + 0.5f));
    };
    const F x = along(position.x - centre.x);
    const F y = along(position.y - centre.y);
    const F z = along(position.z - centre.z);
    return min(to_uint(((side.number() * kAcross + z) * kAcross + y) * kAcross + x), kVoxels - 1);
  }
};

}  // namespace sfumato
