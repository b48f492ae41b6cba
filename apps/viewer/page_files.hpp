#pragma once

#include <string_view>
#include <vector>

namespace sfumato::viewer {

struct PageFile {
  std::string_view name;
  std::string_view text;
};

/// The files of the folder `page`, which the build puts into the program.
std::vector<PageFile> page_files();

}  // namespace sfumato::viewer
