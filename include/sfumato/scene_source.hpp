#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "sfumato/load.hpp"

namespace sfumato {

/// A scene file or a bare model, for programs that load it again and again with other overrides. Each file is read
/// once, when it is first needed, so the scenes share their models and bitmaps, even after a file has gone. For
/// one thread at a time.
class SceneSource {
 public:
  explicit SceneSource(const std::filesystem::path& file);
  SceneSource(SceneSource&&) noexcept;
  SceneSource& operator=(SceneSource&&) noexcept;
  ~SceneSource();

  /// As sfumato::load().
  Scene load(const std::vector<Override>& overrides = {}, const WarningHandler& warn = print_warning,
             const LoadControl& control = {});

  /// The text of a scene file that gives the same scene with no overrides. Its paths are absolute.
  std::string to_toml(const std::vector<Override>& overrides = {});

  /// Whether the file, or any that it or its models name, has changed, gone or appeared since it was read.
  [[nodiscard]] bool is_outdated() const;

  /// A source of the files as they are now. It shares the models and images that have not changed.
  [[nodiscard]] SceneSource refreshed() const;

 private:
  friend Scene load(const std::filesystem::path&, const std::vector<Override>&, const WarningHandler&,
                    const LoadControl&);

  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace sfumato
