#include "io/three_mf/assembly.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sfumato/limits.hpp"
#include "util/require.hpp"

namespace sfumato {
namespace {

struct Unfolded {
  double bytes = 0;
  int levels = 0;  ///< 0 until it is known.
  bool is_begun = false;
};

class Unfolder {
 public:
  Unfolder(std::span<const Assembly> assemblies, const std::filesystem::path& file)
      : assemblies_(assemblies), where_{file}, known_(assemblies.size()) {}

  Unfolded measure(std::size_t index, int levels_above) {
    Unfolded& known = known_[index];
    require_at_most(levels_above + std::max(known.levels, 1), limits::kNesting, "levels of nodes", where_);
    if (known.levels > 0) return known;
    const Assembly& assembly = assemblies_[index];
    if (known.is_begun) {
      throw Error{{where_, fmt::format("'{:.100}' contains itself", assembly.name), "export the model again"}};
    }
    known.is_begun = true;
    Unfolded whole{.bytes = assembly.bytes, .levels = 1};
    for (const std::size_t member : assembly.members) {
      const Unfolded part = measure(member, levels_above + 1);
      whole.bytes = std::min(whole.bytes + part.bytes, 1e21);  // so that a message can print it
      whole.levels = std::max(whole.levels, part.levels + 1);
    }
    return known = whole;
  }

 private:
  std::span<const Assembly> assemblies_;
  Location where_;
  std::vector<Unfolded> known_;
};

}  // namespace

double unfolded_bytes(std::span<const Assembly> assemblies, std::size_t root, const std::filesystem::path& file) {
  return Unfolder{assemblies, file}.measure(root, 0).bytes;
}

}  // namespace sfumato
