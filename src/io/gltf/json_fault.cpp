#include "io/gltf/json_fault.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>

#include "io/parse.hpp"
#include "sfumato/limits.hpp"

namespace sfumato::gltf {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// JSON allows no zero in front, and no point without a digit on each side.
bool is_number(std::string_view word) {
  if (word.starts_with('-')) word.remove_prefix(1);
  if (word.empty() || !is_digit(word[0]) || (word[0] == '0' && word.size() > 1 && is_digit(word[1]))) return false;
  const std::size_t point = word.find('.');
  if (point != std::string_view::npos && (point + 1 == word.size() || !is_digit(word[point + 1]))) return false;
  return std::isfinite(to_number<double>(word).value_or(NAN));
}

/// Each step returns whether the text is still good.
class Checker {
 public:
  explicit Checker(std::string_view text) : rest_(text) {}

  std::optional<JsonFault> check() {
    if (value(0) && !trimmed(rest_).empty()) fail("this comes after the end of the JSON");
    return fault_;
  }

 private:
  void skip_spaces() { rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size())); }

  bool take(char mark) {
    skip_spaces();
    const bool is_next = rest_.starts_with(mark);
    if (is_next) rest_.remove_prefix(1);
    return is_next;
  }

  bool fail(std::string_view problem, std::size_t length = 1) {
    fault_ = {rest_.substr(0, length), problem};
    return false;
  }

  bool value(int depth) {
    if (depth > limits::kNesting) return fail("its brackets are nested too deeply");
    if (take('"')) return rest_of_string();
    if (take('[')) return rest_of(']', [&] { return value(depth + 1); });
    if (take('{')) return rest_of('}', [&] { return key() && value(depth + 1); });

    const std::string_view word = rest_.substr(0, rest_.find_first_of(",]} \t\r\n"));
    if (word != "true" && word != "false" && word != "null" && !is_number(word)) {
      return fail("a value must stand here, and any number must be finite", std::max<std::size_t>(word.size(), 1));
    }
    rest_.remove_prefix(word.size());
    return true;
  }

  bool key() {
    if (!take('"')) return fail("a name in double quotes must stand here");
    return rest_of_string() && (take(':') || fail("a colon must stand here"));
  }

  template <class Entry>
  bool rest_of(char closer, const Entry& entry) {
    if (take(closer)) return true;
    do {
      if (!entry()) return false;
    } while (take(','));
    return take(closer) || fail("a comma or a closing bracket must stand here");
  }

  bool rest_of_string() {
    for (; !rest_.starts_with('"'); rest_.remove_prefix(1)) {
      if (rest_.empty() || static_cast<unsigned char>(rest_[0]) < ' ') return fail("a string is not closed");
      if (rest_[0] != '\\' || rest_.size() == 1) continue;
      const bool is_code = rest_[1] == 'u' && std::ranges::all_of(rest_.substr(2, 4), [](unsigned char c) {
                             return std::isxdigit(c) != 0;
                           });
      if (!is_code && std::string_view{R"("\/bfnrt)"}.find(rest_[1]) == std::string_view::npos) {
        return fail("a backslash in a string must be doubled", 2);
      }
      rest_.remove_prefix(1);
    }
    rest_.remove_prefix(1);
    return true;
  }

  std::string_view rest_;
  std::optional<JsonFault> fault_;
};

}  // namespace

std::optional<JsonFault> first_fault(std::string_view text) { return Checker{text}.check(); }

}  // namespace sfumato::gltf
