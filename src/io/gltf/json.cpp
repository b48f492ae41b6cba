#include "io/gltf/json.hpp"

#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <new>
#include <nlohmann/json.hpp>
#include <sstream>
#include <utility>
#include <variant>

#include "io/parse.hpp"
#include "io/text.hpp"
#include "sfumato/limits.hpp"
#include "util/require.hpp"
#include "util/stop.hpp"

namespace sfumato::gltf {

/// glTF refers to everything by index, and simdjson's own tree can neither jump to an entry nor name its parent.
/// nlohmann's could serve, but takes up to twice as long to build, and seven times as long for embedded buffers.
struct JsonValue {
  struct List : std::vector<JsonValue> {};
  struct Object : std::vector<JsonValue> {};  ///< Sorted by key.

  const JsonValue* parent = nullptr;
  std::string_view key;  ///< At the root, the name of the file.
  std::variant<bool, double, std::string_view, List, Object> content;
};

namespace {

using List = JsonValue::List;
using Object = JsonValue::Object;

void copy_tree(simdjson::dom::element from, JsonValue& to) {
  check_stop_in_loop();
  using Source = std::pair<std::string_view, simdjson::dom::element>;
  std::vector<Source> sources;
  std::vector<JsonValue>* children = nullptr;
  if (from.is_object()) {
    children = &to.content.emplace<Object>();
    for (const auto [key, member] : simdjson::dom::object(from)) {
      if (key != "extras" && !member.is_null()) sources.emplace_back(key, member);
    }
    std::ranges::sort(sources, {}, &Source::first);
  } else if (from.is_array()) {
    children = &to.content.emplace<List>();
    for (const simdjson::dom::element item : simdjson::dom::array(from)) sources.emplace_back("", item);
  } else if (from.is_string()) {
    to.content = from.get_string().value();
  } else if (from.is_number()) {
    to.content = from.get_double().value();
  } else if (from.is_bool()) {
    to.content = from.get_bool().value();
  }
  if (children == nullptr) return;
  children->reserve(sources.size());  // so that they stay where their own children point
  for (const auto& [key, source] : sources) copy_tree(source, children->emplace_back(JsonValue{&to, key, {}}));
}

/// Some exporters write names in their system's own encoding. So escaped, a URI still leads to its file.
std::string escaped(std::string_view text) {
  std::string ascii;
  for (const char c : text) {
    if (static_cast<unsigned char>(c) < 0x80) {
      ascii += c;
    } else {
      ascii += fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
  }
  return ascii;
}

/// simdjson tells only that a text is invalid, so nlohmann's slower parser reads it again to tell where and why.
Error syntax_error(std::string_view text, simdjson::error_code code, const std::filesystem::path& file) {
  const auto invalid = [](const Location& where, std::string_view problem) {
    return Error{{where, fmt::format("this is not valid JSON: {}", problem), "correct it, or export the model again"}};
  };
  std::istringstream stream{std::string{text}};
  const auto last_read = [&] {
    return Text{text, file}.locate(text.substr(stream.eof() ? text.size() : std::size_t(stream.tellg()) - 1, 1));
  };
  const auto keep_nothing = [&](int depth, auto&&...) {
    check_stop_in_loop();
    if (depth > limits::kNesting) throw invalid(last_read(), "its brackets are nested too deeply");
    return false;
  };
  try {
    std::ignore = nlohmann::json::parse(stream, keep_nothing);
    return invalid({file}, simdjson::error_message(code));
  } catch (const nlohmann::json::exception& error) {
    if (stream.eof()) return Error{{last_read(), "the file is cut off: its JSON stops short", kCopyAgain}};
    // The message is "[id] place - problem; last read: text", or "[id] problem". The Location shows the rest.
    std::string_view problem = error.what();
    problem = problem.substr(0, problem.find("; last read"));
    const std::size_t dash = problem.find(" - ");
    return invalid(last_read(), problem.substr(dash != std::string_view::npos ? dash + 3 : problem.find(' ') + 1, 200));
  }
}

}  // namespace

struct JsonFile::Storage {
  std::string name;
  simdjson::dom::document strings;
  JsonValue root;
  bool was_escaped = false;
};

JsonFile::JsonFile(std::string_view text, const std::filesystem::path& file) : storage_(std::make_unique<Storage>()) {
  const auto values = std::ranges::count_if(text, [](char c) { return c == ',' || c == '[' || c == '{'; });
  require_memory(2 * (double(values) * sizeof(JsonValue) + double(text.size())), "its JSON", {file});
  storage_->was_escaped = !simdjson::validate_utf8(text.data(), text.size());
  const std::string ascii = storage_->was_escaped ? escaped(text) : "";
  if (storage_->was_escaped) text = ascii;

  simdjson::dom::parser parser;
  simdjson::dom::element top;
  const auto fault = parser.parse_into_document(storage_->strings, text.data(), text.size()).get(top);
  if (fault == simdjson::MEMALLOC) throw std::bad_alloc{};
  if (fault != simdjson::SUCCESS) throw syntax_error(text, fault, file);
  storage_->name = file.string();
  storage_->root.key = storage_->name;
  copy_tree(top, storage_->root);
}

JsonFile::~JsonFile() = default;

Json JsonFile::root() const { return Json{&storage_->root}; }

bool JsonFile::was_escaped() const { return storage_->was_escaped; }

template <class T>
const T& Json::as(std::string_view kind) const {
  if (!*this) fail("is missing");
  const T* content = std::get_if<T>(&value_->content);
  if (content == nullptr) fail(fmt::format("must be {}", kind));
  return *content;
}

Json Json::operator[](std::string_view key) const {
  if (!*this) return *this;
  const auto& members = as<Object>("an object");
  const auto found = std::ranges::lower_bound(members, key, {}, &JsonValue::key);
  return found == members.end() || found->key != key ? Json{value_, key} : Json{&*found};
}

std::vector<Json> Json::items() const {
  if (!*this) return {};
  std::vector<Json> entries;
  for (const JsonValue& item : as<List>("a list")) entries.emplace_back(&item);
  return entries;
}

std::vector<Json> Json::exactly(std::size_t count) const {
  std::vector<Json> entries = items();
  if (entries.size() != count) fail(fmt::format("has {} entries, and must have {}", entries.size(), count));
  return entries;
}

std::size_t Json::position() const { return value_ - std::get<List>(value_->parent->content).data(); }

Json Json::in(const Json& list) const {
  const std::size_t index = whole();
  const std::size_t count = list ? list.as<List>("a list").size() : 0;
  if (index >= count) fail(fmt::format("refers to {}[{}], but the list has {} entries", list.path(), index, count));
  return Json{&list.as<List>("a list")[index]};
}

double Json::number() const {
  constexpr double kLargest = std::numeric_limits<float>::max();
  return std::clamp(as<double>("a number"), -kLargest, kLargest);
}

std::size_t Json::whole() const {
  const double value = number();
  if (value < 0 || value > 0x1p48 || value != std::floor(value)) {
    fail(fmt::format("is {}, and must be a whole number from 0 to 2^48", value));
  }
  return static_cast<std::size_t>(value);
}

std::string_view Json::text() const { return as<std::string_view>("a string"); }

bool Json::is_true() const { return *this && as<bool>("true or false"); }

bool Json::is_object() const { return *this && std::holds_alternative<Object>(value_->content); }

std::string Json::signature() const {
  if (!*this) return "";
  if (const auto* value = std::get_if<double>(&value_->content)) return fmt::to_string(*value);
  const std::vector<JsonValue>* children = std::get_if<List>(&value_->content);
  if (children == nullptr) children = std::get_if<Object>(&value_->content);
  if (children == nullptr) return "?";
  std::string joined;
  for (const JsonValue& child : *children) joined += fmt::format("{}({})", child.key, Json{&child}.signature());
  return joined;
}

Json Json::root() const { return value_->parent == nullptr ? Json{value_} : Json{value_->parent}.root(); }

std::string Json::path() const {
  if (*this && value_->parent == nullptr) return "";
  const Json owner{*this ? value_->parent : value_};
  const std::string above = owner.path();
  if (std::holds_alternative<List>(owner.value_->content)) return fmt::format("{}[{}]", above, position());
  return fmt::format("{}{}{}", above, above.empty() ? "" : ".", *this ? value_->key : missing_key_);
}

Diagnostic Json::diagnose(std::string_view problem, std::string_view remedy) const {
  const std::string place = path();
  return {{root().value_->key}, fmt::format("{} {}", place.empty() ? "the file" : place, problem), std::string{remedy}};
}

void Json::fail(std::string_view problem, std::string_view remedy) const { throw Error{diagnose(problem, remedy)}; }

}  // namespace sfumato::gltf
