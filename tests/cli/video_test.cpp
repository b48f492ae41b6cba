// Videos, through the real program and the real ffmpeg.
#include <cstdlib>

#include "cli/long_program.hpp"
#include "sfumato/compare.hpp"

namespace sfumato::test {
namespace {

namespace fs = std::filesystem;

class Video : public LongProgram {
 protected:
  void SetUp() override {
    if (run({"sh", "-c", "command -v ffmpeg"}).status != 0) GTEST_SKIP() << "ffmpeg is not installed";
  }

  /// Renders with an ffmpeg that fails if its arguments match the shell's `pattern`.
  Outcome render_refusing(const std::string& pattern, const Words& words) {
    const fs::path script = folder.write(
        "bin/ffmpeg",
        fmt::format("#!/bin/sh\ncase \"$*\" in {}) exit 1;; esac\nPATH=${{PATH#*:}} exec ffmpeg \"$@\"\n", pattern));
    fs::permissions(script, fs::perms::owner_all);
    return run(Words{"env", fmt::format("PATH={}:{}", script.parent_path().string(), std::getenv("PATH"))} + kRender +
               words);
  }

  std::string rgba_of(const std::string& video) {
    return run({"ffmpeg", "-i", video, "-f", "rawvideo", "-pix_fmt", "rgba", "-"}).out;
  }
};

TEST_F(Video, ASecondJobIsRefusedWhileTheFirstHasTheFrames) {
  const Words job{"--frames=0:1", "-o", "v.mp4"};
  const pid_t first = start_logged(kRender + job + kCheckpointOften + Words{"--samples=1000000"});
  wait_until([&] { return fs::exists(folder / "saved_0000"); });
  const Outcome second = render(job + Words{"--samples=1"});
  kill(first, SIGKILL);
  wait_for(first);
  EXPECT_EQ(second.status, 1);
  EXPECT_TRUE(has(second.err, "another job is making this video"));
  EXPECT_EQ(render(job + Words{"--samples=1"}).status, 0) << "a job that was killed holds nothing";
  EXPECT_FALSE(fs::exists(folder / "v.mp4.frames"));
}

TEST_F(Video, TheFramesAndOtherOutputsAreKeptIfFfmpegFails) {
  const Words job{"--frames=0:2", "--samples=1", "-o", "v.mp4", "-o", "v.gif", "--stats=s.json"};
  const Outcome outcome = render_refusing("*.mp4", job);
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(has(outcome.err, "its frames stay in 'v.mp4.frames'"));
  EXPECT_TRUE(fs::exists(folder / "v.gif"));
  EXPECT_TRUE(has(render(job + Words{"--frames=0:1"}).err, "2 of 2 frames are finished"));
  EXPECT_EQ(statistic("frames"), 3);
  EXPECT_EQ(rgba_of("v.mp4").size(), 2U * 64 * 40 * 4) << "the frame past the range is left out";
}

TEST_F(Video, AStrangersFileAmongTheFramesStays) {
  for (const char* name : {"v.gif.frames/0.png", "v.gif.frames/2.png"}) folder.write(name, "mine");
  EXPECT_EQ(render({"--frames=0:1", "--samples=1", "-o", "v.gif"}).status, 0);
  EXPECT_EQ(files("v.gif.frames"), (Files{"0.png", "2.png"}));
  EXPECT_EQ(read_file(folder / "v.gif.frames/0.png"), "mine");
}

TEST_F(Video, ATransparentGifHasEachFrameWithItsOwnTransparency) {
  // The box fills the view in frames 1 and 2, and is out of it in frames 0 and 3.
  folder.write("scene.toml", R"(
image = { size = [8, 8], transparent = true }
render = { samples = 1, denoise = false, frames = [0, 3], fps = 10 }
camera = { position = [0, 0, 2], shutter = 0 }
environment.color = 1
object = [{ shape = "box", size = [20, 20, 1], position = [-15, 0, 0], velocity = [100, 0, 0] }]
)");
  ASSERT_EQ(render({"-o", "v.gif"}).status, 0);
  const std::string pixels = rgba_of("v.gif");
  std::vector<int> opaque(pixels.size() / (8 * 8 * 4));
  for (std::size_t i = 3; i < pixels.size(); i += 4) opaque.at(i / (8 * 8 * 4)) += pixels[i] != 0 ? 1 : 0;
  EXPECT_EQ(opaque, (std::vector{0, 64, 64, 0}));
}

TEST_F(Video, WithoutX264AnMp4IsAboutAsGoodAndSaysWhatItIs) {
  const Words job{"--frames=0:23", "--samples=1", "--size=256x160", "-o", "v.mp4", "-o", "#.png"};
  const auto error_of_last_frame = [&] {
    run({"ffmpeg", "-y", "-i", "v.mp4", "-update", "1", "last.bmp"});
    return compare(picture("last.bmp"), picture("23.png")).rms;
  };
  if (has(render(job).err, "no x264")) GTEST_SKIP() << "this ffmpeg has no x264 to compare with";
  const double with_x264 = error_of_last_frame();
  for (const char* missing : {"*libx264*", "*libx264*|*libvpx*"}) {
    const Outcome outcome = render_refusing(missing, job);
    EXPECT_EQ(outcome.status, 0);
    EXPECT_TRUE(has(outcome.err, "this ffmpeg has no x264"));
    EXPECT_LT(error_of_last_frame(), 1.2 * with_x264) << missing;
  }
}

}  // namespace
}  // namespace sfumato::test
