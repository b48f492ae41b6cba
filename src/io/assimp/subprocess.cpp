#include "io/assimp/subprocess.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <csignal>
#include <system_error>

#include "io/descriptor.hpp"
#include "io/parse.hpp"

namespace sfumato {
namespace {

/// The folder of the program or the shared library that this code is linked into.
std::filesystem::path own_folder() {
  Dl_info symbol{};
  link_map* binary = nullptr;
  dladdr1(reinterpret_cast<void*>(&own_folder), &symbol, reinterpret_cast<void**>(&binary), RTLD_DL_LINKMAP);
  const bool is_library = binary != nullptr && *binary->l_name != '\0';
  std::error_code ignored;
  return std::filesystem::weakly_canonical(is_library ? binary->l_name : "/proc/self/exe", ignored).parent_path();
}

Error cannot_start(const std::filesystem::path& program, int code) {
  return Error{{{program},
                "cannot start this importer: " + std::generic_category().message(code),
                "install Sfumato again, raise the limits on processes, files and memory, or export the model as glTF"}};
}

/// The child starts with all signals blocked, so that a Ctrl-C for the whole process group is ours alone to answer.
pid_t spawn(std::array<std::string, 4> words, const Descriptor& input) {
  sigset_t all;
  sigfillset(&all);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &all);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input.number(), STDIN_FILENO);
  const std::array<char*, 5> arguments{words[0].data(), words[1].data(), words[2].data(), words[3].data(), nullptr};
  pid_t child = 0;
  const int code = posix_spawn(&child, arguments[0], &actions, &attributes, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (code != 0) throw cannot_start(words[0], code);
  return child;
}

std::optional<std::string> exchange(const Descriptor& socket, std::string_view input, double most_bytes) {
  const auto wait_until = [&](short event) {
    constexpr int kMillisecondsPerPoll = 10;
    for (pollfd waiting{socket.number(), event, 0}; check_stop(), poll(&waiting, 1, kMillisecondsPerPoll) <= 0;)
      continue;
  };
  auto size = std::bit_cast<std::array<char, 8>>(std::uint64_t{input.size()});
  for (std::string_view rest : {std::string_view{size.data(), size.size()}, input}) {
    while (!rest.empty()) {
      wait_until(POLLOUT);
      const ssize_t count = send(socket.number(), rest.data(), rest.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
      if (count < 0 && errno != EAGAIN) return std::nullopt;
      rest.remove_prefix(std::max<ssize_t>(count, 0));
    }
  }
  wait_until(POLLIN);
  if (!socket.read(size) || double(load<std::uint64_t>(size.data())) > most_bytes) return std::nullopt;
  std::string answer(load<std::uint64_t>(size.data()), '\0');
  if (!socket.read(answer)) return std::nullopt;
  return answer;
}

int wait_for(pid_t child) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  return status;
}

}  // namespace

std::filesystem::path find_program(std::string_view name, const std::filesystem::path& model) {
  const std::filesystem::path own = own_folder();
  for (const char* folder : {".", "bin", SFUMATO_PROGRAM_FOLDER}) {
    if (std::error_code ignored; is_regular_file(own / folder / name, ignored)) return own / folder / name;
  }
  throw Error{
      {{model},
       fmt::format("this format is read by the program {}, which is missing", name),
       fmt::format("install Sfumato again, copy {} into '{}', or export the model as glTF", name, own.string())}};
}

std::optional<std::string> run_sandboxed(const std::filesystem::path& program, std::string argument,
                                         std::string_view input, const ResourceLimits& most) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) throw cannot_start(program, errno);
  Descriptor socket{ends[0]};
  const pid_t child = spawn({program, std::move(argument), fmt::to_string(most.bytes), fmt::to_string(most.seconds)},
                            Descriptor{ends[1]});
  std::optional<std::string> answer;
  try {
    answer = exchange(socket, input, most.bytes);
  } catch (...) {
    kill(child, SIGKILL);
    wait_for(child);
    throw;
  }
  socket.close();
  constexpr int kLoaderFailed = 127;  // the exit status of a program whose libraries are missing
  if (const int status = wait_for(child); WEXITSTATUS(status) == kLoaderFailed) throw cannot_start(program, ELIBACC);
  return answer;
}

}  // namespace sfumato
