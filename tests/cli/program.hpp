// Runs the real program, in a folder of its own.
#pragma once

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <set>
#include <vector>

#include "io/file.hpp"
#include "sfumato/image.hpp"
#include "support/scratch.hpp"

namespace sfumato::test {

using Words = std::vector<std::string>;
using Files = std::set<std::string>;

inline constexpr std::string_view kTriangle = "v 0 0 0\nv 2 0 0\nv 0 3 0\nvt 0 0\nusemtl oak\nf 1/1 2/1 3/1\n";
inline constexpr std::string_view kScene = R"(
image.size = [15, 9]
render = { samples = 4, adaptive = "off", denoise = false }
camera.position = [0, 0, 8]
environment.color = 0.25
material.black = { color = 0, specular = 0 }
object = [{ name = "ball", shape = "sphere", material = "black", velocity = [6, 0, 0] }]
)";

struct Outcome {
  int status = 0;
  std::string out{};
  std::string err{};
};

inline testing::AssertionResult has(const std::string& text, std::string_view words) {
  if (text.find(words) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "'" << words << "' is not in: " << text;
}

class Program : public testing::Test {
 protected:
  Program() { folder.write("scene.toml", kScene); }

  /// The first word is the program.
  pid_t start(Words words, const std::filesystem::path& standard_error) {
    std::vector<char*> argv(words.size() + 1, nullptr);
    for (std::size_t i = 0; i < words.size(); ++i) argv[i] = words[i].data();
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addchdir_np(&actions, (folder / "").c_str());
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, logs_.write("out", "").c_str(), O_WRONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, standard_error.c_str(), O_WRONLY | O_NOCTTY, 0);
    pid_t child = 0;
    const int fault = posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (fault != 0) throw std::system_error{fault, std::generic_category()};
    return child;
  }

  static int wait_for(pid_t child) {
    int status = 0;
    waitpid(child, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

  pid_t start_logged(const Words& words) { return start(words, logs_.write("err", "")); }

  Outcome run(const Words& words) {
    const int status = wait_for(start_logged(words));
    return {status, read_file(logs_ / "out"), read_file(logs_ / "err")};
  }

  Outcome sfumato(Words words) {
    words.insert(words.begin(), SFUMATO_PROGRAM);
    return run(words);
  }

  Outcome render(Words words) {
    words.insert(words.begin(), {"render", "scene.toml"});
    return sfumato(words);
  }

  /// All but the scene file.
  [[nodiscard]] Files files(const std::string& inside = "") const {
    Files names;
    for (const auto& entry : std::filesystem::directory_iterator{folder / inside})
      names.insert(entry.path().filename());
    names.erase("scene.toml");
    return names;
  }

  [[nodiscard]] Image picture(const std::string& name) const { return to_image(read_bitmap(folder / name)); }

  void write_grey(const std::string& name, float grey) const {
    write_image(folder / name, {{2, 2}, std::vector(4, Float4{grey, grey, grey, 1})}, {});
  }

  Scratch folder;

 private:
  Scratch logs_;
};

}  // namespace sfumato::test
