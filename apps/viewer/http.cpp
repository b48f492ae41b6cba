#include "http.hpp"

#include <fcntl.h>
#include <httplib.h>

#include <algorithm>
#include <filesystem>

#include "sfumato/error.hpp"

namespace sfumato::viewer {
namespace {

constexpr const char* kLoopback = "127.0.0.1";
constexpr std::size_t kMostBodyBytes = 16'384;
constexpr std::size_t kThreads = 16;  // each page in sight holds one, to wait for edits

enum Status : std::uint16_t { kAccepted = 0, kForbidden = 403, kNotFound = 404, kLengthRequired = 411 };

/// Whether a host names this machine. Any port will do, since the near end of a tunnel may have another.
bool is_loopback(std::string_view host) {
  const std::size_t colon = host.find_last_not_of("0123456789");
  if (colon != std::string_view::npos && host[colon] == ':') host = host.substr(0, colon);
  return host == kLoopback || host == "localhost" || host == "[::1]";
}

/// Another site's page gives itself away by its Origin, or by its Host if its name was pointed at this machine.
Status judge(const httplib::Request& request) {
  const std::string host = request.get_header_value("Host");
  if (!is_loopback(host)) return kForbidden;
  if (request.has_header("Origin") && request.get_header_value("Origin") != "http://" + host) return kForbidden;
  if (request.method != "GET" && request.method != "POST") return kNotFound;

  // Older versions of cpp-httplib limit only a body whose length is declared.
  const bool is_encoded = request.has_header("Transfer-Encoding") || request.has_header("Content-Encoding");
  const bool lacks_length = request.method == "POST" && !request.has_header("Content-Length");
  return is_encoded || lacks_length ? kLengthRequired : kAccepted;
}

void guard(httplib::Server& server) {
  server.set_pre_routing_handler([](const httplib::Request& request, httplib::Response& response) {
    const Status status = judge(request);
    if (status == kAccepted) return httplib::Server::HandlerResponse::Unhandled;
    response.status = status;
    return httplib::Server::HandlerResponse::Handled;
  });
  server.set_payload_max_length(kMostBodyBytes);
  server.set_keep_alive_max_count(1);  // or the unread body of a refused request would pass for the next request
  server.set_default_headers({{"Content-Security-Policy", "default-src 'self'; frame-ancestors 'none'"},
                              {"Cross-Origin-Resource-Policy", "same-origin"},
                              {"X-Content-Type-Options", "nosniff"},
                              {"Cache-Control", "no-store"}});
  // The default is SO_REUSEPORT, with which two viewers would share a port and answer in turn.
  server.set_socket_options([](socket_t socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    fcntl(socket, F_SETFD, FD_CLOEXEC);
  });
}

std::string type_of(const std::filesystem::path& name) {
  const std::map<std::string, std::string> types{
      {".css", "text/css"}, {".html", "text/html"}, {".js", "text/javascript"}, {".svg", "image/svg+xml"}};
  return types.at(name.extension().string()) + "; charset=utf-8";
}

void answer_with_file(const std::vector<PageFile>& files, const httplib::Request& request,
                      httplib::Response& response) {
  const std::string name = request.path == "/" ? "index.html" : request.path.substr(1);
  const auto file = std::ranges::find(files, name, &PageFile::name);
  if (file == files.end()) {
    response.status = kNotFound;
    return;
  }
  // Unlike a plain body, this is never compressed, which would take longer than sending it.
  const auto provide = [text = file->text](std::size_t offset, std::size_t length, httplib::DataSink& sink) {
    return offset < text.size() && sink.write(text.data() + offset, std::min(length, text.size() - offset));
  };
  response.set_content_provider(file->text.size(), type_of(name), provide);
}

void answer_by_route(const Routes::mapped_type& route, const httplib::Request& request, httplib::Response& response) {
  const auto provide = [&route, query = request.params, body = request.body](std::size_t, httplib::DataSink& sink) {
    route({query, body, [&](std::string_view bytes) { sink.write(bytes.data(), bytes.size()); }, sink.is_writable});
    sink.done();
    return true;
  };
  response.set_chunked_content_provider("application/octet-stream", provide);
}

}  // namespace

void serve(const std::vector<int>& ports, const std::vector<PageFile>& files, const Routes& routes,
           const std::function<void(int port)>& on_listening) {
  for (const int wanted : ports) {
    httplib::Server server;
    guard(server);
    server.set_tcp_nodelay(true);
    server.new_task_queue = [] { return new httplib::ThreadPool{kThreads}; };
    server.Get(R"(/[a-z_.]{0,40})",
               [&](const auto& request, auto& response) { answer_with_file(files, request, response); });
    for (const auto& [path, route] : routes) {
      server.Post(path, [&route](const httplib::Request& request, httplib::Response& response) {
        answer_by_route(route, request, response);
      });
    }

    const int port = wanted == 0 ? server.bind_to_any_port(kLoopback) : wanted;
    if (port < 0 || (wanted != 0 && !server.bind_to_port(kLoopback, wanted))) continue;
    on_listening(port);
    server.listen_after_bind();
    throw Error{{.problem = "the viewer's socket has failed", .remedy = "start the viewer again"}};
  }
  throw Error{{.problem = "cannot listen on port " + std::to_string(ports.front()),
               .remedy = "it may be in use: choose another, or any free one with --port 0"}};
}

}  // namespace sfumato::viewer
