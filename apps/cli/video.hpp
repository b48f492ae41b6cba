#pragma once

#include <filesystem>

namespace sfumato::cli {

/// Whether the name ends in .mp4 or .gif, in any case.
bool is_video(const std::filesystem::path& file);

/// Throws Error if the file cannot be written, or ffmpeg cannot be run.
void check_video_path(const std::filesystem::path& file);

/// Has ffmpeg join the pictures from `first`.png to `last`.png in `folder`, and writes the file whole or not at all.
/// ffmpeg never sees a name that a user chose.
void write_video(const std::filesystem::path& file, const std::filesystem::path& folder, int first, int last,
                 double fps);

/// Removes those pictures, and then the folder if it is empty.
void remove_video_frames(const std::filesystem::path& folder, int first, int last);

}  // namespace sfumato::cli
