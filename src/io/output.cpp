#include "sfumato/output.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <random>
#include <string>
#include <system_error>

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

/// Where the bytes go: through any links, to an ordinary file or a free name.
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

/// A hidden file beside an output, which is removed unless it takes the output's place.
class Draft {
 public:
  explicit Draft(const fs::path& file)
      : file_(file),
        destination_(destination_of(file)),
        path_(destination_.parent_path() / fmt::format(".sfumato-{}-{:08x}.tmp", getpid(), std::random_device{}())),
        stream_(std::fopen(path_.c_str(), "wbx")) {
    if (stream_ == nullptr) throw refused(file_, errno);
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() {
    std::fclose(stream_);
    std::remove(path_.c_str());
  }

  void publish(std::string_view bytes) {
    std::error_code absent;
    if (const fs::file_status earlier = fs::status(destination_, absent); !absent) {
      fs::permissions(path_, earlier.permissions(), absent);
    }
    const bool done = std::fwrite(bytes.data(), 1, bytes.size(), stream_) == bytes.size() &&
                      std::fflush(stream_) == 0 && fsync(fileno(stream_)) == 0 &&
                      std::rename(path_.c_str(), destination_.c_str()) == 0;
    if (!done) throw refused(file_, errno);
  }

 private:
  fs::path file_;
  fs::path destination_;
  fs::path path_;
  std::FILE* stream_;
};

}  // namespace

void write_file(const fs::path& file, std::string_view bytes) { Draft{file}.publish(bytes); }

void check_output_path(const fs::path& file) { const Draft trial{file}; }

}  // namespace sfumato
