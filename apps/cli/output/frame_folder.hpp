#pragma once

#include <filesystem>

namespace sfumato::cli {

/// The folder in which a video's frames wait. One job at a time has it, so that two never mix their frames.
class FrameFolder {
 public:
  /// Makes and locks the folder. Throws Error if another job has it.
  explicit FrameFolder(std::filesystem::path folder);
  FrameFolder(const FrameFolder&) = delete;
  FrameFolder& operator=(const FrameFolder&) = delete;
  /// Removes the folder if it is empty.
  ~FrameFolder();

 private:
  std::filesystem::path folder_;
  std::filesystem::path lock_file_ = folder_ / ".sfumato-lock";
  int lock_ = -1;
};

}  // namespace sfumato::cli
