#pragma once

#include <span>
#include <vector>

#include "scene/extent.hpp"

namespace sfumato {

/// What the picture is of: the geometry without any ground that it stands on, through all the scene's frames.
class Subject {
 public:
  /// Refers to `scene`.
  explicit Subject(const Scene& scene);

  /// When the first frame's shutter opens, and what is there then.
  [[nodiscard]] double start() const { return times_[0]; }
  [[nodiscard]] const Shot& at_start() const { return at_start_; }

  [[nodiscard]] bool has_ground() const { return has_ground_; }
  [[nodiscard]] const Bounds<double>& bounds() const { return bounds_; }
  /// As reach_of().
  [[nodiscard]] std::vector<double> reach(std::span<const Point> directions) const;

 private:
  [[nodiscard]] Shot pose(double time) const;

  const Scene& scene_;
  std::vector<double> times_;
  bool has_ground_;
  Shot at_start_;
  Bounds<double> bounds_;
};

}  // namespace sfumato
