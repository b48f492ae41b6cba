// Each function returns JSON text, and takes its parts as JSON text.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sfumato::json {

using Members = std::vector<std::pair<std::string, std::string>>;

std::string string(std::string_view text);

/// `null` unless it is there and finite.
std::string number(std::optional<double> value);

std::string array(const std::vector<std::string>& items);
std::string object(const Members& members);

/// An object with a line for each member.
std::string document(const Members& members);

}  // namespace sfumato::json
