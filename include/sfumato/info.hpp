#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sfumato/scene.hpp"

namespace sfumato {

struct CameraInfo {
  std::string name{};
  FieldOfView view{};
};

struct LightInfo {
  std::string name{};  ///< Of a model's node; empty for one of Scene::lights.
  Lamp lamp{};
};

struct ClipInfo {
  std::string name{};
  double duration = 0;  ///< Seconds, to its last key.
};

/// What is in a scene, before any studio is added. Names may be empty; cameras, and one model's clips and variants,
/// can also be picked by their place in these lists, from 0.
struct Info {
  std::optional<std::array<Double3, 2>> bounds{};  ///< The low and the high corner at Settings::at; none if empty.
  std::uint64_t triangles = 0;                     ///< These three count every instance.
  std::uint64_t lines = 0;
  std::uint64_t points = 0;
  std::uint64_t shapes = 0;
  std::vector<CameraInfo> cameras{};  ///< The models' own.
  std::vector<LightInfo> lights{};
  std::vector<ClipInfo> clips{};
  std::vector<std::string> materials{};
  std::vector<std::string> variants{};
};

/// Throws Error if the scene makes no sense.
Info describe(const Scene& scene);

}  // namespace sfumato
