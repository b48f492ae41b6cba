#include "view.hpp"

#include <fmt/format.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include "common/failure.hpp"
#include "routes.hpp"

namespace sfumato::viewer {
namespace {

/// Without a display, xdg-open would start a text browser in the terminal.
void open_browser(int port) {
#ifdef __APPLE__
  const char* opener = "open";
#else
  if (std::getenv("DISPLAY") == nullptr && std::getenv("WAYLAND_DISPLAY") == nullptr) return;
  const char* opener = "xdg-open";
#endif
  // NOLINTNEXTLINE(bugprone-command-processor): only a number goes into the command
  if (std::system(fmt::format("{} http://127.0.0.1:{}/ > /dev/null &", opener, port).c_str()) != 0) {
    print_warning({.problem = "cannot start a browser", .remedy = "open the address yourself"});
  }
}

/// Has the scene compiled while the page loads.
void warm_up(Session& session, PreviewRenderer& renderer) {
  const auto ignore = [](const Diagnostic&) {};
  try {
    renderer.take(draft_of(session.scene({}, ignore), {16, 9}, 1), {[](double) { return true; }, ignore});
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the page meets the same fault, and shows it
  }
}

}  // namespace

void run_view(const ViewRequest& request) {
  std::signal(SIGINT, [](int) { std::_Exit(cli::kInterrupted); });  // nothing is being written
  Session session{request.input, request.overrides};
  PreviewRenderer renderer;
  const std::jthread warming{[&] { warm_up(session, renderer); }};
  const std::vector ports = request.port ? std::vector{*request.port} : std::vector{kUsualPort, 0};
  serve(ports, page_files(), routes_for(session, renderer), [&](int port) {
    fmt::print("http://127.0.0.1:{}/\n", port);
    std::fflush(stdout);
    fmt::print(stderr, "Showing {} at that address. Ctrl-C ends it.\n", request.input);
    if (!request.no_open) open_browser(port);
  });
}

}  // namespace sfumato::viewer
