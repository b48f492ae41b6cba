#include "io/model/xml.hpp"

#include <expat.h>
#include <fmt/format.h>

#include <exception>
#include <memory>
#include <new>

#include "sfumato/limits.hpp"
#include "util/require.hpp"
#include "util/stop.hpp"

namespace sfumato {
namespace {

std::string_view without_prefix(std::string_view name) { return name.substr(name.find(':') + 1); }

Location place_of(XML_Parser parser, const std::filesystem::path& file) {
  return {file, static_cast<int>(XML_GetCurrentLineNumber(parser))};
}

struct Parsing {
  XML_Parser parser;
  const std::filesystem::path& file;
  const XmlHandlers& handlers;
  int depth = 0;
  std::exception_ptr fault{};

  /// Runs a handler and keeps any exception for later, since none may pass through Expat, which is C.
  void guard(const auto& work) {
    try {
      if (!fault) work();
    } catch (...) {
      fault = std::current_exception();
      XML_StopParser(parser, XML_FALSE);
    }
  }

  static void open(void* self, const char* name, const char** attributes) {
    Parsing& parsing = *static_cast<Parsing*>(self);
    parsing.guard([&] {
      check_stop_in_loop();
      const XmlTag tag{without_prefix(name), attributes, parsing.parser, parsing.file};
      if (++parsing.depth > limits::kNesting)
        require_at_most(parsing.depth, limits::kNesting, "levels of tags", tag.where());
      parsing.handlers.open(tag);
    });
  }

  static void close(void* self, const char* name) {
    Parsing& parsing = *static_cast<Parsing*>(self);
    --parsing.depth;
    parsing.guard([&] { parsing.handlers.close(without_prefix(name)); });
  }

  static void text(void* self, const char* piece, int length) {
    Parsing& parsing = *static_cast<Parsing*>(self);
    parsing.guard([&] { parsing.handlers.text({piece, piece + length}); });
  }
};

}  // namespace

std::string_view XmlTag::operator[](std::string_view attribute) const {
  for (const char* const* pair = attributes; *pair != nullptr; pair += 2) {
    if (without_prefix(pair[0]) == attribute) return pair[1];
  }
  return {};
}

Location XmlTag::where() const { return place_of(parser, file); }

void read_xml(std::string_view text, const std::filesystem::path& file, const XmlHandlers& handlers) {
  const std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser{XML_ParserCreate(nullptr), XML_ParserFree};
  if (!parser) throw std::bad_alloc{};
  Parsing parsing{parser.get(), file, handlers};
  XML_SetUserData(parser.get(), &parsing);
  XML_SetElementHandler(parser.get(), Parsing::open, Parsing::close);
  if (handlers.text) XML_SetCharacterDataHandler(parser.get(), Parsing::text);

  for (bool is_last = false; !is_last;) {
    check_stop();
    const std::string_view piece = text.substr(0, 1 << 24);  // Expat copies each
    text.remove_prefix(piece.size());
    is_last = text.empty();
    if (XML_Parse(parser.get(), piece.data(), static_cast<int>(piece.size()), XML_Bool{is_last}) == XML_STATUS_OK)
      continue;
    if (parsing.fault) std::rethrow_exception(parsing.fault);
    throw Error{{place_of(parser.get(), file),
                 fmt::format("the XML is cut off or damaged: {}", XML_ErrorString(XML_GetErrorCode(parser.get()))),
                 kCopyAgain}};
  }
}

}  // namespace sfumato
