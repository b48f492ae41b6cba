// What release 0.1.0 stored still opens. It wrote the files in released/, which must never be written again, with:
//   render scene.toml --samples 64 --checkpoint scene.checkpoint -o scene.pfm
//   render scene.toml --samples 64 --shard 0/2 -o part0.exr, the same for 1/2, and merge part?.exr -o merged.pfm
//   render scene.toml --samples 4 --frames 1:1 -o frame#.png
//   render framed.toml --samples 64 --checkpoint framed#.checkpoint -o framed#.pfm
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>

#include "distributed/bytes.hpp"
#include "distributed/fingerprint.hpp"
#include "distributed/shard_file.hpp"
#include "io/file.hpp"
#include "sfumato/output.hpp"
#include "sfumato/sfumato.hpp"
#include "support/scratch.hpp"

namespace sfumato {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Released : public testing::Test {
 protected:
  Released() { std::filesystem::copy(SFUMATO_RELEASED, folder / ""); }

  [[nodiscard]] Renderer renderer(const std::string& file, const std::vector<Override>& overrides) {
    const auto note = [this](const Diagnostic& warning) { warnings.push_back(warning.problem); };
    return Renderer{load(folder / file, overrides), {.on_warning = note}};
  }

  [[nodiscard]] double distance(const Frame& frame, const std::string& stored) const {
    write_image(folder / "now.pfm", frame.color, frame.display);
    return compare(to_image(read_bitmap(folder / "now.pfm")), to_image(read_bitmap(folder / stored))).rms;
  }

  /// Changes a checkpoint of this release into one that a release with other revisions would have written.
  template <class Change>
  void rewrite_fingerprint(const std::string& name, Change change) {
    constexpr std::size_t kChecksum = 32, kBody = 40, kFingerprint = kBody + sizeof(ArrayHead);
    std::string bytes = read_file(folder / name);
    Fingerprint print;
    std::memcpy(static_cast<void*>(&print), &bytes[kFingerprint], sizeof print);
    change(print);
    bytes.replace(kFingerprint, sizeof print, bytes_of(print));
    bytes.replace(kChecksum, kBody - kChecksum, bytes_of(digest_of(std::string_view{bytes}.substr(kBody))));
    folder.write(name, bytes);
  }

