#include "io/parse.hpp"

#include <fmt/format.h>

namespace sfumato {

void require_content(std::string_view bytes, const std::filesystem::path& file) {
  if (bytes.empty()) throw Error{{{file}, "the file is empty", "copy or export it again"}};
  if (bytes.starts_with("version https://git-lfs")) {
    throw Error{{{file}, "this is a Git LFS pointer, not the file itself", "run 'git lfs pull' in its repository"}};
  }
}

Error cut_off(const std::filesystem::path& file, std::size_t expected_size, std::size_t actual_size) {
  return Error{
      {{file},
       fmt::format("the file is cut off: it should have at least {} bytes, and has {}", expected_size, actual_size),
       "copy or export it again"}};
}

}  // namespace sfumato
