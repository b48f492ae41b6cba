#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "scene/studio/extent.hpp"

namespace sfumato {

/// Results that take a pass over all the vertices. Each is computed when first needed, and holds until an object
/// changes.
struct FramingCache {
  /// The cache's key for one object: all of it that the results depend on.
  struct Entry {
    std::shared_ptr<const Model> model;
    const Clip* clip = nullptr;
    std::optional<int> variant;
    std::pair<ShapeType, Double3> shape;
    bool has_material = false;
    bool is_ground = false;
    Motion places;

    bool operator==(const Entry&) const = default;
  };

  std::vector<double> times;
  std::vector<Entry> entries;
  std::optional<Bounds<double>> bounds;
  std::optional<bool> emission_lights_the_rest;
};

/// What the picture is of: the geometry without any ground that it stands on, through the shutter of a still, the
/// whole of a turntable, or the whole animation of which Settings::frames are a part.
class FramedGeometry {
 public:
  /// Refers to both arguments. The cache is cleared unless it is of the same objects.
  FramedGeometry(const Scene& scene, FramingCache& cache);

  /// When the shutter of frame 0 opens, and what is there then.
  [[nodiscard]] double start() const { return times_[0]; }
  [[nodiscard]] const PosedScene& at_start() const { return at_start_; }

  [[nodiscard]] bool has_ground() const { return has_ground_; }
  /// The last time that is covered, in seconds, if later frames are asked for and an object has a velocity.
  [[nodiscard]] std::optional<double> drifts_away_after() const;
  /// Whether it has no extent at all.
  [[nodiscard]] bool is_empty() const;
  [[nodiscard]] const Bounds<double>& bounds() const;
  /// The support function, as support_of(), over all the sampled times.
  [[nodiscard]] std::vector<double> support(std::span<const Point> directions) const;
  [[nodiscard]] FramingCache& cache() const { return cache_; }

 private:
  [[nodiscard]] PosedScene pose(double time) const;
  void for_each_later_pose(const std::function<void(const PosedScene&)>& visit) const;

  const Scene& scene_;
  std::vector<double> times_;
  bool has_ground_;
  PosedScene at_start_;
  FramingCache& cache_;
  mutable std::vector<PosedScene> later_poses_;  ///< Kept if they are small.
};

}  // namespace sfumato