  test::Scratch folder;
  std::vector<std::string> warnings;
};

TEST_F(Released, ASceneFileGivesItsPicture) {
  EXPECT_LT(distance(renderer("scene.toml", {{"samples", "1024"}}).render(0), "scene.pfm"), 0.012);
  EXPECT_GT(distance(renderer("scene.toml", {{"samples", "1024"}, {"at", "0.1"}}).render(0), "scene.pfm"), 0.012);
}

TEST_F(Released, ACheckpointGivesItsPictureAndGoesOn) {
  const LongRender how{folder / "scene.checkpoint"};
  const Frame stored = renderer("scene.toml", {{"samples", "64"}}).render(0, how);
  EXPECT_LT(distance(stored, "scene.pfm"), 1e-6);

  const Frame more = renderer("scene.toml", {{"samples", "65"}}).render(0, how);
  EXPECT_EQ(more.statistics.camera_rays, stored.statistics.camera_rays + more.samples.size());
  EXPECT_TRUE(std::ranges::equal(more.samples, stored.samples, std::greater_equal{}));
  EXPECT_THAT(warnings, ElementsAre());
}

TEST_F(Released, ShardsMergeWithEachOtherAndWithNewOnesOfTheSameLight) {
  EXPECT_LT(distance(merge({folder / "part0.exr", folder / "part1.exr"}), "merged.pfm"), 1e-6);

  Frame part = renderer("scene.toml", {{"samples", "64"}, {"shard", "1/2"}}).render(0);
  part.save(folder / "new.exr");
  EXPECT_EQ(merge({folder / "part0.exr", folder / "new.exr"}).statistics.camera_rays, 64U * 16 * 10);

  ShardData later = *part.shard;
  ++later.job.revisions.transport;
  part.shard = std::make_shared<ShardData>(later);
  part.save(folder / "new.exr");
  EXPECT_TRUE(test::fails_with("revision 2 of the light transport, not 1",
                               [&] { merge({folder / "part0.exr", folder / "new.exr"}); }));
}

TEST_F(Released, AFrameIsCurrentUnlessALaterRevisionChangesIt) {
  EXPECT_TRUE(has_note(folder / "frame1.png", renderer("scene.toml", {{"samples", "4"}, {"frames", "0:5"}}).stamp(1)));
  EXPECT_EQ(revisions_of({.settings = {.passes = {Pass::kDepth}, .frames = {{0, 5}}}}).transport, 2U);
  EXPECT_EQ(revisions_of({.settings = {.passes = {Pass::kNoisy}, .frames = {{0, 5}}}}).transport, 1U);
  EXPECT_NE(frame_digest({.revisions = {.transport = 2}}), frame_digest({}));
}

TEST_F(Released, ACheckpointOfAnEarlierStudioGivesItsOwnPictureAndIsNeverMixed) {
  const LongRender how{folder / "framed2.checkpoint"};
  const std::string stored = read_file(how.checkpoint);
  Renderer same_budget = renderer("framed.toml", {{"samples", "64"}});
  const std::string current = same_budget.stamp(2);
  EXPECT_LT(distance(same_budget.render(2, how), "framed2.pfm"), 1e-6);
  EXPECT_NE(same_budget.stamp(2), current);

  Renderer larger_budget = renderer("framed.toml", {{"samples", "96"}});
  EXPECT_TRUE(larger_budget.render(2, how).color.pixels == larger_budget.render(2).color.pixels);
  EXPECT_THAT(warnings,
              ElementsAre(HasSubstr("revision 1 of the automatic framing and studio"), HasSubstr("cannot go on")));
  EXPECT_TRUE(exists(folder / "framed2.checkpoint.new"));
  remove_checkpoint(how.checkpoint);
  EXPECT_FALSE(exists(folder / "framed2.checkpoint.new"));
  EXPECT_TRUE(read_file(how.checkpoint) == stored);
}

TEST_F(Released, ACheckpointOfAnotherLightTransportIsNeverMixed) {
  const LongRender how{folder / "other"};
  const Frame first = renderer("scene.toml", {{"samples", "8"}}).render(0, how);
  rewrite_fingerprint("other", [](Fingerprint& print) { ++print.revisions.transport; });
  const std::string stored = read_file(how.checkpoint);

  EXPECT_TRUE(renderer("scene.toml", {{"samples", "1"}}).render(0, how).color.pixels == first.color.pixels);
  Renderer larger_budget = renderer("scene.toml", {{"samples", "16"}});
  EXPECT_TRUE(larger_budget.render(0, how).color.pixels == larger_budget.render(0).color.pixels);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("light transport"), HasSubstr("light transport")));
  EXPECT_TRUE(read_file(how.checkpoint) == stored);
}

TEST_F(Released, AnotherStudioIsToldFromAnotherScene) {
  const LongRender how{folder / "other"};
  const Frame first = renderer("part.obj", {{"size", "8x8"}, {"samples", "2"}, {"denoise", "false"}}).render(0, how);
  rewrite_fingerprint("other", [](Fingerprint& print) {
    ++print.revisions.studio;
    ++print.settings;
    ++print.assets;
  });
  std::vector<Override> job{{"size", "8x8"}, {"samples", "2"}, {"denoise", "false"}};
  EXPECT_TRUE(renderer("part.obj", job).render(0, how).color.pixels == first.color.pixels);
  job.push_back({"view", "10,10"});
  EXPECT_TRUE(test::fails_with("another job", [&] { renderer("part.obj", job).render(0, how); }));
}

}  // namespace
}  // namespace sfumato
