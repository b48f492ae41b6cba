// No command replaces a user's file or finished work.
#include <sys/xattr.h>

#include "cli/long_program.hpp"
#include "sfumato/output.hpp"

namespace sfumato::test {
namespace {

namespace fs = std::filesystem;

class Overwriting : public Program {
 protected:
  Overwriting() {
    folder.write("m.obj", fmt::format("mtllib m.mtl\n{}", kTriangle));
    folder.write("m.off", "OFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n");
  }

  Outcome render_small(const Words& words) {
    return sfumato(Words{"render", "--size=8", "--samples=1", "--no-denoise"} + words);
  }
};

TEST_F(Overwriting, ANameThatSfumatoChoseGivesWayToAStrangersFileAndIsTheSameNextTime) {
  folder.write("m.png", "a photograph");
  folder.write("m-render.png", "another");
  for (const char* size : {"8", "9"}) {
    const Outcome outcome = render_small({"m.off", "--size", size, "--quiet"});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_TRUE(has(outcome.err, "'m-render-2.png' is written instead"));
    EXPECT_EQ(picture("m-render-2.png").size.width, std::stoi(size));
  }
  EXPECT_EQ(read_file(folder / "m.png") + read_file(folder / "m-render.png"), "a photographanother");
  EXPECT_EQ(render_small({"m.off", "-o", "m.png"}).status, 0) << "the user may name any file that is no input";
  EXPECT_EQ(picture("m.png").size.width, 8);
}

TEST_F(Overwriting, EveryKindOfOutputReplacesItsOwnEarlierVersionAndNoOtherFile) {
  Words job{"m.off", "--passes=depth,sharp", "--separate-passes", "--edge-map=out/", "--sample-map=out/", "--stats",
            "out/",  "--checkpoint=out/"};
  for (const Words& picture : {Words{"-o", "out/"}, Words{"-o", "out/a.jpg"}, Words{"-o", "out/a.hdr"},
                               Words{"-o", "out/a.pfm", "--frames=0:1"}, Words{"-o", "out/a.exr"}}) {
    fs::remove_all(folder / "out");
    fs::create_directory(folder / "out");
    ASSERT_EQ(render_small(job + picture).status, 0);
    Files own = files("out");
    EXPECT_FALSE(has(render_small(job + picture).err, "instead")) << picture[1];
    EXPECT_EQ(files("out"), own);

    own.erase(fs::path{picture[1]}.filename());
    for (const std::string& name : own) folder.write("out/" + name, "mine");
    EXPECT_EQ(render_small(job + picture).status, 0);
    for (const std::string& name : own) EXPECT_EQ(read_file(folder / "out" / name), "mine") << name;
  }
}

TEST_F(Overwriting, APngIsKnownWithoutACommentButNotOnceAnEditorHasSavedIt) {
  write_grey("plain.png", 0.5f);
  EXPECT_TRUE(is_own_output(folder / "plain.png")) << "as the first release wrote its stills";
  ASSERT_EQ(render_small({"m.off"}).status, 0);
  const std::string resolution{"\0\0\0\x09pHYs\0\0\x0b\x13\0\0\x0b\x13\x01\0\x9a\x9c\x18", 21};
  EXPECT_FALSE(is_own_output(folder.write("m.png", read_file(folder / "m.png").insert(33, resolution))));
  EXPECT_EQ(picture("m.png").size.width, 8);
}

TEST_F(Overwriting, APfmIsKnownByItsAttributeAlone) {
  write_grey("a.pfm", 0.5f);
  EXPECT_FALSE(is_own_output(folder / "a.pfm"));
  const std::string_view note = "Sfumato: finished 0123456789abcdef";
  if (setxattr((folder / "a.pfm").c_str(), "user.comment", note.data(), note.size(), 0) != 0) {
    GTEST_SKIP() << "the file system has no extended attributes";
  }
  EXPECT_TRUE(is_own_output(folder / "a.pfm")) << "as the first release wrote its frames";
}

TEST_F(Overwriting, NoOutputReplacesAFileThatAnyInputNames) {
  folder.write("m.mtl", "newmtl oak\nmap_Ka m.png\nnewmtl unused\nbump missing.png\n");
  write_grey("m.png", 0.5f);
  const auto contents = [&] { return read_file(folder / "m.png") + read_file(folder / "m.mtl"); };
  const std::string before = contents();
  for (const Words& words : {Words{"m.obj", "-o", "m.png"}, Words{"m.obj", "-o", "missing.png"},
                             Words{"m.obj", "--stats", "m.mtl"}, Words{"m.off", "m.obj", "-o", "{name}.png"}}) {
    const Outcome outcome = render_small(words);
    EXPECT_EQ(outcome.status, 2) << words.back();
    EXPECT_TRUE(has(outcome.err, "a file that an input names"));
  }
  EXPECT_TRUE(has(render_small({"m.off", "m.obj"}).err, "Wrote m-render.png"));
  EXPECT_EQ(contents(), before);
  EXPECT_FALSE(fs::exists(folder / "missing.png"));
}

TEST_F(Overwriting, TwoInputsNeverWriteOneOutput) {
  folder.write("m.png", "a photograph");
  fs::copy_file(folder / "m.off", folder / "m-render.off");
  EXPECT_TRUE(has(render_small({"m.off", "m-render.off"}).err, "Wrote m-render-render.png"));

  folder.write("a.toml", "render.frames = [11, 11]\nobject = [{ shape = 'box' }]");
  folder.write("a1.toml", "render.frames = [1, 1]\nobject = [{ shape = 'box' }]");
  const Outcome outcome = render_small({"a.toml", "a1.toml", "-o", "{name}#.png"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_TRUE(has(outcome.err, "a11.png: error: two outputs"));
}

TEST_F(Overwriting, PatternGivesWayToo) {
  folder.write("grid.png", "a drawing");
  for (int run = 0; run < 2; ++run) {
    EXPECT_TRUE(has(sfumato({"pattern", "grid", "--size=16"}).err, "Wrote grid-render.png"));
  }
  EXPECT_EQ(read_file(folder / "grid.png"), "a drawing");
}

TEST_F(Overwriting, AFinishedSequenceKeepsItsStatistics) {
  const Words job{"m.off", "--frames=0:1", "--stats=s.json"};
  ASSERT_EQ(render_small(job).status, 0);
  const std::string statistics = read_file(folder / "s.json");
  EXPECT_TRUE(has(render_small(job).err, "2 of 2 frames are finished"));
  EXPECT_EQ(read_file(folder / "s.json"), statistics);
}

TEST_F(LongProgram, AnOutputThatFailsDoesNotStopTheOthers) {
  ASSERT_EQ(render({"--samples=2", "--shard=0/1", "-o", "part.exr"}).status, 0);
  for (const Words& command : {kRender + Words{"--samples=2"}, Words{SFUMATO_PROGRAM, "merge", "part.exr"}}) {
    const Outcome outcome = run(Words{"prlimit", "--fsize=20000"} + command + Words{"-o", "a.pfm", "-o", "a.png"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_TRUE(has(outcome.err, "a.pfm: error: cannot write"));
    EXPECT_TRUE(fs::remove(folder / "a.png"));
  }
}

TEST_F(LongProgram, AnUnfinishedPictureGoesBesideAFinishedOneUntilThatIsRenderedAgain) {
  ASSERT_EQ(render({"--samples=2"}).status, 0);
  const std::string finished = read_file(folder / "scene.png");
  for (int run = 0; run < 2; ++run) {
    const std::uint64_t before = camera_rays_saved();
    const pid_t child = start_logged(kRender + kCheckpointOften + Words{"--samples=1000000"});
    wait_until([&] { return camera_rays_saved() > before + 20 * 64 * 40; });
    kill(child, SIGINT);
    EXPECT_EQ(wait_for(child), 130);
    EXPECT_TRUE(read_file(folder / "scene.png") == finished);
    EXPECT_TRUE(is_unfinished_picture(folder / "scene-unfinished.png"));
  }
  ASSERT_EQ(render({"--samples=3"}).status, 0);
  EXPECT_EQ(files(), (Files{"saved", "scene.png", "wedge.obj"}));
}

}  // namespace
}  // namespace sfumato::test
