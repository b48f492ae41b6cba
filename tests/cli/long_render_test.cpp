// Signals, kills, full disks, sequences that start again, and shards, through the real program.
#include <random>

#include "cli/long_program.hpp"
#include "sfumato/compare.hpp"
#include "sfumato/output.hpp"

namespace sfumato::test {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

TEST_F(LongProgram, KillsLoseOnlyTheWorkSinceTheLastCheckpoint) {
  const Words job{"--samples", "400", "--threads", "1"};
  ASSERT_EQ(render(job + Words{"-o", "unbroken.exr"}).status, 0);
  const Words resumable = job + kCheckpointOften + Words{"-o", "a.exr"};
  std::mt19937 random{1};
  std::uint64_t saved = 0;
  for (int kills = 0; kills < 5 && !fs::exists(folder / "a.exr"); ++kills) {
    const pid_t child = start_logged(kRender + resumable);
    wait_until([&] { return camera_rays_saved() > saved || fs::exists(folder / "a.exr"); });
    saved = camera_rays_saved();
    std::this_thread::sleep_for(random() % 20'000 * 1us);
    kill(child, SIGKILL);
    wait_for(child);
    EXPECT_GE(camera_rays_saved(), saved);
  }
  EXPECT_EQ(render(resumable).status, 0);
  EXPECT_TRUE(same("a.exr", "unbroken.exr"));
  EXPECT_EQ(camera_rays_saved(), 400U * 64 * 40);
}

TEST_F(LongProgram, ASignalWritesThePictureSoFarInEachFormatAndMarksIt) {
  const Words pictures{"a.png", "a.jpg", "a.exr", "a.hdr"};
  Words outputs;
  for (const std::string& name : pictures) outputs = outputs + Words{"-o", name};
  for (const int signal : {SIGINT, SIGTERM}) {
    const pid_t child = start_logged(kRender + kCheckpointOften + outputs + Words{"--samples", "1000000"});
    const std::uint64_t before = camera_rays_saved();
    wait_until([&] { return camera_rays_saved() > before + 20 * 64 * 40; });
    kill(child, signal);
    EXPECT_EQ(wait_for(child), 130);
    for (const std::string& name : pictures) {
      EXPECT_TRUE(has(read_file(folder / name), "Sfumato: unfinished")) << name;
      EXPECT_GT(picture(name).pixels.back()[0], 0.05) << name;
      fs::remove(folder / name);
    }
  }
  EXPECT_EQ(render(kCheckpointOften + Words{"--samples", "2", "-o", "a.png"}).status, 0);
  EXPECT_FALSE(has(read_file(folder / "a.png"), "unfinished"));
}

TEST_F(LongProgram, ASignalBeforeEveryPixelHasASampleLeavesTheEarlierPicture) {
  folder.write("a.png", "earlier");
  const pid_t child = start_logged(
      kRender + kCheckpointOften +
      Words{"--size", "400x300", "--samples", "4096", "--adaptive", "off", "--sampler", "jitter", "-o", "a.png"});
  wait_until([&] { return camera_rays_saved() > 0; });
  kill(child, SIGINT);
  EXPECT_EQ(wait_for(child), 130);
  EXPECT_EQ(read_file(folder / "a.png"), "earlier");
}

TEST_F(LongProgram, ASecondSignalExitsAtOnce) {
  // One pixel's one pattern cannot be cut short.
  const pid_t child = start_logged(kRender + Words{"--size", "1", "--samples", "16000000", "--adaptive", "off",
                                                   "--sampler", "jitter", "-o", "out/"});
  wait_until([&] { return fs::exists(folder / "out"); });
  for (const int signal : {SIGINT, SIGTERM}) {
    std::this_thread::sleep_for(200ms);
    kill(child, signal);
  }
  EXPECT_EQ(wait_for(child), 130);
  EXPECT_EQ(files("out"), Files{});
}

TEST_F(LongProgram, AFullDiskOrAnUnwritableFolderLeavesEarlierFilesWhole) {
  fs::create_directory(folder / "out");
  const Words checkpoint{"--checkpoint", "out/saved"};
  ASSERT_EQ(render(checkpoint + Words{"-o", "out/a.exr", "--samples", "2"}).status, 0);
  const auto contents = [&] { return read_file(folder / "out/a.exr") + read_file(folder / "out/saved"); };
  const std::string earlier = contents();
  const auto fails = [&](const Words& limited, const Words& words, const std::string& message) {
    const Outcome outcome = run(limited + kRender + words + Words{"--samples", "4"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_TRUE(has(outcome.err, message));
    EXPECT_TRUE(contents() == earlier);
    EXPECT_EQ(files("out"), (Files{"a.exr", "saved"}));
  };

  const Words small_disk{"prlimit", "--fsize=5000"};
  const Outcome unsaved =
      run(Words{"prlimit", "--fsize=50000"} + kRender + checkpoint + Words{"--samples", "4", "-o", "kept.png"});
  EXPECT_EQ(unsaved.status, 0);
  EXPECT_TRUE(
      has(unsaved.err, "out/saved: warning: the checkpoint is out of date: cannot write this file: File too large"));
  EXPECT_TRUE(contents() == earlier && exists(folder / "kept.png"));
  fails(small_disk, {"-o", "out/a.exr"}, "out/a.exr: error: cannot write this file: File too large");

  fs::permissions(folder / "out", fs::perms::owner_write, fs::perm_options::remove);
  const Words as_a_user = geteuid() == 0 ? Words{"setpriv", "--bounding-set=-dac_override"} : Words{};
  fails(as_a_user, checkpoint, "out/saved: error: cannot write this file: Permission denied");
  fails(as_a_user, {"-o", "out/a.exr"}, "out/a.exr: error: cannot write this file: Permission denied");
  fs::permissions(folder / "out", fs::perms::owner_write, fs::perm_options::add);
}

TEST_F(LongProgram, TheDefaultPictureIsDenoisedInHalfAGigabyteOfAddresses) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "the sanitizer reserves terabytes";
#endif
  const Words job{SFUMATO_PROGRAM, "render", "wedge.obj", "--samples", "1", "--threads", "2", "-o", "a.png"};
  const Outcome outcome = run(Words{"prlimit", "--as=512000000"} + job);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_FALSE(has(outcome.err, "denoiser failed"));
  EXPECT_TRUE(exists(folder / "a.png"));
}

TEST_F(LongProgram, ASequenceSkipsOnlyTheFramesThatAreFinishedAndCurrent) {
  const auto rendered = [&](const Words& words) {
    fs::remove(folder / "s.json");
    const Outcome outcome = render(Words{"--samples", "2", "--frames", "0:3", "--stats", "s.json"} + words);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return statistic("frames");
  };
  for (const std::string format : {"png", "jpg", "exr", "hdr"}) {
    const Words output{"-o", "#." + format};
    EXPECT_EQ(rendered(output), 4);
    EXPECT_EQ(rendered(output + Words{"--threads", "3"}), 0);
    fs::copy_file(folder / ("0." + format), folder / ("1." + format), fs::copy_options::overwrite_existing);
    fs::resize_file(folder / ("2." + format), fs::file_size(folder / ("2." + format)) * 3 / 4);
    EXPECT_EQ(rendered(output), 2) << format;
  }
  const Words png{"-o", "#.png"};
  EXPECT_EQ(rendered(png + Words{"--frames", "0:4"}), 1);
  EXPECT_EQ(rendered(png + Words{"--sample-map", "rays#.png"}), 4);
  EXPECT_EQ(rendered(png + Words{"--samples", "3"}), 4);
  folder.write("wedge.obj", std::string{kWedge}.replace(10, 1, "3"));
  EXPECT_EQ(rendered(png + Words{"--samples", "3"}), 4);
}

TEST_F(LongProgram, AStoppedSequenceEndsWithTheUnbrokenFramesAndNoCheckpoints) {
  const Words job{"--samples", "100", "--frames", "0:2", "--threads", "1", "--passes", "sharp"};
  ASSERT_EQ(render(job + Words{"-o", "unbroken#.exr"}).status, 0);
  const Words resumable = job + kCheckpointOften + Words{"-o", "a#.exr"};
  const pid_t child = start_logged(kRender + resumable);
  wait_until([&] { return fs::exists(folder / "saved_0001.sharp") || fs::exists(folder / "a1.exr"); });
  kill(child, SIGTERM);
  EXPECT_EQ(wait_for(child), 130);

  EXPECT_TRUE(has(render(resumable).err, "of 3 frames are finished and current"));
  for (const std::string frame : {"0", "1", "2"}) EXPECT_TRUE(same("a" + frame + ".exr", "unbroken" + frame + ".exr"));
  EXPECT_EQ(files().size(), 7U);
}

TEST_F(LongProgram, ThreadsFollowAffinityAndNeverChangeThePixels) {
  const Words job{"--samples", "32", "--stats", "s.json"};
  ASSERT_EQ(run(Words{"taskset", "-c", std::to_string(sched_getcpu())} + kRender + job + Words{"-o", "1.exr"}).status,
            0);
  EXPECT_EQ(statistic("threads"), 1);
  ASSERT_EQ(render(job + Words{"--threads", "64", "-o", "64.exr"}).status, 0);
  EXPECT_EQ(statistic("threads"), 64);
  EXPECT_TRUE(same("1.exr", "64.exr"));
}

class Shards : public LongProgram {
 protected:
  void render_part(const std::string& shard, const std::string& name, const Words& words = {}) {
    const Outcome outcome = render(Words{"--shard", shard, "--samples", "48", "-o", name} + words);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
  }

  Outcome merge(const Words& words) { return sfumato(Words{"merge", "-o", "merged.exr"} + words); }
};

TEST_F(Shards, MergeInAnyOrderIntoTheirMeanWhichIsAsCleanAsTheirNumberSays) {
  for (const std::string index : {"0", "1", "2"}) render_part(index + "/3", index + ".exr", {"--stats", "s.json"});
  EXPECT_EQ(statistic("camera_rays"), 16 * 64 * 40);
  EXPECT_TRUE(has(merge({"2.exr", "0.exr", "1.exr"}).err, "48.0 samples a pixel"));
  fs::rename(folder / "merged.exr", folder / "first.exr");
  merge({"0.exr", "1.exr", "2.exr"});
  EXPECT_TRUE(same("merged.exr", "first.exr"));

  Image mean{{64, 40}, std::vector<Float4>(64 * 40)};
  for (const char* name : {"0.exr", "1.exr", "2.exr"}) {
    const Image part = picture(name);
    for (std::size_t i = 0; i < 4 * mean.pixels.size(); ++i) mean.pixels[i / 4][i % 4] += part.pixels[i / 4][i % 4] / 3;
  }
  EXPECT_LT(compare(picture("merged.exr"), mean).largest, 1e-5);

  // Parts with the same samples would give a ratio of 1.
  render({"--samples", "512", "--seed", "9", "-o", "truth.exr"});
  const auto error_of = [&](const std::string& name) { return compare(picture(name), picture("truth.exr")).rms; };
  EXPECT_NEAR(error_of("merged.exr") / error_of("1.exr"), 1 / std::sqrt(3.0), 0.15);
}

TEST_F(Shards, OneOfOneMergesIntoThePlainRenderWithItsDenoisingBackgroundAndExposure) {
  const Words look{"--denoise", "--background", "0.9,0.1,0.1", "--exposure", "1", "--tonemap", "agx"};
  render(look + Words{"--samples", "48", "-o", "plain.exr", "-o", "plain.png"});
  render_part("0/1", "0.exr", look);
  ASSERT_EQ(merge({"0.exr", "-o", "merged.png"}).status, 0);
  EXPECT_LT(compare(picture("merged.exr"), picture("plain.exr")).rms, 1e-4);
  EXPECT_LT(compare(picture("merged.png"), picture("plain.png")).rms, 1e-3);
}

TEST_F(Shards, MergeRefusesPartsThatDoNotBelongAndSaysWhatAMissingOneCosts) {
  render_part("0/4", "0.exr");
  fs::copy_file(folder / "0.exr", folder / "copy.exr");
  render_part("1/4", "lens.exr", {"--f-stop", "2"});
  render_part("1/5", "fifth.exr");
  render({"--samples", "1", "-o", "plain.exr"});
  const pid_t child =
      start_logged(kRender + kCheckpointOften + Words{"--shard", "1/4", "--samples", "4e6", "-o", "cut.exr"});
  wait_until([&] { return camera_rays_saved() > 0; });
  kill(child, SIGTERM);
  wait_for(child);
  for (const auto& [part, reason] : {std::pair{"copy.exr", "part 0/4 is doubled"},
                                     {"lens.exr", "another job than '0.exr': its camera"},
                                     {"fifth.exr", "one of 5 parts, not 4"},
                                     {"plain.exr", "not a part"},
                                     {"cut.exr", "unfinished"},
                                     {"scene.toml", "EXR"}}) {
    const Outcome outcome = merge({"0.exr", part});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_TRUE(has(outcome.err, reason));
  }
  EXPECT_FALSE(fs::exists(folder / "merged.exr"));
  EXPECT_EQ(sfumato({"merge", "0.exr", "-o", "0.exr"}).status, 2);
  EXPECT_EQ(render({"--shard", "0/4", "-o", "a.png"}).status, 2);
  EXPECT_EQ(render({"--shard", "4/4", "-o", "a.exr"}).status, 2);

  const Outcome outcome = merge({"0.exr"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_TRUE(has(outcome.err, "missing (1, 2, 3), so the picture has 25% of the samples, and about 100% more noise"));
}

}  // namespace
}  // namespace sfumato::test
