// Small scenes and models, and the closed forms that several tests share.
#pragma once

#include <functional>
#include <numbers>
#include <string>

#include "pictures/estimate.hpp"

namespace sfumato::test {

inline constexpr double kPi = std::numbers::pi;
inline constexpr double kDegree = kPi / 180;
inline constexpr Size kStrip{32, 1};
inline constexpr Size kSquare{16, 16};

constexpr double square(double x) { return x * x; }

/// Loads a scene file, which may use the matte materials `white` and `black`, and `glow`, of radiance 1. Every pixel is
/// a box with the same number of samples, and nothing is denoised. Unless the file places the camera, it looks down -Z,
/// orthographically, so that a Profile's x and y are the world's.
Scene scene_of(const std::string& toml, Size size = kStrip);

/// The same, with a wall at z = 0 and the camera just in front of it. On white, a pixel is the irradiance over pi.
Scene wall_in(const std::string& toml, Size size = kStrip, const std::string& material = "white");

/// A white wall under a square lamp of radiance 10, with the left half of the light's way blocked.
Scene soft_shadow(Size size = kStrip);
Profile soft_shadow_of_lamp(double side);

/// What a white wall shows under a parallel rectangle of radiance 1, at `height` above it.
Profile under_rectangle(Double2 xs, Double2 ys, double height);

/// A rectangle that faces +Z, with an upright picture on it.
Mesh card(Float2 xs, Float2 ys, float z = 0);
/// A unit sphere with smooth normals, and its poles on Y.
Mesh globe(int slices, int stacks);

Node node_of(Mesh mesh, int material = 0);
void add_model(Scene& scene, Model model, const Placement& placement = {});
/// As a model of its own, in one of the scene's materials.
void add_mesh(Scene& scene, Mesh mesh, const std::string& material, const Placement& placement = {});

std::shared_ptr<const Bitmap> bitmap_of(Size size, const std::function<Color(int column, int row)>& texel);

}  // namespace sfumato::test
