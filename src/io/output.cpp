#include "sfumato/output.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <random>
#include <system_error>

#include "io/descriptor.hpp"
#include "sfumato/error.hpp"

namespace sfumato {
namespace {

namespace fs = std::filesystem;

Error unwritable(const fs::path& file, const std::string& reason, const std::string& remedy) {
  return Error{{{file}, "cannot write this file: " + reason, remedy}};
}

Error refused(const fs::path& file, int code) {
  return unwritable(file, std::generic_category().message(code),
                    "check that you may write there, and that there is room");
}

/// The file that an output's bytes go to, after any links: an ordinary file or a free name.
fs::path destination_of(const fs::path& file) {
  if (!file.has_filename()) throw unwritable(file, "the path does not end in a name", "add the name of a file");
  std::error_code fault;
  if (const fs::file_status status = fs::status(file, fault); fs::exists(status)) {
    if (!fs::is_regular_file(status)) throw unwritable(file, "it is a folder, a device or a pipe", "name a file");
    if (fs::equivalent(file, "/dev/stdout", fault) || fs::equivalent(file, "/dev/stderr", fault)) {
      throw unwritable(file, "this program's own messages go there", "name another file");
    }
    if (access(file.c_str(), W_OK) != 0) throw refused(file, errno);
    return fs::canonical(file);
  } else if (!fs::status_known(status) || fault == std::errc::filename_too_long) {
    throw refused(file, fault.value());
  }
  if (file.has_parent_path() && !fs::is_directory(file.parent_path(), fault)) {
    throw unwritable(file, fmt::format("there is no folder '{}'", file.parent_path().string()), "make it first");
  }
  return file;
}

/// A temporary file in an output's folder, which is deleted unless it is renamed to the output.
///
/// It has no name until it is whole, so that even a process that is killed leaves nothing behind. On file systems that
/// cannot do that, such as NFS, it is a hidden file from the start.
class TemporaryFile {
 public:
  explicit TemporaryFile(const fs::path& file)
      : file_(file),
        destination_(fs::absolute(destination_of(file))),
        path_(destination_.parent_path() / fmt::format(".sfumato-{}-{:08x}.tmp", getpid(), std::random_device{}())),
        descriptor_(create()) {}
  ~TemporaryFile() { std::remove(path_.c_str()); }

  void publish(std::string_view bytes) {
    if (struct stat earlier{}; stat(destination_.c_str(), &earlier) == 0) fchmod(descriptor_.number(), earlier.st_mode);
    const bool done = descriptor_.write(bytes) && fsync(descriptor_.number()) == 0 && (has_name_ || take_name()) &&
                      std::rename(path_.c_str(), destination_.c_str()) == 0;
    if (!done) throw refused(file_, errno);

    // The new name survives a power cut only once its folder is on the disk too.
    const Descriptor folder{open(destination_.parent_path().c_str(), O_RDONLY | O_CLOEXEC)};
    if (folder.is_open()) fsync(folder.number());
  }

 private:
  static constexpr const char* kOpenFiles = "/proc/self/fd";
  static constexpr mode_t kReadAndWrite = 0666;

  int create() {
    int number = -1;
    if (access(kOpenFiles, F_OK) == 0) {
      number = open(destination_.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, kReadAndWrite);
    }
    has_name_ = number < 0;
    if (has_name_) number = open(path_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, kReadAndWrite);
    if (number < 0) throw refused(file_, errno);
    return number;
  }

  [[nodiscard]] bool take_name() const {
    const std::string open_file = fmt::format("{}/{}", kOpenFiles, descriptor_.number());
    return linkat(AT_FDCWD, open_file.c_str(), AT_FDCWD, path_.c_str(), AT_SYMLINK_FOLLOW) == 0;
  }

  fs::path file_;
  fs::path destination_;
  fs::path path_;
  bool has_name_ = false;
  Descriptor descriptor_;
};

}  // namespace

void write_file(const fs::path& file, std::string_view bytes) { TemporaryFile{file}.publish(bytes); }

void check_output_path(const fs::path& file) { const TemporaryFile trial{file}; }

}  // namespace sfumato
