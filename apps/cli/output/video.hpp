#pragma once

#include <filesystem>

#include "sfumato/settings.hpp"

namespace sfumato::cli {

/// Whether the name ends in .mp4 or .gif, in any case.
bool is_video(const std::filesystem::path& file);

/// Throws Error if the file cannot be written, or ffmpeg cannot be run.
void check_video_path(const std::filesystem::path& file);

/// Has ffmpeg join the sequence's pictures, and writes the file whole or not at all. The name of `pictures` starts with
/// a `#` for the frame's number. ffmpeg never sees a name that a user chose.
void write_video(const std::filesystem::path& file, const std::filesystem::path& pictures, const Settings& settings);

}  // namespace sfumato::cli
