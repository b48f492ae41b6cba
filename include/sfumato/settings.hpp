#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <set>
#include <string>

#include "sfumato/image.hpp"
#include "sfumato/types.hpp"

namespace sfumato {

enum class Sampler : std::uint8_t { kSobol, kJitter, kPoisson, kGrid, kRandom };
enum class Adaptive : std::uint8_t { kAuto, kEdges, kOff };
enum class Method : std::uint8_t { kPath, kClassic };
enum class Lens : std::uint8_t { kThin, kCone };
enum class Filter : std::uint8_t { kBox, kGaussian, kBlackmanHarris };
enum class Effect : std::uint8_t { kAntialias, kGloss, kTranslucency, kPenumbra, kDefocus, kMotion };
enum class Studio : std::uint8_t { kAuto, kOn, kOff };
enum class Look : std::uint8_t { kStudio, kOutdoor, kWhite, kClay };

/// What a frame can hold beside its picture. Those before kSharp are labels: they belong to the one surface that the
/// pixel's centre sees at the middle of the shutter.
enum class Pass : std::uint8_t {
  kDepth,     ///< Metres along the camera's axis; infinite for the sky.
  kDistance,  ///< Metres along the ray; infinite for the sky.
  kNormal,    ///< X, Y, Z in the world, on the camera's side.
  kAlbedo,    ///< The material's linear colour: R, G, B.
  kId,        ///< Into Frame::id_names; 0 for the sky.
  kFlow,      ///< Pixels moved, right and down, from shutter open to close.
  kMotion,    ///< Pixels right and down to where the point is at shutter open, then the same for shutter close.
  kSharp,     ///< RGBA without motion and defocus.
  kNoisy,     ///< RGBA before denoising.
  kSamples,   ///< Camera rays.
};

/// How a scene is rendered: the `[image]` and `[render]` tables of a scene file. Where an optional is empty, the
/// renderer chooses. docs/options.md describes each.
struct Settings {
  std::optional<Size> size{};
  std::optional<Filter> filter{};
  Tonemap tonemap = Tonemap::kNeutral;
  float exposure = 0;  ///< Stops.
  bool transparent = false;
  std::optional<Color> background{};  ///< What the camera sees in place of the environment, as the screen shows it.
  std::set<Pass> passes{};

  std::optional<double> samples{};  ///< Camera rays a pixel. Only Adaptive::kAuto takes a fraction.
  std::optional<double> noise{};    ///< RMS error of displayed values.
  std::optional<double> time{};     ///< Seconds.
  Adaptive adaptive = Adaptive::kAuto;
  float edge_threshold = 0.05f;
  std::optional<std::filesystem::path> mask{};

  Sampler sampler = Sampler::kSobol;
  Method method = Method::kPath;
  std::optional<int> shadow_rays{};
  std::optional<int> gloss_rays{};
  std::optional<int> transmission_rays{};
  Lens lens = Lens::kThin;
  std::set<Effect> without{};
  int bounces = 16;
  std::optional<bool> denoise{};
  std::optional<float> clamp{};

  Studio studio = Studio::kAuto;
  Look look = Look::kStudio;
  std::optional<Double2> view{};  ///< Degrees round from +Z toward +X, and up, from which the geometry is framed.

  std::optional<std::string> camera{};  ///< These three pick among the models' own, by name or by number.
  std::optional<std::string> clip{};
  std::optional<std::string> variant{};

  double at = 0;                               ///< Seconds.
  std::optional<std::array<int, 2>> frames{};  ///< The first and the last.
  double fps = 24;
  std::optional<int> turntable{};  ///< Frames in one turn.

  std::uint32_t seed = 0;
  std::optional<int> threads{};
  std::optional<std::array<int, 2>> shard{};  ///< Which part, from 0, and of how many.
};

}  // namespace sfumato
