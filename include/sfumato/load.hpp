#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "sfumato/error.hpp"
#include "sfumato/scene.hpp"

namespace sfumato {

/// A value that wins over the scene file's own.
struct Override {
  /// The name of an Option, or any key of the scene file: `camera.f_stop`, `object.0.position`, `object.ball.radius`.
  std::string key{};
  /// TOML, or a bare word. Numbers may be joined by commas. A path is relative to the working folder.
  std::string value{};
  std::string label{};  ///< What messages call it; KEY=VALUE if empty.
};

/// A fault in how the work was asked for, such as a bad Override, and not in any file.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// What may stop the reading of models and images.
struct LoadControl {
  CarryOn carry_on{};
  /// Throw Error once the scene's Settings::time, for all its frames, and limits::kGraceSeconds have passed.
  bool obeys_time = false;
};

/// Reads a scene file (`.toml`) with the models and images that it names, or a bare model, which becomes a scene of
/// one object, turned upright and named after its file. Of two overrides of one key, the later wins; but
/// each `allow` adds a folder that models may read.
Scene load(const std::filesystem::path& file, const std::vector<Override>& overrides = {},
           const WarningHandler& warn = print_warning, const LoadControl& control = {});

}  // namespace sfumato
