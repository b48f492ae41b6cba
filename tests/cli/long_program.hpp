#pragma once

#include <chrono>
#include <thread>

#include "cli/program.hpp"
#include "io/parse.hpp"
#include "long_render/scene.hpp"

namespace sfumato::test {

inline Words operator+(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

inline const Words kRender{SFUMATO_PROGRAM, "render", "scene.toml"};
inline const Words kCheckpointOften{"--checkpoint", "saved", "--checkpoint-every", "0.01"};

/// The program, with a scene that takes long enough to be stopped.
class LongProgram : public Program {
 protected:
  LongProgram() {
    folder.write("scene.toml", kLongScene);
    folder.write("wedge.obj", kWedge);
  }

  template <class Condition>
  static void wait_until(Condition condition) {
    for (int waits = 0; !condition(); ++waits) {
      ASSERT_LT(waits, 30'000);
      std::this_thread::sleep_for(std::chrono::milliseconds{1});
    }
  }

  /// From its place in the format that docs/long-renders.md gives.
  [[nodiscard]] std::uint64_t camera_rays_saved() const {
    constexpr std::size_t kOffset = 40 + 16 + 64 + 16;
    return exists(folder / "saved") ? load<std::uint64_t>(&read_file(folder / "saved").at(kOffset)) : 0;
  }

  [[nodiscard]] bool same(const std::string& one, const std::string& other) const {
    return read_file(folder / one) == read_file(folder / other);
  }

  /// A whole number in s.json.
  [[nodiscard]] long statistic(const std::string& key) const {
    const std::string json = read_file(folder / "s.json");
    return std::stol(json.substr(json.find('"' + key + "\": ") + key.size() + 3));
  }
};

}  // namespace sfumato::test
