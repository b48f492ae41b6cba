// The parts of a scene by the scene file's keys, for editors and for other languages.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "sfumato/scene.hpp"

namespace sfumato {

struct Entry;
using Entries = std::vector<Entry>;

/// What stands where a scene file would name a file. A Texture stands for the image of a material's key.
using Asset = std::variant<std::shared_ptr<const Model>, std::shared_ptr<const Bitmap>, Texture>;

/// A key and its value. The items of a list have no keys.
struct Entry {
  struct List {
    Entries items{};
  };
  struct Table {
    Entries entries{};
  };
  using Data = std::variant<std::monostate, bool, std::int64_t, double, std::string, List, Table, Asset>;

  std::string key{};
  Data data{};  ///< Empty if the key is not set.
};

/// Every key that the part has. Settings are `[image]` and `[render]` together.
Entries keys_of(const Settings& settings);
Entries keys_of(const Camera& camera);
Entries keys_of(const Environment& environment);
Entries keys_of(const Material& material);
Entries keys_of(const Object& object);
Entries keys_of(const Light& light);

/// The part with some keys changed. They are checked as overrides are, and displace those that they contradict. An
/// empty value brings back the default. Throws Error.
Settings edited(const Settings& settings, const Entries& changes);
Camera edited(const Camera& camera, const Entries& changes);
Environment edited(const Environment& environment, const Entries& changes);
Material edited(const Material& material, const Entries& changes);
Object edited(const Object& object, const Entries& changes);
Light edited(const Light& light, const Entries& changes);

/// As `edited`, by the names of options(). `up` is not among them, since it applies while a model is loaded.
Scene with_options(Scene scene, const Entries& changes);

}  // namespace sfumato
