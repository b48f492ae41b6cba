#include "scene/animation/placement.hpp"

#include <algorithm>

#include "util/stop.hpp"

namespace sfumato {
namespace {

std::optional<Point> keyed(const std::vector<Key>& keys, std::optional<Double3> Key::* value, double time) {
  const auto gives = [&](const Key& key) { return (key.*value).has_value(); };
  const auto later = std::ranges::upper_bound(keys, time, {}, &Key::time);
  const auto before = std::find_if(std::make_reverse_iterator(later), keys.rend(), gives);
  const auto after = std::find_if(later, keys.end(), gives);
  if (before == keys.rend() && after == keys.end()) return std::nullopt;
  if (before == keys.rend()) return to_vec(*(*after.*value));
  if (after == keys.end()) return to_vec(*(*before.*value));
  return mix(to_vec(*(*before.*value)), to_vec(*(*after.*value)), (time - before->time) / (after->time - before->time));
}

Point position_at(const Placement& placement, double time) {
  const Point start = keyed(placement.keys, &Key::position, time).value_or(to_vec(placement.position));
  return start + to_vec(placement.velocity) * time;
}

Transform orientation_at(const Placement& placement, double time) {
  if (const auto sight = line_of_sight(placement, time)) return rotation_toward(*sight, to_vec(placement.up));
  return rotation_from_angles(keyed(placement.keys, &Key::rotate, time).value_or(to_vec(placement.rotate)));
}

}  // namespace

bool moves(const Placement& placement) {
  return placement.velocity != Double3{} || placement.spin != Double3{} || !placement.keys.empty();
}

Transform place(const Placement& placement, double time) {
  check_stop_in_loop();
  const Point scale = keyed(placement.keys, &Key::scale, time).value_or(to_vec(placement.scale));
  Transform map =
      rotation_by(to_vec(placement.spin) * time) * orientation_at(placement, time) * Transform::scaling(scale);
  map.origin = position_at(placement, time);
  return map;
}

std::optional<Point> line_of_sight(const Placement& placement, double time) {
  if (const auto target = keyed(placement.keys, &Key::look_at, time)) return *target - position_at(placement, time);
  if (placement.look_at) return to_vec(*placement.look_at) - position_at(placement, 0);
  return std::nullopt;
}

MotionPath path_of(const Placement& placement, const TimeInterval& interval) {
  if (!moves(placement)) return {[still = place(placement, 0)](double) { return still; }};
  MotionPath path{[&placement](double time) { return place(placement, time); }};
  for (const Key& key : placement.keys) {
    if (interval.surrounds(key.time)) path.keys.push_back(key.time);
  }
  return path;
}

MotionPath orbit_of(const Scene& scene) {
  return {[&scene](double time) {
    const Point pivot = to_vec(scene.camera.pivot.value_or(Double3{}));
    Transform orbit = rotation_by({0, -turntable_angle(scene.settings, time), 0});
    orbit.origin = pivot - orbit.vector(pivot);
    return orbit;
  }};
}

}  // namespace sfumato
