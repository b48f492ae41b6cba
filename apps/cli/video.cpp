#include "video.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <strings.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>
#include <iterator>
#include <string>
#include <system_error>
#include <vector>

#include "interrupt.hpp"
#include "sfumato/error.hpp"
#include "sfumato/output.hpp"

namespace sfumato::cli {
namespace {

constexpr const char* kNumberedFilesRemedy = "write numbered pictures with -o 'frame_####.png'";

// Players want 4:2:0, which needs even sides, and has no alpha: what is transparent turns black.
constexpr const char* kMp4Filters =
    "format=gbrap,premultiply=inplace=1,"
    "scale=ceil(iw/2)*2:ceil(ih/2)*2:out_color_matrix=bt709,setsar=1,format=yuv420p";
// One palette, chosen from all the frames.
constexpr const char* kGifFilters = "split[a][b];[a]palettegen[palette];[b][palette]paletteuse";

bool has_extension(const std::filesystem::path& file, const char* extension) {
  return strcasecmp(file.extension().c_str(), extension) == 0;
}

/// Whether it ran and succeeded. Its complaints go to standard error.
bool run_ffmpeg(std::vector<std::string> arguments, const std::filesystem::path& folder) {
  arguments.insert(arguments.begin(), {"ffmpeg", "-nostdin", "-loglevel", "error"});
  std::vector<char*> argv(arguments.size() + 1, nullptr);
  for (std::size_t i = 0; i < arguments.size(); ++i) argv[i] = arguments[i].data();

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t child = 0;
  const int fault = posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);

  int status = 0;
  const bool succeeded = fault == 0 && waitpid(child, &status, 0) == child && status == 0;
  stop_if_interrupted();
  return succeeded;
}

void remove_frame(const std::filesystem::path& folder, int frame) {
  std::filesystem::remove(folder / fmt::format("{}.png", frame));
}

}  // namespace

bool is_video(const std::filesystem::path& file) { return has_extension(file, ".mp4") || has_extension(file, ".gif"); }

void check_video_path(const std::filesystem::path& file) {
  check_output_path(file);
  static const bool has_ffmpeg = run_ffmpeg({"-version"}, "/");
  if (!has_ffmpeg) {
    throw Error{
        {{file}, "a video needs ffmpeg, which was not found", fmt::format("install it, or {}", kNumberedFilesRemedy)}};
  }
}

void write_video(const std::filesystem::path& file, const std::filesystem::path& folder, int first, int last,
                 double fps) {
  remove_frame(folder, last + 1);  // of a longer sequence; ffmpeg reads on until one is missing
  const bool is_gif = has_extension(file, ".gif");
  std::vector<std::string> arguments{"-y", "-framerate", fmt::to_string(fps), "-start_number", fmt::to_string(first),
                                     "-i", "%d.png"};
  if (is_gif) {
    arguments.insert(arguments.end(), {"-vf", kGifFilters, "video.gif"});
  } else {
    arguments.insert(arguments.end(),
                     {"-vf", kMp4Filters, "-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc",
                      "iec61966-2-1", "-crf", "18", "-movflags", "+faststart", "video.mp4"});
  }
  if (!run_ffmpeg(arguments, folder)) {
    throw Error{
        {{file}, "ffmpeg could not make this video", fmt::format("see its message, or {}", kNumberedFilesRemedy)}};
  }
  std::ifstream made(folder / arguments.back(), std::ios::binary);
  std::filesystem::remove(folder / arguments.back());
  write_file(file, std::string{std::istreambuf_iterator<char>{made}, {}});
}

void remove_video_frames(const std::filesystem::path& folder, int first, int last) {
  for (int frame = first; frame <= last; ++frame) remove_frame(folder, frame);
  std::error_code not_empty;
  std::filesystem::remove(folder, not_empty);
}

}  // namespace sfumato::cli
