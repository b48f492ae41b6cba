// A scene over one frame's shutter, with hierarchies flattened and every motion resampled evenly.
#pragma once

#include <memory>
#include <vector>

#include "math/affine.hpp"
#include "sfumato/scene.hpp"

namespace sfumato {

/// Local-to-world maps, evenly spaced from the first moment that any pixel sees to the last, and close enough to
/// blend entry by entry. What stands still has one, and what only slides steadily has two. Any more
/// come in an odd number, so that the middle of the shutter is exact.
using Motion = std::vector<Affine<double>>;

/// The most steps over one shutter. A deforming mesh has fewer, since each step holds a copy of its vertices and its
/// BVH.
inline constexpr int kMaxDeformationSteps = 129;
inline constexpr int kMaxMotionSteps = 2049;

/// A skinned or morphed mesh at one moment. Each array is as long as the mesh's own.
struct Deformation {
  std::vector<Float3> positions;
  std::vector<Float3> normals;
  std::vector<Float4> tangents;

  bool operator==(const Deformation&) const = default;
};

/// What meshes and shapes have in common. Pointers are into the Scene, which outlives the PosedScene.
struct Appearance {
  const Material* material = nullptr;  ///< Never null once posed.
  int object = 0;                      ///< Into Scene::objects.
  bool shadow_catcher = false;
  std::uint32_t id = 0;  ///< Its value in the id pass.
};

struct PosedMesh {
  std::shared_ptr<const Mesh> mesh;
  std::vector<Deformation> deformations;  ///< Spaced as a Motion is, in the mesh's own space. Empty if rigid.
  Motion motion;
  Appearance appearance;
};

struct PosedShape {
  ShapeType type = ShapeType::kSphere;
  Motion motion;  ///< From the shape that spans [-1, 1] on each axis. Invertible, also for planes and disks.
  Appearance appearance;
};

struct PosedLight {
  Lamp lamp;
  Motion motion;  ///< Its scale applies to the lamp's size and radius.
};

struct PosedCamera {
  Motion motion;  ///< It has no scale. The camera looks along -Z.
  Projection projection = Projection::kPerspective;
  double view_width = 0;      ///< The picture's width: at unit depth in perspective, in metres if orthographic.
  double lens_radius = 0;     ///< Metres; 0 for a pinhole.
  double focus_distance = 1;  ///< Metres along the axis.
  int blades = 0;
  ShutterCurve shutter_curve = ShutterCurve::kBox;
  /// The fraction of a Motion's interval by which the bottom row lags the top. Each row is open for the rest.
  double rolling_share = 0;
  double pixel_aspect = 1;  ///< Height over width.
  Double2 shift{};          ///< The picture's middle from the axis, right and down, at unit depth.
  Distortion distortion{};
};

struct PosedScene {
  Size size;
  PosedCamera camera;
  Environment environment;
  std::vector<PosedMesh> meshes;
  std::vector<PosedShape> shapes;
  std::vector<PosedLight> lights;
};

/// Poses a resolved scene for one of its frame_numbers(). Applies Effect::kMotion and Effect::kDefocus of `without`.
/// Leaves out what has no primitives, or no volume because a scale is zero.
PosedScene pose_scene(const Scene& scene, int frame);

}  // namespace sfumato
