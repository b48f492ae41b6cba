// Which files a render writes, and whether it may.
#pragma once

#include <cstdint>
#include <exception>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "cli/commands.hpp"
#include "cli/output/output_guard.hpp"

namespace sfumato::cli {

struct Output {
  enum class Kind : std::uint8_t {
    kPicture,
    kLayers,
    kPass,
    kMetadata,
    kEdgeMap,
    kSampleMap,
    kVideo,
    kVideoFrame,
    kStatistics,
    kCheckpoint
  };

  Kind kind = Kind::kPicture;
  std::filesystem::path pattern{};  ///< May hold `{name}`, and `#` for each digit of a frame's number.
  std::string name{};
  bool is_named_by_user = true;  ///< Otherwise they gave at most its folder.
  std::string ending{};          ///< In place of the pattern's extension, for a file that goes beside another.
  Pass pass{};                   ///< The pass that an output of Kind::kPass holds.

  [[nodiscard]] bool is_per_frame() const { return kind != Kind::kVideo && kind != Kind::kStatistics; }
  [[nodiscard]] bool is_saved_from_frame() const { return is_per_frame() && kind != Kind::kCheckpoint; }
  [[nodiscard]] bool has_frame_mark() const { return pattern.filename().native().find('#') != std::string::npos; }

  /// `frame` is empty for a still.
  [[nodiscard]] std::filesystem::path file(std::optional<int> frame = {}) const;
};

/// One input, and all that is made from it.
struct RenderTask {
  std::filesystem::path input{};
  std::vector<Output> outputs{};
  std::exception_ptr fault{};  ///< An error that the input met before its turn to render.
};

/// A task for each input. Makes the folders that were named as outputs, and checks what can be before loading.
std::vector<RenderTask> plan_tasks(const RenderRequest& request);

/// What Output::file() takes for each picture of the scene.
std::vector<std::optional<int>> frames_of(const Scene& scene);

/// Fits the outputs to a shard, and adds a folder for a video's frames.
void fit_outputs(std::vector<Output>& outputs, const Scene& scene);

/// Settles the names that the user did not give in full, and throws UsageError for one that they did and is taken.
void claim_outputs(std::vector<Output>& outputs, const Scene& scene, OutputGuard& guard, const WarningHandler& warn);

/// Checks each file that the scene's frames go to.
void check_outputs(const std::vector<Output>& outputs, const Scene& scene);

/// Finds the scene's passes a place: as layers of each EXR, or else beside the first picture.
void place_passes(std::vector<Output>& outputs, const Scene& scene, bool separate);

}  // namespace sfumato::cli
