#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "io/parse.hpp"
#include "io/scene_file/scene_tree.hpp"

namespace sfumato::scene_file {
namespace {

constexpr std::string_view kByteOrderMark = "\ufeff";

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool starts_key(char c) {
  return is_digit(c) || ((c | ' ') >= 'a' && (c | ' ') <= 'z') || c == '_' || c == '-' || c == '"' || c == '\'';
}

/// The length of the string that `text` starts with. One that is not closed ends with its line, or with the text.
std::size_t string_length(std::string_view text) {
  const char quote = text.front();
  const bool spans_lines = text.starts_with(std::string(3, quote));
  const std::string_view mark = text.substr(0, spans_lines ? 3 : 1);
  std::size_t end = mark.size();
  while (end < text.size() && !text.substr(end).starts_with(mark)) {
    if (text[end] == '\n' && !spans_lines) return end;
    end += quote == '"' && text[end] == '\\' ? 2 : 1;
  }
  return std::min(spans_lines ? text.find_first_not_of(quote, end) : end + 1, text.size());
}

/// Walks over what is outside strings and comments.
class Walker {
 public:
  explicit Walker(std::shared_ptr<const Source> source) : source_(std::move(source)), text_(source_->text) {
    if (text_.starts_with(kByteOrderMark)) text_.remove_prefix(kByteOrderMark.size());
  }

  void walk() {
    while (place_ < text_.size()) {
      const std::string_view rest = text_.substr(place_);
      if (rest.front() == '"' || rest.front() == '\'') {
        place_ += string_length(rest);
      } else if (rest.front() == '#') {
        place_ += std::min(rest.find('\n'), rest.size());
      } else {
        look_at(rest);
        ++place_;
      }
    }
  }

 private:
  void look_at(std::string_view rest) {
    const char c = rest.front();
    if (static_cast<unsigned char>(c) >= 0x80) refuse_letter(rest);
    if (c == ',' && brackets_ == 0 && is_in_value_ && rest.size() > 1 && is_digit(rest[1])) {
      refuse("this number has a comma in it", "write decimals with a point, as in 2.8, and lists in [brackets]");
    }
    if (c == '[' && brackets_ == 0 && !is_in_value_) {
      const std::size_t name = rest.find_first_not_of(" \t", rest.starts_with("[[") ? 2 : 1);
      if (name < rest.size() && static_cast<unsigned char>(rest[name]) < 0x80 && !starts_key(rest[name])) {
        refuse("this table has no name", "write it as in [camera] or [[object]]");
      }
    }

    if (c == '[' || c == '{') ++brackets_;
    if ((c == ']' || c == '}') && brackets_ > 0) --brackets_;
    if (brackets_ == 0 && (c == '=' || c == '\n')) is_in_value_ = c == '=';
    dots_ = c == '=' || c == ',' || c == '\n' ? 0 : dots_ + (c == '.' ? 1 : 0);
    if (brackets_ > kMostDepth || dots_ >= kMostDepth) {
      refuse(fmt::format("this is nested more than {} deep", kMostDepth), "check the brackets and the dots");
    }
  }

  [[noreturn]] void refuse_letter(std::string_view rest) const {
    const auto is_one_of = [&](std::initializer_list<std::string_view> letters) {
      return std::ranges::any_of(letters, [&](std::string_view letter) { return rest.starts_with(letter); });
    };
    if (is_one_of({"“", "”", "„", "‘", "’", "«", "»"})) {
      refuse("this is a curly quote", "write \" or ', and keep the editor from changing them");
    }
    if (is_one_of({"−", "–", "—"})) refuse("this is a typographic dash", "write a minus as -");
    if (is_one_of({"\u00a0", "\u2009", "\u200b", "\u202f", "\u3000", kByteOrderMark})) {
      refuse("this is a special space, as pasted from a web page", "delete it, or type an ordinary one");
    }
    refuse("TOML allows this character only in quotes",
           R"(put a name in quotes, as in [material."érable"], and write numbers with no unit)");
  }

  [[noreturn]] void refuse(std::string problem, std::string remedy) const {
    const std::string_view before = text_.substr(0, place_);
    const std::string_view line = before.substr(before.rfind('\n') + 1);
    const Place place{source_, static_cast<int>(std::ranges::count(before, '\n')) + 1, characters_in(line) + 1, 1};
    fail(place, std::move(problem), std::move(remedy));
  }

  std::shared_ptr<const Source> source_;
  std::string_view text_;
  std::size_t place_ = 0;
  int brackets_ = 0;
  int dots_ = 0;
  bool is_in_value_ = false;
};

}  // namespace

void check_toml(const std::shared_ptr<const Source>& source) {
  const std::string_view text = source->text;
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff") || text.find('\0') < 2) {
    throw Error{{{source->name}, "this file is in UTF-16", "save it again as UTF-8"}};
  }
  if (!text.empty()) require_content(text, source->name);
  Walker{source}.walk();
}

}  // namespace sfumato::scene_file
