#include "sfumato/pack.hpp"

#include <map>
#include <ranges>

#include "distributed/bytes.hpp"
#include "distributed/shard_file.hpp"
#include "scene/schema/members.hpp"
#include "sfumato/keys.hpp"
#include "sfumato/load.hpp"

namespace sfumato {
namespace schema {

SFUMATO_MEMBERS(Frame, color, display, samples, edges, edge_threshold, statistics, complete, passes, id_names,
                calibration, stamp, shard)
SFUMATO_MEMBERS(Image, size, pixels)
SFUMATO_MEMBERS(Layer, channels, values)
SFUMATO_MEMBERS(ShardData, job, background, wants_denoising, features)
SFUMATO_MEMBERS(Statistics, camera_rays, rays, supersampling_rays, noise, denoised, isa, threads, seconds, rounds,
                bytes_shared, serial_seconds)

}  // namespace schema
namespace {

/// One walk over a value, which fills it in if there is a reader, and otherwise writes it to `output`.
struct Archive {
  template <class T>
  void pass(T& value) {
    if constexpr (std::is_same_v<T, bool>) {
      assign(value, passed<char>(value) != 0);
    } else if constexpr (Plain<T>) {
      reader ? void(value = reader->take<T>()) : put(output, value);
    } else if constexpr (!std::ranges::range<T>) {
      schema::for_each_member(value, [this](std::string_view /*name*/, auto& member) { this->pass(member); });
    } else if constexpr (Plain<typename T::value_type>) {
      pass_records(value);
    } else {
      if constexpr (requires { value.resize(0); }) value.resize(passed(value.size()));
      for (auto& item : value) pass(item);
    }
  }

  template <class T>
  void pass_records(T& items) {
    using Item = T::value_type;
    if constexpr (std::is_same_v<T, std::string> || std::is_same_v<Item, bool>) {
      const auto bytes = passed(std::vector<char>(items.begin(), items.end()));
      assign(items, T(bytes.begin(), bytes.end()));
    } else {
      reader ? void(items = reader->take_array<Item>()) : put_array<Item>(output, items);
    }
  }

  void pass(std::filesystem::path& path) { assign(path, passed(path.string())); }

  template <class A, class B>
  void pass(std::pair<A, B>& pair) {
    pass(pair.first);
    pass(pair.second);
  }

  template <class T>
  void pass(std::optional<T>& value) {
    if (passed(value.has_value())) pass(reader ? value.emplace() : *value);
  }

  template <class... Ts>
  void pass(std::variant<Ts...>& value) {
    assign(value, std::array{std::variant<Ts...>{Ts{}}...}.at(passed(value.index())));
    std::visit([this](auto& held) { this->pass(held); }, value);
  }

  template <class K, class V>
  void pass(std::map<K, V>& map) {
    std::vector<K> keys;
    std::ranges::copy(std::views::keys(map), std::back_inserter(keys));
    for (const K& key : passed(keys)) pass(map[key]);
  }

  /// The writer's address identifies the target, which is passed only where it is first met.
  template <class T>
  void pass(std::shared_ptr<const T>& pointer) {
    const auto [entry, is_new] = targets.try_emplace(passed(reinterpret_cast<std::uintptr_t>(pointer.get())));
    if (is_new && entry->first != 0) {
      const std::shared_ptr<T> target = reader ? std::make_shared<T>() : std::const_pointer_cast<T>(pointer);
      entry->second = target;
      pass(*target);
    }
    assign(pointer, std::static_pointer_cast<const T>(entry->second));
  }

  template <class T>
  T passed(T value) {
    pass(value);
    return value;
  }

  /// Writing must leave the value untouched, since other threads may be reading it.
  void assign(auto& into, auto value) const {
    if (reader) into = std::move(value);
  }

  std::optional<ByteReader> reader{};
  std::string output{};
  std::map<std::uintptr_t, std::shared_ptr<const void>> targets{};
};

}  // namespace

template <class T>
std::string pack(const T& value) {
  Archive archive;
  archive.pass(const_cast<T&>(value));
  return std::move(archive.output);
}

template <class T>
T unpack(std::string_view bytes) try {
  return Archive{ByteReader{bytes, {.problem = "the bytes are cut short", .remedy = "send them again"}}}.passed(T{});
} catch (const Error& error) {
  throw UsageError{error.diagnostic()};
}

template std::string pack(const Frame&);
template std::string pack(const Asset&);
template std::string pack(const std::shared_ptr<const Model>&);
template Frame unpack(std::string_view);
template Asset unpack(std::string_view);
template std::shared_ptr<const Model> unpack(std::string_view);

}  // namespace sfumato
