#include "io/file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "io/descriptor.hpp"
#include "io/parse.hpp"
#include "sfumato/error.hpp"
#include "util/require.hpp"

namespace sfumato {

std::string read_file(const std::filesystem::path& file, std::size_t most) {
  const auto unreadable = [&](const std::string& reason) {
    return Error{{{file}, "cannot read this file: " + reason, "check the path, and that you may read it"}};
  };
  struct stat status{};
  const auto require_ordinary = [&](bool has_status) {
    if (!has_status) throw unreadable(std::generic_category().message(errno));
    if (!S_ISREG(status.st_mode)) throw unreadable("it is a folder, a device or a pipe");
  };
  // The type is checked before opening, which may act on a device, and again after, in case the file was replaced.
  require_ordinary(stat(file.c_str(), &status) == 0);
  const Descriptor source{open(file.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC)};
  require_ordinary(source.is_open() && fstat(source.number(), &status) == 0);

  const std::size_t size = std::min<std::size_t>(status.st_size, most);
  require_memory(static_cast<double>(size), "this file", {file});
  std::string bytes(size, '\0');
  if (!source.read(bytes)) {
    throw unreadable(errno == 0 ? "it shrank while it was read" : std::generic_category().message(errno));
  }
  return bytes;
}

std::string extension_of(const std::filesystem::path& file) { return lower_case(file.extension().string()); }

}  // namespace sfumato
