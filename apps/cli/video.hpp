#pragma once

#include <filesystem>

#include "sfumato/render.hpp"

namespace sfumato::cli {

/// Whether the name ends in .mp4 or .gif, in any case.
bool is_video(const std::filesystem::path& file);

/// Throws Error if the file cannot be written, or ffmpeg cannot be run.
void check_video_path(const std::filesystem::path& file);

/// Keeps frames in a temporary folder, and has ffmpeg join them there. It never sees a name that a user chose.
class Video {
 public:
  Video();
  Video(const Video&) = delete;
  Video& operator=(const Video&) = delete;
  ~Video();

  void add(const Frame& frame);

  /// Writes the file whole or not at all.
  void save(const std::filesystem::path& file, double fps) const;

 private:
  std::filesystem::path folder_;
  int frames_ = 0;
};

}  // namespace sfumato::cli
