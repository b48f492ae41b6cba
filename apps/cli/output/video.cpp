#include "cli/output/video.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <strings.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>
#include <iterator>
#include <string>
#include <vector>

#include "cli/interrupt.hpp"
#include "cli/output/gif.hpp"
#include "sfumato/error.hpp"
#include "sfumato/output.hpp"
#include "sfumato/render.hpp"

namespace sfumato::cli {
namespace {

using Arguments = std::vector<std::string>;

// Players want 4:2:0, which needs even sides, and has no alpha: what is transparent turns black.
constexpr const char* kMp4Filters =
    "format=gbrap,premultiply=inplace=1,"
    "scale=ceil(iw/2)*2:ceil(ih/2)*2:out_color_matrix=bt709,setsar=1,format=yuv420p";
// One palette, chosen from all the frames.
constexpr const char* kGifFilters = "split[a][b];[a]palettegen[palette];[b][palette]paletteuse";

bool has_extension(const std::filesystem::path& file, const char* extension) {
  return strcasecmp(file.extension().c_str(), extension) == 0;
}

/// Runs ffmpeg, and returns whether it succeeded. Its complaints go to standard error.
bool run_ffmpeg(Arguments arguments, const std::filesystem::path& folder) {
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

/// Whether ffmpeg has this encoder, and it works.
bool can_encode(const char* encoder) {
  return run_ffmpeg({"-loglevel", "quiet", "-f", "rawvideo", "-video_size", "64x64", "-i", "/dev/zero", "-frames:v",
                     "1", "-c:v", encoder, "-f", "null", "-"},
                    "/");
}

/// The best encoder that ffmpeg has, set to lose about as little as x264 does. Left to itself, ffmpeg would fall back
/// on MPEG-4 at 200 kbit/s.
Arguments mp4_encoder(const std::filesystem::path& file) {
  static const bool has_x264 = can_encode("libx264");
  if (has_x264) return {"-c:v", "libx264", "-crf", "18"};
  static const bool has_vp9 = can_encode("libvpx-vp9");
  print_warning({{file},
                 fmt::format("this ffmpeg has no x264, so the video is {}, which fewer players show",
                             has_vp9 ? "VP9" : "MPEG-4 part 2"),
                 "for H.264, install an ffmpeg that has libx264"});
  return has_vp9 ? Arguments{"-c:v", "libvpx-vp9", "-crf", "18", "-b:v", "0"}
                 : Arguments{"-c:v", "mpeg4", "-qmin", "1", "-q:v", "1"};
}

}  // namespace

bool is_video(const std::filesystem::path& file) { return has_extension(file, ".mp4") || has_extension(file, ".gif"); }

void check_video_path(const std::filesystem::path& file) {
  check_output_path(file);
  static const bool has_ffmpeg = run_ffmpeg({"-version"}, "/");
  if (!has_ffmpeg) {
    throw Error{{{file},
                 "a video needs ffmpeg, which was not found",
                 "install it, or write numbered pictures with -o 'frame_####.png'"}};
  }
}

void write_video(const std::filesystem::path& file, const std::filesystem::path& pictures, const Settings& settings) {
  const std::vector<int> frames = frame_numbers(settings);
  const bool is_gif = has_extension(file, ".gif");
  // A picture that is wholly opaque has no alpha. At each such change of format, ffmpeg would start its filters anew
  // and drop the frames that they hold; so `scale` converts instead. `trim` leaves out the frames of a longer sequence.
  Arguments arguments{
      "-y",
      "-reinit_filter",
      "0",
      "-framerate",
      fmt::to_string(settings.fps),
      "-start_number",
      fmt::to_string(frames.front()),
      "-i",
      pictures.filename().string().replace(0, 1, "%d"),
      "-vf",
      fmt::format("scale,format=rgba,trim=end_frame={},{}", frames.size(), is_gif ? kGifFilters : kMp4Filters)};
  const auto add = [&](const Arguments& more) { arguments.insert(arguments.end(), more.begin(), more.end()); };
  if (is_gif && settings.transparent) add({"-gifflags", "0"});  // each frame is whole, and not a change to the last
  if (!is_gif) {
    add(mp4_encoder(file));
    add({"-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "iec61966-2-1", "-movflags", "+faststart"});
  }
  add({is_gif ? ".sfumato-video.gif" : ".sfumato-video.mp4"});

  const std::filesystem::path folder = pictures.parent_path();
  const bool succeeded = run_ffmpeg(arguments, folder);
  std::ifstream made(folder / arguments.back(), std::ios::binary);
  std::filesystem::remove(folder / arguments.back());
  if (!succeeded || !made) {
    throw Error{{{file},
                 fmt::format("ffmpeg could not make this video, so its frames stay in '{}'", folder.string()),
                 "mend what ffmpeg reports; the same command then uses those frames"}};
  }
  std::string bytes{std::istreambuf_iterator<char>{made}, {}};
  if (is_gif && settings.transparent) clear_between_frames(bytes);
  write_file(file, bytes);
}

}  // namespace sfumato::cli
