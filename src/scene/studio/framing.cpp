#include <algorithm>

#include "scene/camera.hpp"
#include "scene/studio/studio.hpp"

namespace sfumato {
namespace {

// Azimuth and elevation in degrees.
constexpr Double2 kLeastView{10, 8};
constexpr Double2 kMostView{58, 32};
constexpr Double2 kViewOfFlatGround{15, 55};
constexpr double kRoomRetreat = 0.38;  // of a room's size, from its centre back to the camera
constexpr double kFlat = 0.2;          // thickness over the lesser of the other two sides
constexpr int kTurntableAngles = 48;
constexpr double kRoomFocalLength = 24;
constexpr std::size_t kVerticesForFocus = 20'000;
constexpr double kFocusQuantile = 0.25;  // about half the vertices face the camera: this is their median

Transform orientation_of(const Double2& view) { return rotation_from_angles({-view[1], view[0], 0}); }

/// Where a camera must be, from the geometry's centre, for two opposite sides of its view to touch the geometry.
struct ViewFit {
  double sideways;  ///< Along the picture's axis.
  double half;      ///< Half the view's width at the centre's depth.
};

/// The geometry as a camera of one orientation sees it, and on a turntable at every angle.
struct Silhouette {
  const FramedGeometry& framed;
  Point centre;
  Point back;
  int angles;

  /// `slope` is the tangent of half the view's angle; 0 if orthographic.
  [[nodiscard]] ViewFit touch(const Point& axis, double slope) const {
    std::vector<Point> normals;
    for (int i = 0; i < angles; ++i) {
      const Transform turn = rotation_by({0, 360.0 * i / angles, 0});
      for (const double side : {1, -1}) normals.push_back(turn.vector(axis * side + back * slope));
    }
    const std::vector<double> support = framed.support(normals);
    Double2 sides{-kInfinity, -kInfinity};
    for (std::size_t i = 0; i < support.size(); ++i)
      sides[i % 2] = max(sides[i % 2], support[i] - dot(centre, normals[i]));
    return {(sides[0] - sides[1]) / 2, (sides[0] + sides[1]) / 2};
  }
};

/// Half the width, at unit depth, of the widest view about the axis that has the picture's shape and fits in it.
double half_view_width(const Camera& camera, const Size& size) {
  if (!camera.intrinsics) return camera.sensor_width / camera.focal_length.value_or(kDefaultFocalLength) / 2;
  const auto room = [](int pixels, double centre) {
    return max(min(centre + 0.5, pixels - 0.5 - centre), pixels / 8.0);
  };
  const auto [fx, fy, cx, cy] = *camera.intrinsics;
  return min(room(size.width, cx) / fx, room(size.height, cy) / fy * size.width / size.height);
}

void aim(Camera& camera, const Point& eye, const Transform& orientation, double distance) {
  camera.placement = Placement{
      .position = to_array(eye), .look_at = to_array(eye - orientation.z * distance), .up = to_array(orientation.y)};
}

}  // namespace

Double2 default_view(const Point& size) {
  if (size.z <= kFlat * min(size.x, size.y)) return {0, 0};
  if (size.x <= kFlat / 2 * min(size.y, size.z)) return {90, 0};
  if (size.y <= kFlat / 2 * min(size.x, size.z)) return kViewOfFlatGround;
  // A three-quarter view, turned toward the longer side, and from higher up for what is low and wide.
  const double length_over_width = atan2(size.z, size.x) / radians(90);
  const double breadth_over_height = atan2(min(size.x, size.z), size.y) / radians(90);
  return {mix(kLeastView[0], kMostView[0], length_over_width), mix(kLeastView[1], kMostView[1], breadth_over_height)};
}

void frame_from_outside(Scene& scene, const FramedGeometry& framed, const Double2& view, double fill) {
  Camera& camera = scene.camera;
  const Transform orientation = orientation_of(view);
  const bool turns = scene.settings.turntable.has_value();
  const Silhouette outline{framed, turns ? to_vec(*camera.pivot) : framed.bounds().centre(), orientation.z,
                           turns ? kTurntableAngles : 1};
  const double aspect = static_cast<double>(scene.settings.size->width) / scene.settings.size->height;
  const bool parallel = camera.projection == Projection::kOrthographic;
  const double slope = parallel ? 0 : fill * half_view_width(camera, *scene.settings.size);

  ViewFit across = outline.touch(orientation.x, slope);
  ViewFit upward = outline.touch(orientation.y, slope / aspect);
  const double half_width = max(max(across.half, upward.half * aspect), kTiny);
  double distance = 2 * length(framed.bounds().size());
  if (parallel) {
    camera.view_width = camera.view_width.value_or(2 * half_width / fill);
  } else {
    distance = half_width / slope;
    // One axis has room to spare. Narrowing its view until that touches too centres the geometry on it.
    const bool is_tall = across.half < half_width;
    ViewFit& loose = is_tall ? across : upward;
    for (int round = 0; round < 2; ++round) {
      loose = outline.touch(is_tall ? orientation.x : orientation.y, loose.half / distance);
    }
  }
  aim(camera, outline.centre + orientation.vector({across.sideways, upward.sideways, distance}), orientation, distance);
}

void frame_from_inside(Scene& scene, const FramedGeometry& framed, const Double2& view) {
  const Transform orientation = orientation_of(view);
  const bool sees_all_round = scene.camera.projection == Projection::kPanorama;
  const Point retreat = framed.bounds().size() * orientation.z * kRoomRetreat;
  aim(scene.camera, framed.bounds().centre() + (sees_all_round ? Point{} : retreat), orientation, length(retreat));
  if (!scene.camera.intrinsics) scene.camera.focal_length = scene.camera.focal_length.value_or(kRoomFocalLength);
}

double depth_to_focus(const FramedGeometry& framed, const PosedCamera& camera, const Size& size) {
  const Transform to_camera = inverse(camera.motion[0]);
  std::vector<double> depths;
  const auto consider = [&](const Point& point) {
    const auto [x, y, z] = to_camera.point(point);
    const double half = camera.view_width / 2 * (camera.projection == Projection::kOrthographic ? 1 : -z);
    if (z < 0 && abs(x) <= half && abs(y) * size.width <= half * size.height) depths.push_back(-z);
  };
  const PosedScene& posed_scene = framed.at_start();
  for (const PosedShape& shape : posed_scene.shapes) consider(shape.motion[0].origin);

  std::size_t total = 0;
  for (const PosedMesh& posed : posed_scene.meshes) total += vertices_of(posed).size();
  std::size_t next = 0;
  for (const PosedMesh& posed : posed_scene.meshes) {
    const std::vector<Float3>& vertices = vertices_of(posed);
    for (; next < vertices.size(); next += total / kVerticesForFocus + 1) {
      consider(posed.motion[0].point(cast<double>(to_vec(vertices[next]))));
    }
    next -= vertices.size();
  }
  if (depths.empty()) return max(length(to_camera.point(framed.bounds().centre())), kTiny);
  const auto chosen = depths.begin() + static_cast<std::ptrdiff_t>(kFocusQuantile * std::ssize(depths));
  std::ranges::nth_element(depths, chosen);
  return *chosen;
}

}  // namespace sfumato
