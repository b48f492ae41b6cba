#pragma once

#include <filesystem>

namespace sfumato {

/// The comment of a finished picture that has no Renderer::stamp().
inline constexpr const char* kFinishedNote = "Sfumato: finished";

/// Whether the file is a picture with one of Sfumato's comments, or a PNG, an EXR with a frame's metadata, a shard, a
/// checkpoint, or the JSON of statistics or metadata as Sfumato lays them out.
bool is_own_output(const std::filesystem::path& file);

/// Whether the file is a picture that Sfumato marked as unfinished.
bool is_unfinished_picture(const std::filesystem::path& file);

}  // namespace sfumato
