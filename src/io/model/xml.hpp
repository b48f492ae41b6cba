// XML as a stream of tags, by Expat. Names lose the prefix of their namespace.
#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

#include "io/parse.hpp"
#include "sfumato/error.hpp"

struct XML_ParserStruct;

namespace sfumato {

/// A tag that opens. It lasts for one call.
struct XmlTag {
  std::string_view name;
  const char* const* attributes;  ///< Names and values in turn, and then null.
  XML_ParserStruct* parser;
  const std::filesystem::path& file;

  /// An attribute's value. Empty if the tag has no such attribute.
  std::string_view operator[](std::string_view attribute) const;

  [[nodiscard]] Location where() const;

  template <class T>
  [[nodiscard]] T to(std::string_view word) const {
    if (const auto value = to_number<T>(trimmed(word))) return *value;
    throw not_a_number(word, where());
  }
};

struct XmlHandlers {
  std::function<void(const XmlTag&)> open;
  std::function<void(std::string_view name)> close = [](std::string_view) {};
  std::function<void(std::string_view piece)> text{};  ///< What stands between tags, if it is wanted.
};

/// Throws if the text is not XML, or if a handler does. It reads no other file.
void read_xml(std::string_view text, const std::filesystem::path& file, const XmlHandlers& handlers);

}  // namespace sfumato
