#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "sfumato/material.hpp"
#include "sfumato/model.hpp"
#include "sfumato/optics.hpp"
#include "sfumato/settings.hpp"
#include "sfumato/types.hpp"

// Metres, seconds and degrees; right-handed, with +Y up.
namespace sfumato {

/// Each value runs linearly between the keys that give it, and is held outside them.
struct Key {
  double time = 0;
  std::optional<Double3> position{};
  std::optional<Double3> rotate{};
  std::optional<Double3> scale{};
  std::optional<Double3> look_at{};
};

/// Where something is and how it moves: scale, then rotation, then position.
struct Placement {
  Double3 scale{1, 1, 1};
  Double3 rotate{0, 0, 0};  ///< About X, then Y, then Z, all fixed axes.
  Double3 position{0, 0, 0};
  std::optional<Double3> look_at{};  ///< In place of `rotate`: aims local -Z there, as of time 0.
  Double3 up{0, 1, 0};
  Double3 velocity{0, 0, 0};
  Double3 spin{0, 0, 0};    ///< Degrees a second, about a world axis through `position`.
  std::vector<Key> keys{};  ///< In order of time.
};

enum class ShutterCurve : std::uint8_t { kBox, kTriangle };

struct Camera {
  /// Without one, the camera is a model's own, or else frames the geometry.
  std::optional<Placement> placement{};
  std::optional<Projection> projection{};  ///< Perspective, or the model's own.
  std::optional<double> focal_length{};    ///< Millimetres: 50, or the model's own field of view.
  double sensor_width = 36;                ///< Millimetres, across the picture's width.
  std::optional<double> view_width{};      ///< Metres across an orthographic picture.

  std::optional<double> f_stop{};          ///< A pinhole without one.
  std::optional<double> focus_distance{};  ///< Along the axis. Defaults to that of `look_at`.
  std::optional<std::string> focus_on{};   ///< An object's name, in place of `focus_distance`.
  int blades = 0;                          ///< The aperture's sides; 0 is round.

  std::optional<Double2> shutter{};  ///< Opens and closes, after the frame's time. Half a frame in a sequence.
  ShutterCurve shutter_curve = ShutterCurve::kBox;
  double rolling_shutter = 0;  ///< Seconds from the top row to the bottom.

  std::optional<Double3> pivot{};  ///< On a turntable's axis. Defaults to `look_at`, or the middle of the geometry.

  /// OpenCV's fx, fy, cx, cy, in pixels of Settings::size, which must be given. The centre of the top left pixel is
  /// (0, 0), so a picture s times as large has s * fx and s * (cx + 0.5) - 0.5.
  std::optional<Double4> intrinsics{};
  std::optional<Distortion> distortion{};
  /// OpenCV's pose, from the world to the camera, at time 0. With either, `placement` may give only velocity and spin.
  std::optional<Double3> rvec{};
  std::optional<Double3> tvec{};
};

/// Light from infinitely far: `strength` times the map if there is one, or else times `color`.
struct Environment {
  Color color{0, 0, 0};
  std::shared_ptr<const Bitmap> map{};  ///< Equirectangular: -Z at its centre, +X to the right, +Y on top.
  float strength = 1;
  double rotate = 0;  ///< About +Y.
};

struct Light {
  Lamp lamp{};
  Placement placement{};
};

enum class ShapeType : std::uint8_t { kSphere, kPlane, kBox, kDisk, kCylinder };

/// Centred on its origin. A plane or disk faces +Y, and a cylinder stands along it.
struct Shape {
  ShapeType type = ShapeType::kSphere;
  Double3 size{2, 2, 2};  ///< Of the box that just holds it. Planes and disks ignore y.
};

struct Object {
  std::string name{};
  std::variant<Shape, std::shared_ptr<const Model>> geometry{};
  Placement placement{};
  std::optional<std::string> material{};  ///< Into Scene::materials. Replaces a model's own.
  std::optional<std::string> clip{};      ///< Wins over Settings::clip.
  bool shadow_catcher = false;            ///< The camera sees through it, but for the shadows that fall on it.
};

/// All that a render needs, as plain data. Copies are cheap: they share models and bitmaps.
struct Scene {
  Settings settings{};
  Camera camera{};
  std::optional<Environment> environment{};
  std::map<std::string, Material> materials{};
  std::vector<Object> objects{};
  std::vector<Light> lights{};
};

}  // namespace sfumato
