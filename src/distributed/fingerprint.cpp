#include "distributed/fingerprint.hpp"

#include <fmt/format.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <ranges>
#include <unordered_map>
#include <utility>

#include "distributed/bytes.hpp"
#include "io/file.hpp"
#include "scene/schema/members.hpp"

namespace sfumato {
namespace {

/// Whether a type has no padding and no pointers, so that its bytes can be digested as they are.
template <class T>
constexpr bool kIsFlat = std::is_arithmetic_v<T> || std::is_enum_v<T>;
template <class T, std::size_t N>
constexpr bool kIsFlat<std::array<T, N>> = kIsFlat<T>;

std::uint64_t chain(std::uint64_t first, std::uint64_t second) {
  return digest_of(bytes_of(std::array{first, second}));
}

/// Digests any part of a scene.
class Digester {
 public:
  template <class T>
  std::uint64_t of(const T& value) {
    if constexpr (kIsFlat<T>) {
      return digest_of(bytes_of(value));
    } else if constexpr (std::ranges::range<T>) {
      return of_range(value);
    } else {
      return of_struct(value);
    }
  }

  static std::uint64_t of(const std::filesystem::path& /*where_it_was*/) { return 0; }

  template <class T>
  std::uint64_t of(const std::optional<T>& value) {
    return value ? chain(1, of(*value)) : 0;
  }

  template <class A, class B>
  std::uint64_t of(const std::pair<A, B>& pair) {
    const std::uint64_t first = of(pair.first);
    return chain(first, of(pair.second));
  }

  template <class... T>
  std::uint64_t of(const std::variant<T...>& variant) {
    return chain(variant.index(), std::visit([this](const auto& value) { return this->of(value); }, variant));
  }

  /// Models, meshes and bitmaps may be shared, and each is read once.
  template <class T>
  std::uint64_t of(const std::shared_ptr<const T>& asset) {
    if (!asset) return 0;
    if (const auto known = known_.find(asset.get()); known != known_.end()) return known->second;
    const std::uint64_t digest = of(*asset);
    assets_ = chain(assets_, digest);
    return known_[asset.get()] = digest;
  }

  /// The digest of all the models, meshes and bitmaps that were met so far, in that order.
  [[nodiscard]] std::uint64_t assets() const { return assets_; }

 private:
  template <class Range>
  std::uint64_t of_range(const Range& range) {
    using Item = std::ranges::range_value_t<Range>;
    if constexpr (std::ranges::contiguous_range<Range> && kIsFlat<Item>) {
      return digest_of(bytes_of(std::span<const Item>{range}));
    } else {
      std::uint64_t digest = 0;
      for (const Item& item : range) digest = chain(digest, of(item));
      return digest;
    }
  }

  /// A sum over the members that are not at their default, each digested with its name.
  template <class T>
  std::uint64_t of_struct(const T& whole) {
    static const std::vector<std::uint64_t> defaults = [this] {
      std::vector<std::uint64_t> all;
      schema::for_each_member(schema::defaults<T>(),
                              [&](auto, const auto& member) { all.push_back(this->of(member)); });
      return all;
    }();
    std::uint64_t sum = 0;
    auto of_default = defaults.begin();
    schema::for_each_member(whole, [&](std::string_view name, const auto& member) {
      if (const std::uint64_t digest = this->of(member); digest != *of_default++) sum += chain(digest_of(name), digest);
    });
    return sum;
  }

  std::unordered_map<const void*, std::uint64_t> known_;
  std::uint64_t assets_ = 0;
};

}  // namespace

std::uint64_t digest_of(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

Fingerprint fingerprint_of(const Scene& given, const ResolvedScene& resolved_scene, bool denoises) {
  Digester digester;
  const std::uint64_t mask = given.settings.mask ? digest_of(read_file(*given.settings.mask)) : 0;
  const auto digest_parts = [&](Scene scene) {
    Settings settings = std::exchange(scene.settings, {});
    Fingerprint print;
    print.scene = digester.of(scene);
    print.assets = chain(digester.assets(), mask);
    print.budget = digester.of(std::array{std::exchange(settings.samples, {}), std::exchange(settings.noise, {}),
                                          std::exchange(settings.time, {})});
    print.shard = std::exchange(settings.shard, {}).value_or(print.shard);
    if (settings.frames) settings.frames = {0, 0};  // a frame is the same in any range
    settings.threads = {};
    settings.denoise = denoises;
    print.settings = digester.of(settings);
    return print;
  };
  Fingerprint print = digest_parts(resolved_scene.scene);
  const Fingerprint without_studio = digest_parts(given);
  print.given = chain(chain(without_studio.settings, without_studio.scene), mask);
  print.revisions = revisions_of(given);
  return print;
}

std::optional<std::string> job_difference(const Fingerprint& one, const Fingerprint& other) {
  // Two studios make different scenes of the same input, so then the input decides, where it is known.
  const bool same_studio = one.revisions.studio == other.revisions.studio;
  if (same_studio || one.given == 0 || other.given == 0) {
    if (one.settings != other.settings) return "its settings differ";
    if (one.assets != other.assets) return "its models, textures or maps differ";
    if (one.scene != other.scene && same_studio) return "its camera, lights, objects or materials differ";
  } else if (one.given != other.given) {
    return "its scene or its settings differ";
  }
  if (one.frame != other.frame) return fmt::format("it is of frame {}, not {}", one.frame, other.frame);
  if (one.shard != other.shard) {
    return fmt::format("it is of shard {}/{}, not {}/{}", one.shard[0], one.shard[1], other.shard[0], other.shard[1]);
  }
  return std::nullopt;
}

std::optional<std::string> light_difference(const Fingerprint& one, const Fingerprint& other) {
  const auto differs_in = [&](std::string_view part, std::uint32_t Revisions::* revision) {
    return fmt::format("it was rendered with revision {} of the {}, not {}", one.revisions.*revision, part,
                       other.revisions.*revision);
  };
  if (one.revisions.transport != other.revisions.transport) return differs_in("light transport", &Revisions::transport);
  if (one.settings == other.settings && one.assets == other.assets && one.scene == other.scene) return std::nullopt;
  return differs_in("automatic framing and studio", &Revisions::studio);
}

std::optional<std::string> difference_between(const Fingerprint& one, const Fingerprint& other) {
  const std::optional<std::string> of_job = job_difference(one, other);
  return of_job ? of_job : light_difference(one, other);
}

std::uint64_t frame_digest(const Fingerprint& print) {
  return digest_of(bytes_of(print).substr(0, offsetof(Fingerprint, revisions))) + (print.revisions.transport - 1);
}

}  // namespace sfumato
