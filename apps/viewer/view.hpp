#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sfumato/load.hpp"

namespace sfumato::viewer {

inline constexpr int kUsualPort = 8984;

inline constexpr const char* kViewFooter =
    R"(Drag to orbit, scroll to come closer, and click to focus. Saving the scene file reloads it. The
page is served to this machine only, until Ctrl-C.

Examples:
  sfumato view model.glb
  ssh -t -L 8984:localhost:8984 HOST sfumato view scene.toml --port 8984)";

struct ViewRequest {
  std::string input{};
  std::vector<Override> overrides{};
  std::optional<int> port{};  ///< 0 is any free one. Without one: kUsualPort if that is free, and otherwise any.
  bool no_open = false;
};

/// Serves the page until Ctrl-C ends the process. Throws Error if the input cannot be shown or the port is taken.
void run_view(const ViewRequest& request);

}  // namespace sfumato::viewer
