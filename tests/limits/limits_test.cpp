// Meshes, instances and pictures that are past a limit, or will not fit in memory.
#include <fmt/format.h>
#include <sys/resource.h>

#include <cstring>
#include <span>

#include "sfumato/sfumato.hpp"
#include "support/scratch.hpp"
#include "util/resources.hpp"

namespace sfumato {
namespace {

using test::fails_with;

/// Leaves so many more bytes, as `ulimit -m` would.
class MemoryCap {
 public:
  explicit MemoryCap(double bytes) {
    getrlimit(RLIMIT_RSS, &earlier_);
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    const rlimit cap{static_cast<rlim_t>(1024 * double(usage.ru_maxrss) + bytes), earlier_.rlim_max};
    setrlimit(RLIMIT_RSS, &cap);
  }
  MemoryCap(const MemoryCap&) = delete;
  ~MemoryCap() { setrlimit(RLIMIT_RSS, &earlier_); }

 private:
  rlimit earlier_{};
};

/// Each of the objects has the same model, which has that many instances of that many triangles.
Scene crowd(std::size_t objects, std::size_t instances, std::size_t triangles, Color emission = {}) {
  Mesh mesh{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}};
  for (std::size_t i = 0; i < 3 * triangles; ++i) mesh.indices.push_back(i % 3);
  Model model = make_model(std::move(mesh));
  model.nodes[0].instances.resize(instances);
  model.materials[0].emission.factor = emission;
  const Object object{.geometry = std::make_shared<const Model>(std::move(model))};
  return {.settings = {.size = Size{2, 2}, .samples = 1, .denoise = false},
          .environment = Environment{.color = {1, 1, 1}},
          .objects = std::vector(objects, object)};
}

TEST(Limits, TheDenoiserIsCountedAndWorksInTilesWhereMemoryIsShort) {
  Scene scene = crowd(1, 1, 1);
  scene.settings = {.size = Size{600, 380}, .transparent = true, .samples = 1};
  std::vector<Diagnostic> warnings;
  const Monitor monitor{.on_warning = [&](const Diagnostic& warning) { warnings.push_back(warning); }};
  Renderer renderer{scene, monitor};
  if (!warnings.empty()) GTEST_SKIP() << "this build has no denoiser";

  Frame tiled;
  {
    const MemoryCap cap{60e6};
    EXPECT_TRUE(fails_with("not enough memory for a denoised picture", [&] { render(scene); }));
  }
  {
    const MemoryCap cap{150e6};  // the whole picture at once would take 170 MB
    tiled = renderer.render(0);
  }
  EXPECT_TRUE(tiled.statistics.denoised);
  EXPECT_TRUE(tiled.color.pixels == renderer.render(0).color.pixels);
}

TEST(Limits, APictureOutlastsADenoiserThatRunsOutOfMemory) {
  Scene scene = crowd(1, 1, 1);
  scene.settings = {.size = Size{400, 300}, .passes = {Pass::kNoisy}, .samples = 1};
  rlimit usual{};
  getrlimit(RLIMIT_AS, &usual);
  std::string warning;
  const auto on_warning = [&](const Diagnostic& diagnostic) {
    setrlimit(RLIMIT_AS, &usual);
    warning = diagnostic.problem;
  };
  const auto take_memory_away = [&] {
    const rlimit none{0, usual.rlim_max};
    if (warning.empty()) setrlimit(RLIMIT_AS, &none);
    return true;
  };
  Renderer renderer{scene, {.on_warning = on_warning, .while_denoising = take_memory_away}};
  if (!warning.empty()) GTEST_SKIP() << "this build has no denoiser";

  const std::string stamp = renderer.stamp(0);
  const Frame frame = renderer.render(0);
  EXPECT_TRUE(warning.starts_with("the denoiser failed")) << warning;
  EXPECT_TRUE(frame.complete && !frame.statistics.denoised);
  EXPECT_EQ(std::memcmp(frame.color.pixels.data(), std::get<std::vector<float>>(frame[Pass::kNoisy].values).data(),
                        std::span{frame.color.pixels}.size_bytes()),
            0);
  EXPECT_NE(renderer.stamp(0), stamp);  // so that a sequence renders it again
}

TEST(Limits, InstancesAreCountedOverAllObjects) {
  EXPECT_TRUE(fails_with("50010000 instances of meshes", [] { render(crowd(6000, 10'000, 1)); }));
}

TEST(Limits, GlowingTrianglesAreCountedForEachInstance) {
  EXPECT_TRUE(fails_with("400000000 triangles that glow", [] { render(crowd(1, 20'000, 20'000, {1, 1, 1})); }));
}

TEST(Limits, AStrayVertexIsAnErrorAndNotAnEmptyPicture) {
  test::Scratch scratch;
  const Scene scene = load(scratch.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1e30 0\nf 1 2 3\n"));
  EXPECT_TRUE(fails_with("a vertex, a position or a scale that is far too large", [&] { render(scene); }));
}

TEST(Limits, ConcaveFacesHaveOne) {
  const auto saw = [](int corners) {
    std::string vertices = "v 0 -9 0\n", face = "f 1";
    for (int i = 1; i < corners; ++i) {
      vertices += fmt::format("v {} {} 0\n", i, i % 2 * 5);
      face += fmt::format(" {}", i + 1);
    }
    return read_model(test::Scratch{}.write("saw.obj", vertices + face));
  };
  EXPECT_EQ(saw(200)->nodes[0].parts[0].mesh->indices.size(), 3 * 198);
  EXPECT_TRUE(fails_with("20001 corners", [&] { saw(20'001); }));
}

TEST(Memory, WhatWillNotFitIsRefusedBeforeItIsAllocated) {
  const MemoryCap cap{200e6};
  Scene scene = crowd(1, 1, 1);
  EXPECT_EQ(render(scene).color.pixels.size(), 4);
  scene.settings.size = {8000, 6000};
  EXPECT_TRUE(fails_with("not enough memory for a picture of 8000x6000", [&] { render(scene); }));
  EXPECT_TRUE(fails_with("not enough memory for 20000000 instances", [] { render(crowd(2000, 10'000, 1)); }));
  EXPECT_TRUE(fails_with("memory for the triangles that glow", [] { render(crowd(1, 3000, 3000, {1, 1, 1})); }));

  const std::string header =
      "ply\nformat binary_little_endian 1.0\nelement vertex 20000000\nproperty uchar x\nend_header\n";
  EXPECT_TRUE(fails_with("not enough memory for 20000000 vertices",
                         [&] { read_model(test::Scratch{}.write("a.ply", header + std::string(20'000'000, '\1'))); }));
}

TEST(Memory, TheLeastOfTheMachineAndItsControlGroupsIsSpare) {
  test::Scratch root;
  root.write("proc/meminfo", "MemTotal: 9000 kB\nMemAvailable: 5000 kB\nSwapFree: 1000 kB\n");
  root.write("proc/self/status", "Name: sfumato\nRssAnon: 100 kB\n");
  EXPECT_EQ(spare_memory(root / ""), 6000 * 1024);

  root.write("proc/self/cgroup", "0::/job/step\n");
  root.write("sys/fs/cgroup/job/step/memory.max", "max\n");
  root.write("sys/fs/cgroup/job/memory.max", "1024000\n");
  EXPECT_EQ(spare_memory(root / ""), 900 * 1024);

  root.write("proc/self/cgroup", "3:cpu:/other\n2:memory:/job\n");
  root.write("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "512000\n");
  EXPECT_EQ(spare_memory(root / ""), 400 * 1024);
}

}  // namespace
}  // namespace sfumato
