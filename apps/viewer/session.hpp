#pragma once

#include <filesystem>
#include <mutex>
#include <optional>
#include <string>

#include "changes.hpp"
#include "sfumato/scene_source.hpp"

namespace sfumato::viewer {

/// The outcome of the latest edit of the input file.
struct Edition {
  int number = 0;       ///< Counts the edits.
  std::string fault{};  ///< Why it cannot be shown; empty if it can.
};

/// The input, as it last loaded without error. Thread-safe. `changes` come after the command line's overrides.
class Session {
 public:
  /// Throws Error if the input cannot be shown.
  Session(std::filesystem::path input, Overrides given);

  /// Reads the input again if it has been edited.
  Edition refresh();

  Scene scene(const Overrides& changes, const WarningHandler& warn);
  std::string scene_file(const Overrides& changes);
  std::string command(const Overrides& changes);
  [[nodiscard]] const std::filesystem::path& input() const { return input_; }

 private:
  /// The overrides that every picture of this source starts from. Throws Error if there can be no picture.
  Overrides check(SceneSource& source) const;
  [[nodiscard]] Overrides with(const Overrides& changes) const;

  const std::filesystem::path input_;
  const Overrides given_;
  std::mutex mutex_;
  SceneSource good_;
  Overrides base_;
  std::optional<SceneSource> broken_;
  Edition edition_;
};

}  // namespace sfumato::viewer
