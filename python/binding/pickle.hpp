// Models, pictures and frames as bytes, to pass between processes that run the same version.
#pragma once

#include <algorithm>
#include <cstring>
#include <map>
#include <stdexcept>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <variant>

#include "binding.hpp"
#include "sfumato/merge.hpp"

namespace sfumato::python {

// The structured binding stops compiling when a struct gains a member that is not listed here.
#define SFUMATO_MEMBERS(Type, ...) \
  inline auto members(Type& all) { \
    auto& [__VA_ARGS__] = all;     \
    return std::tie(__VA_ARGS__);  \
  }
// NOLINTBEGIN(bugprone-macro-parentheses)
SFUMATO_MEMBERS(Bitmap, size, channels, precision, texels)
SFUMATO_MEMBERS(Channel, node, property, interpolation, times, values)
SFUMATO_MEMBERS(Clip, name, channels)
SFUMATO_MEMBERS(Frame, color, display, samples, edges, edge_threshold, statistics, complete, passes, id_names,
                calibration, stamp, shard)
SFUMATO_MEMBERS(Image, size, pixels)
SFUMATO_MEMBERS(Layer, channels, values)
SFUMATO_MEMBERS(Material, name, color, roughness, metallic, specular, specular_color, ior, transmission, thin,
                attenuation_color, attenuation_distance, emission, emits_from_back, unlit, opacity, opacity_cutoff,
                normal, clearcoat, clearcoat_roughness, clearcoat_normal, sheen, sheen_roughness, anisotropy,
                anisotropy_rotation, iridescence, iridescence_thickness, iridescence_ior)
SFUMATO_MEMBERS(Mesh, topology, indices, positions, normals, tangents, uvs, colors, radius, joint_sets, morph_targets)
SFUMATO_MEMBERS(Model, file, up, nodes, materials, skins, clips, variants)
SFUMATO_MEMBERS(MorphTarget, positions, normals, tangents)
SFUMATO_MEMBERS(Node, name, parent, transform, matrix, parts, instances, skin, morph_weights, camera, lamp)
SFUMATO_MEMBERS(Part, mesh, material, variant_materials)
SFUMATO_MEMBERS(Picture, asset)
SFUMATO_MEMBERS(Shared<Model>, pointer)
SFUMATO_MEMBERS(Skin, joints, inverse_bind_matrices)
SFUMATO_MEMBERS(Statistics, camera_rays, rays, supersampling_rays, noise, denoised, isa, threads, seconds, rounds,
                bytes_shared, serial_seconds)
SFUMATO_MEMBERS(Texture, bitmap, srgb, channel, gain, bias, uv_set, uv_transform, wrap, nearest)
SFUMATO_MEMBERS(Textured<Color>, factor, texture)
SFUMATO_MEMBERS(Textured<float>, factor, texture)
// NOLINTEND(bugprone-macro-parentheses)
#undef SFUMATO_MEMBERS

template <class A, class B>
auto members(std::pair<A, B>& pair) {
  return std::tie(pair.first, pair.second);
}

/// One walk over a value, which either writes it or fills it in.
class Archive {
 public:
  Archive() = default;
  explicit Archive(std::string_view input) : reads_(true), input_(input) {}

  [[nodiscard]] const std::string& output() const { return output_; }

  template <class T>
  void pass(T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      pass_bytes(static_cast<void*>(&value), sizeof value);
    } else if constexpr (std::ranges::range<T>) {
      pass_items(value);
    } else {
      std::apply([&](auto&... member) { (pass(member), ...); }, members(value));
    }
  }

  void pass(std::filesystem::path& path) { assign(path, passed(path.string())); }

  void pass(std::vector<bool>& flags) {
    const auto bytes = passed(std::vector<char>(flags.begin(), flags.end()));
    assign(flags, std::vector<bool>(bytes.begin(), bytes.end()));
  }

  template <class T>
  void pass(std::optional<T>& value) {
    if (passed(value.has_value())) pass(reads_ ? value.emplace() : *value);
  }

  template <class... Ts>
  void pass(std::variant<Ts...>& value) {
    assign(value, std::array{std::variant<Ts...>{Ts{}}...}.at(passed(value.index())));
    std::visit([&](auto& held) { pass(held); }, value);
  }

  template <class K, class V>
  void pass(std::map<K, V>& map) {
    std::vector<K> keys;
    std::ranges::transform(map, std::back_inserter(keys), [](const auto& entry) { return entry.first; });
    for (const K& key : passed(keys)) pass(map[key]);
  }

  void pass(std::shared_ptr<const ShardData>& shard) {
    const std::string bytes = passed(shard ? pack_shard(*shard) : "");
    if (reads_ && !bytes.empty()) shard = unpack_shard(bytes);
  }

  /// What was shared stays so.
  template <class T>
  void pass(std::shared_ptr<const T>& pointer) {
    const auto [entry, is_new] = shared_.try_emplace(passed(static_cast<const void*>(pointer.get())));
    if (is_new && entry->first != nullptr) {
      const std::shared_ptr<T> target = reads_ ? std::make_shared<T>() : std::const_pointer_cast<T>(pointer);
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

 private:
  /// Other threads may be reading what is being written out, so that must stay untouched.
  void assign(auto& into, auto value) const {
    if (reads_) into = std::move(value);
  }

  template <class T>
  void pass_items(T& items) {
    if constexpr (requires { items.resize(0); }) items.resize(passed(items.size()));
    using Item = T::value_type;
    if constexpr (std::is_trivially_copyable_v<Item>) {
      pass_bytes(items.data(), items.size() * sizeof(Item));
    } else {
      for (Item& item : items) pass(item);
    }
  }

  void pass_bytes(void* data, std::size_t size) {
    if (!reads_) {
      output_.append(static_cast<const char*>(data), size);
      return;
    }
    if (input_.copy(static_cast<char*>(data), size) < size) throw std::invalid_argument{"the pickle is cut short"};
    input_.remove_prefix(size);
  }

  bool reads_ = false;
  std::string_view input_;
  std::string output_;
  std::map<const void*, std::shared_ptr<const void>> shared_;
};

template <class T>
void add_pickling(nb::class_<T>& type) {
  const auto pass = [](Archive& archive, T& value) {
    if (archive.passed(std::string{SFUMATO_VERSION}) != SFUMATO_VERSION) {
      throw std::invalid_argument{"the pickle was made by another version of Sfumato"};
    }
    archive.pass(value);
  };
  type.def("__getstate__", [=](T& value) {
    Archive archive;
    pass(archive, value);
    return to_bytes(archive.output());
  });
  type.def("__setstate__", [=](T* self, const nb::bytes& state) {
    Archive archive{{state.c_str(), state.size()}};
    T value;
    pass(archive, value);
    new (self) T{std::move(value)};
  });
}

}  // namespace sfumato::python
