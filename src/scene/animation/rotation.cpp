#include "scene/animation/rotation.hpp"

#include <algorithm>
#include <numeric>

namespace sfumato {
namespace {

constexpr double kInLine = 1e-6;  // the sine below which two directions count as one

double dot(const Double4& a, const Double4& b) { return std::inner_product(a.begin(), a.end(), b.begin(), 0.0); }

Transform from_quaternion(const Double4& q) {
  const auto [x, y, z, w] = q;
  const double s = dot(q, q) > 0 ? 2 / dot(q, q) : 0;
  return {{1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)},
          {s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)},
          {s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y)},
          {}};
}

}  // namespace

Transform rotation_by(const Point& turn) {
  const double degrees = length(turn);
  if (degrees == 0) return Transform::identity();
  const Point axis = turn / degrees;
  // Quarter turns are exact, so that walls and floors stay square to the axes.
  const auto snapped = [](double value) { return abs(value) < 1e-15 ? 0 : value; };
  const double angle = radians(std::remainder(degrees, 360));
  const double cosine = snapped(cos(angle));
  const double sine = snapped(sin(angle));
  const auto turned = [&](const Point& v) {  // Rodrigues' formula
    const Point along = axis * dot(axis, v);
    return along + (v - along) * cosine + cross(axis, v) * sine;
  };
  return {turned({1, 0, 0}), turned({0, 1, 0}), turned({0, 0, 1}), {}};
}

Transform rotation_from_angles(const Point& degrees) {
  return rotation_by({0, 0, degrees.z}) * rotation_by({0, degrees.y, 0}) * rotation_by({degrees.x, 0, 0});
}

Double4 scaled_quaternion_of(const Transform& rotation) {
  // Row i is the quaternion times 4 of its own part i. The row of the largest part loses least (Shepperd 1978).
  const auto& [x, y, z, origin] = rotation;
  const std::array<Double4, 4> rows{{{1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y},
                                     {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                                     {x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
                                     {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z}}};
  return rows[std::ranges::max({0, 1, 2, 3}, {}, [&](int i) { return rows[i][i]; })];
}

Point turn_of(const Transform& rotation) {
  const Double4 q = scaled_quaternion_of(rotation);
  const Point axis = Point{q[0], q[1], q[2]} * copysign(1.0, q[3]);
  return normalize(axis) * (2 * atan2(length(axis), abs(q[3])) / radians(1));
}

Point angles_of(const Transform& rotation) {
  const Point& x = rotation.x;
  const Point last_two = Point{0, atan2(-x.z, std::hypot(x.x, x.y)), atan2(x.y, x.x)} / radians(1);
  // What is left is a turn about X, even where the other two axes line up.
  const Point y = inverse(rotation_from_angles(last_two)).vector(rotation.y);
  return {atan2(y.z, y.y) / radians(1), last_two.y, last_two.z};
}

Transform rotation_toward(const Point& forward, const Point& up) {
  const Point back = normalize(-forward);
  for (const Point& side : {cross(normalize(up), back), Point{1, 0, 0} - back * back.x, Point{0, 0, -back.x}}) {
    if (length(side) < kInLine || length(back) == 0) continue;
    const Point right = normalize(side);
    return {right, cross(back, right), back, {}};
  }
  return Transform::identity();
}

Double4 slerp(const Double4& from, Double4 to, double fraction) {
  if (dot(from, to) < 0) to = {-to[0], -to[1], -to[2], -to[3]};
  if (from == to) return from;
  const double angle = acos(min(dot(from, to) / sqrt(dot(from, from) * dot(to, to)), 1));
  const auto weight = [&](double part) { return angle < kInLine ? part : sin(part * angle) / sin(angle); };
  const double of_from = weight(1 - fraction);
  const double of_to = weight(fraction);
  for (std::size_t i = 0; i < to.size(); ++i) to[i] = from[i] * of_from + to[i] * of_to;
  return to;
}

Transform to_affine(const Trs& trs) {
  const Transform turn = from_quaternion(trs.rotation);
  return {turn.x * trs.scale[0], turn.y * trs.scale[1], turn.z * trs.scale[2], to_vec(trs.translation)};
}

}  // namespace sfumato
