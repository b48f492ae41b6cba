// Frames and assets as bytes, to pass between processes that run the same release.
#pragma once

#include <string>
#include <string_view>

namespace sfumato {

/// T is a Frame, an Asset or a std::shared_ptr<const Model>. What is shared within the value stays shared.
template <class T>
std::string pack(const T& value);

/// Throws UsageError if the bytes are cut short.
template <class T>
T unpack(std::string_view bytes);

}  // namespace sfumato
