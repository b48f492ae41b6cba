#include "cli/output/frame_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "sfumato/error.hpp"

namespace sfumato::cli {

FrameFolder::FrameFolder(std::filesystem::path folder) : folder_(std::move(folder)) {
  std::error_code shows_below;
  std::filesystem::create_directories(folder_, shows_below);
  lock_ = open(lock_file_.c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0666);
  if (lock_ < 0) {
    throw Error{{{folder_},
                 "cannot keep the video's frames in this folder: " + std::generic_category().message(errno),
                 "check that you may write there, or give the video another name"}};
  }
  // A file system that has no locks fails in another way, and the job goes on. A lock file that has lost its name
  // belonged to a job that ended just now.
  struct stat status{};
  if ((flock(lock_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) ||
      (fstat(lock_, &status) == 0 && status.st_nlink == 0)) {
    close(lock_);
    throw Error{{{folder_}, "another job is making this video", "wait for it to end, or give the video another name"}};
  }
}

FrameFolder::~FrameFolder() {
  unlink(lock_file_.c_str());
  close(lock_);
  rmdir(folder_.c_str());
}

}  // namespace sfumato::cli
