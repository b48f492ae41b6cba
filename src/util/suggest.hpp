#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sfumato {

/// A remedy for a name that is not among `known`: the nearest of them, and the choices if they are few.
std::string suggest_name(std::string_view name, const std::vector<std::string>& known);

}  // namespace sfumato
