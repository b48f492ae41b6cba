#include "io/gltf/json.hpp"

#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <variant>

namespace sfumato::gltf {

/// glTF refers to everything by index, and simdjson's own tree can neither jump to an entry nor name its parent.
struct JsonValue {
  struct List : std::vector<JsonValue> {};
  struct Object : std::vector<JsonValue> {};

  const JsonValue* parent = nullptr;
  std::string_view key;  ///< At the root, the name of the file.
  std::variant<bool, double, std::string_view, List, Object> content;
};

namespace {

using List = JsonValue::List;
using Object = JsonValue::Object;

void copy_tree(simdjson::dom::element from, JsonValue& to) {
  std::vector<simdjson::dom::element> sources;
  std::vector<JsonValue>* children = nullptr;
  const auto add_child = [&](std::string_view key, simdjson::dom::element source) {
    children->push_back({&to, key, {}});
    sources.push_back(source);
  };
  if (from.is_object()) {
    children = &to.content.emplace<Object>();
    for (const auto [key, member] : simdjson::dom::object(from)) {
      if (key != "extras" && !member.is_null()) add_child(key, member);
    }
  } else if (from.is_array()) {
    children = &to.content.emplace<List>();
    for (const simdjson::dom::element item : simdjson::dom::array(from)) add_child({}, item);
  } else if (from.is_string()) {
    to.content = from.get_string().value();
  } else if (from.is_number()) {
    to.content = from.get_double().value();
  } else if (from.is_bool()) {
    to.content = from.get_bool().value();
  }
  // Only now have the children stopped moving, so that theirs may point to them.
  for (std::size_t i = 0; i < sources.size(); ++i) copy_tree(sources[i], (*children)[i]);
}

}  // namespace

struct JsonFile::Storage {
  std::string name;
  simdjson::dom::document strings;
  JsonValue root;
};

JsonFile::JsonFile(std::string_view text, const std::filesystem::path& file) : storage_(std::make_unique<Storage>()) {
  simdjson::dom::parser parser;
  simdjson::dom::element top;
  if (const auto fault = parser.parse_into_document(storage_->strings, text.data(), text.size()).get(top)) {
    throw Error{{{file},
                 fmt::format("this is not valid JSON: {}", simdjson::error_message(fault)),
                 "check that it is a glTF file, in UTF-8, and that all of it was copied"}};
  }
  storage_->name = file.string();
  storage_->root.key = storage_->name;
  copy_tree(top, storage_->root);
}

JsonFile::~JsonFile() = default;

Json JsonFile::root() const { return Json{&storage_->root}; }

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
  const auto found = std::ranges::find(members, key, &JsonValue::key);
  return found == members.end() ? Json{value_, key} : Json{&*found};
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
