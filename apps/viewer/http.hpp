// A web server for this machine alone. Only http.cpp knows cpp-httplib.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "page_files.hpp"

namespace sfumato::viewer {

/// One POST request, and the way back to the page that sent it.
struct Exchange {
  std::multimap<std::string, std::string> query;
  std::string body;
  std::function<void(std::string_view bytes)> send;
  std::function<bool()> is_wanted;  ///< False once the page has given up, or is closed.
};

/// The handlers by path. They are called from many threads at once, and must not throw.
using Routes = std::map<std::string, std::function<void(const Exchange&)>>;

/// Listens for ever, on the first of `ports` that is free; 0 is any. Throws Error if none is.
void serve(const std::vector<int>& ports, const std::vector<PageFile>& files, const Routes& routes,
           const std::function<void(int port)>& on_listening);

}  // namespace sfumato::viewer
