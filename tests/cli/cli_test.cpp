#include <poll.h>

#include <algorithm>

#include "cli/program.hpp"

namespace sfumato::test {
namespace {

TEST_F(Program, NamesThePictureAfterTheInputAndSaysSo) {
  const Outcome outcome = render({});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.out, "");
  EXPECT_TRUE(outcome.err.starts_with("Wrote scene.png: 15x9, ")) << outcome.err;
  EXPECT_EQ(files(), Files{"scene.png"});
}

TEST_F(Program, PassesAreLayersOfAnExr) {
  EXPECT_EQ(render({"--passes", "depth,id,motion", "-o", "a.png", "-o", "a.exr"}).status, 0);
  EXPECT_EQ(files(), (Files{"a.png", "a.exr"}));
  const std::string bytes = read_file(folder / "a.exr");
  for (const char* words : {"depth.Z", "id.X", "forward.u", R"("id_names": ["sky", "ball"])"}) {
    EXPECT_NE(bytes.find(words), std::string::npos) << words;
  }
  EXPECT_NEAR(picture("a.exr").pixels.at(0)[0], 0.25, 1e-6);
}

TEST_F(Program, PassesAreOtherwiseFilesBesideThePicture) {
  EXPECT_EQ(render({"--passes", "depth,sharp", "--frames", "0:0", "--shutter", "0", "-o", "#.png"}).status, 0);
  EXPECT_EQ(files(), (Files{"0.png", "0.depth.exr", "0.sharp.png", "0.metadata.json"}));
  EXPECT_NEAR(picture("0.depth.exr").pixels.at(4 * 15 + 7)[0], 7, 1e-5);
  EXPECT_TRUE(has(read_file(folder / "0.metadata.json"), R"("tvec": [)"));
  EXPECT_EQ(render({"--passes", "id", "--separate-passes", "-o", "b.exr"}).status, 0);
  EXPECT_EQ(picture("b.id.exr").pixels.at(4 * 15 + 7)[0], 1);
  EXPECT_TRUE(has(render({"--passes", "sharp", "-o", "c.png", "-o", "c.sharp.png"}).err, "two outputs"));
}

TEST_F(Program, OptionsWinOverTheFile) {
  const Outcome outcome = render({"--size", "20x10", "--samples=3", "--set", "environment.color=[2, 2, 2]",
                                  "--exposure", "-1", "-o", "a.pfm", "-o", "b.JPG", "--stats", "s.json", "--quiet"});
  EXPECT_EQ(outcome.err, "");
  EXPECT_EQ(files(), (Files{"a.pfm", "b.JPG", "s.json"}));
  EXPECT_NEAR(picture("a.pfm").pixels.at(0)[0], 2, 1e-5);
  const std::string stats = read_file(folder / "s.json");
  for (const char* words : {R"("camera_rays": 600,)", R"("seconds": {"load": )", R"("write": )", R"("isa": ")"}) {
    EXPECT_TRUE(has(stats, words));
  }
}

TEST_F(Program, GivesTheShareOfSupersamplingThatEdgesUsed) {
  write_grey("black.png", 0);
  const Outcome outcome = render({"--size", "2x2", "--adaptive", "edges", "--samples", "16", "--mask", "black.png",
                                  "--edge-map", "edges.png", "--sample-map", "rays.png"});
  EXPECT_TRUE(has(outcome.err, "; 6.2% of the camera rays of full supersampling"));
  EXPECT_EQ(files(), (Files{"black.png", "edges.png", "rays.png", "scene.png"}));
}

TEST_F(Program, WrongUsageIsStatus2) {
  const std::vector<Words> mistakes{{"--samples", "0"},
                                    {"--sample", "4"},
                                    {"--set", "camera"},
                                    {"--sampler", "halton"},
                                    {"-o", "still.mp4"},
                                    {"--stats", "scene.toml"},
                                    {"-o", "a.png", "--edge-map", "./a.png"},
                                    {"other.toml", "-o", "one.png"}};
  for (const Words& mistake : mistakes) {
    const Outcome outcome = render(mistake);
    if (has(outcome.err, "needs ffmpeg")) continue;
    EXPECT_EQ(outcome.status, 2) << mistake[0];
    EXPECT_TRUE(has(outcome.err, "help: "));
  }
  EXPECT_TRUE(has(render({"--fstop=2"}).err, "did you mean '--f-stop'"));
  EXPECT_EQ(render({"-o", ""}).status, 2);
  EXPECT_EQ(sfumato({}).status, 2);
  EXPECT_EQ(sfumato({"scene.toml"}).status, 2);
  EXPECT_EQ(sfumato({"pattern", "halton"}).status, 2);
  EXPECT_EQ(files(), Files{});
  EXPECT_EQ(read_file(folder / "scene.toml"), kScene);
}

TEST_F(Program, SaysSoIfThePictureShowsNothing) {
  const std::string away = "camera.rotate=0,180,0";
  for (const Words& cause :
       {Words{"--set", "environment.color=0"}, Words{"--exposure", "-30"}, Words{"--set", "camera.position=0,0,0.1"}}) {
    const Outcome outcome = render(cause);
    EXPECT_EQ(outcome.status, 0);
    EXPECT_TRUE(has(outcome.err, "scene.png: warning: the picture is black")) << cause[1];
  }
  EXPECT_TRUE(has(render({"--transparent", "--set", away}).err, "the picture is empty"));
  EXPECT_EQ(render({"--transparent", "--quiet"}).err, "") << "a black ball has an outline";
}

TEST_F(Program, ANumberOutOfRangeIsWrongUsageInAnOptionAndAFaultInAFile) {
  for (const char* key : {"image.size=[32768,8193]", "image.exposure=65", "render.noise=2", "render.bounces=1025",
                          "camera.distortion=[1e7,0,0,0]", "camera.velocity=[1e13,0,0]"}) {
    EXPECT_EQ(render({"--set", key}).status, 2) << key;
    folder.write("bad.toml", key);
    const Outcome outcome = sfumato({"render", "bad.toml"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_TRUE(has(outcome.err, "bad.toml:1:"));
  }
}

TEST_F(Program, WorksInAFolderWithAnyName) {
  const std::string place = "模型 и текстуры/";
  folder.write(place + "сцена 1.toml", R"(
image.size = [4, 4]
render = { samples = 1, denoise = false }
camera = { position = [0, 0, 2] }
material.black.unlit = true
material.black.color = '木 纹.png'
object = [{ shape = "box", size = 3, material = "black" }]
)");
  write_image(folder / (place + "木 纹.png"), {{1, 1}, {{1, 0, 0, 1}}}, {Tonemap::kNone});
  EXPECT_EQ(sfumato({"render", place + "сцена 1.toml", "-o", place + "图 1.exr"}).status, 0);
  EXPECT_EQ(picture(place + "图 1.exr").pixels.at(5), (Float4{1, 0, 0, 1}));
}

TEST_F(Program, NamesThatAreNotUtf8LeaveJsonValid) {
  // Latin-1, half of a letter, and a surrogate.
  for (const std::string name : {"caf\xe9 noir", "a\xe6\x9c", "a\xed\xa0\x80"}) {
    folder.write(name + ".obj", fmt::format("mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl {}\nf 1 2 3\n", name));
    folder.write("a.mtl", "newmtl " + name);
    sfumato({"render", name + ".obj", "--size=4", "--samples=1", "--no-denoise", "--passes=id", "-o", "a.exr",
             "--metadata", "a.json"});
    for (const std::string& json : {sfumato({"info", name + ".obj", "--json"}).out, read_file(folder / "a.json")}) {
      EXPECT_TRUE(has(json, "\\u00e"));
      EXPECT_TRUE(std::ranges::all_of(json, [](unsigned char c) { return c < 0x80; })) << json;
    }
  }
}

TEST_F(Program, ChecksOutputsBeforeLoading) {
  for (const char* option : {"-o", "--stats", "--edge-map", "--sample-map"}) {
    const Outcome outcome = sfumato({"render", "missing.glb", option, "nowhere/a.png"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_TRUE(has(outcome.err, "no folder 'nowhere'"));
  }
}

TEST_F(Program, NeverWritesOverATexture) {
  folder.write("plank.obj", fmt::format("mtllib plank.mtl\n{}", kTriangle));
  folder.write("plank.mtl", "newmtl oak\nmap_Kd plank.png\n");
  write_grey("plank.png", 0.5f);
  const std::string texture = read_file(folder / "plank.png");
  EXPECT_TRUE(
      has(sfumato({"render", "plank.obj", "--size", "8", "--samples", "1", "--no-denoise"}).err, "plank-render.png"));
  EXPECT_EQ(sfumato({"render", "plank.obj", "-o", "plank.png"}).status, 2);
  EXPECT_EQ(read_file(folder / "plank.png"), texture);
}

TEST_F(Program, NumbersTheFramesOfASequence) {
  EXPECT_EQ(render({"--frames", "9:10", "-o", "f##.pfm", "-o", "g.png", "--stats", "s.json"}).status, 0);
  EXPECT_EQ(files(), (Files{"f09.pfm", "f10.pfm", "g_0009.png", "g_0010.png", "s.json"}));
  EXPECT_NE(picture("f09.pfm").pixels, picture("f10.pfm").pixels);
  EXPECT_TRUE(has(read_file(folder / "s.json"), fmt::format(R"("camera_rays": {},)", 2 * 15 * 9 * 4)));
}

TEST_F(Program, GoesOnPastABadInputAndKeepsEqualStemsApart) {
  folder.write("other/scene.toml", kScene);
  folder.write("other/bad.toml", "[camera");
  const Outcome outcome = render({"other/bad.toml", "other/scene.toml", "-o", "out", "--stats", "out/{name}.json"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(has(outcome.err, "other/bad.toml:1:"));
  EXPECT_EQ(files("out"), (Files{"scene.png", "scene.json", "scene-2.png", "scene-2.json"}));
}

TEST_F(Program, MakesVideosOfOddSizesWithAwkwardNames) {
  const Outcome outcome = render({"--turntable", "3", "--output=-a:b.mp4", "-o", "100%d.GIF"});
  if (has(outcome.err, "needs ffmpeg")) GTEST_SKIP() << "ffmpeg is not installed";
  EXPECT_EQ(files(), (Files{"-a:b.mp4", "100%d.GIF"})) << outcome.err;
  const auto probe = [&](const std::string& name) {
    return run({"ffprobe", "-count_frames", "-show_entries", "stream=width,height,nb_read_frames", "-of", "csv=p=0",
                "file:" + name})
        .out;
  };
  EXPECT_TRUE(has(probe("-a:b.mp4"), "16,10,3"));
  EXPECT_TRUE(has(probe("100%d.GIF"), "15,9,3"));
}

TEST_F(Program, SaysAtOnceThatFfmpegIsMissing) {
  const Outcome outcome =
      run({"env", "PATH=" + (folder / "").string(), SFUMATO_PROGRAM, "render", "missing.glb", "-o", "a.mp4"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(has(outcome.err, "needs ffmpeg"));
}

TEST_F(Program, ShowsProgressOnATerminalUntilCtrlC) {
  const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
  if (terminal < 0 || grantpt(terminal) != 0 || unlockpt(terminal) != 0) GTEST_SKIP() << "there are no terminals";
  const pid_t child =
      start({SFUMATO_PROGRAM, "render", "scene.toml", "--size", "512", "--samples", "20000"}, ptsname(terminal));

  pollfd output{terminal, POLLIN, 0};
  std::string shown(80, ' ');
  EXPECT_TRUE(poll(&output, 1, 60'000) == 1 && read(terminal, shown.data(), shown.size()) > 0);
  kill(child, SIGINT);
  EXPECT_EQ(wait_for(child), 130);
  close(terminal);
  EXPECT_TRUE(shown.starts_with("\r[")) << shown;
  EXPECT_EQ(files(), Files{"scene.png"});
  EXPECT_TRUE(has(read_file(folder / "scene.png"), "unfinished"));
}

TEST_F(Program, InfoDescribesAModel) {
  folder.write("a.obj", kTriangle);
  EXPECT_TRUE(has(sfumato({"info", "a.obj"}).out, "2 wide, 3 high, 0 deep\nTriangles  1\n"));
  EXPECT_TRUE(has(sfumato({"info", "a.obj", "--json"}).out, R"("bounds": {"min": [0, 0, 0], "max": [2, 3, 0]},)"));
  folder.write("names.toml", R"(material."木 \"a\"\t" = {})");
  EXPECT_TRUE(has(sfumato({"info", "names.toml", "--json"}).out, R"("materials": ["木 \"a\"\u0009"])"));
}

TEST_F(Program, CompareMeasuresDisplayedError) {
  write_grey("white.pfm", 1);
  write_grey("black.pfm", 0);
  EXPECT_TRUE(has(sfumato({"compare", "white.pfm", "black.pfm", "-o", "map.png"}).out, "RMS error     1.00000"));
  EXPECT_EQ(picture("map.png").size, (Size{2, 2}));
  EXPECT_TRUE(has(sfumato({"compare", "white.pfm", "white.pfm", "--json"}).out, R"("psnr": null)"));
  EXPECT_EQ(sfumato({"compare", "white.pfm", "black.pfm", "-o", "black.pfm"}).status, 2);
}

TEST_F(Program, PatternDrawsThreePanels) {
  EXPECT_EQ(sfumato({"pattern", "jitter", "--count", "16", "--size", "32"}).status, 0);
  EXPECT_EQ(picture("jitter.png").size, (Size{96, 32}));
}

TEST_F(Program, HelpTeaches) {
  const Outcome help = sfumato({"render", "--help"});
  EXPECT_EQ(help.status, 0);
  for (const char* words : {"Camera:\n", "--f-stop N", "Default: sobol.", "soft shadows", "Examples:"}) {
    EXPECT_TRUE(has(help.out, words));
  }
  EXPECT_TRUE(sfumato({"--version"}).out.starts_with("sfumato "));
}

}  // namespace
}  // namespace sfumato::test
