#pragma once

#include <map>
#include <string>
#include <string_view>

namespace sfumato::test {

/// Gives any bytes to one of our parsers, and uses what comes out. It may throw Error, and nothing else.
using FuzzTarget = void (*)(std::string_view bytes);

/// By the extension of the files that each reads.
const std::map<std::string, FuzzTarget, std::less<>>& fuzz_targets();

}  // namespace sfumato::test
