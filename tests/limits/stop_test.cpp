#include "util/stop.hpp"

#include <fmt/format.h>
#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <latch>
#include <thread>

#include "sfumato/sfumato.hpp"
#include "support/scratch.hpp"

namespace sfumato {
namespace {

bool is_told_to_stop() {
  try {
    check_stop();
    return false;
  } catch (const Interrupted&) {
    return true;
  }
}

TEST(Stop, ReachesEveryThreadOfItsOwnArenaAndNoOther) {
  constexpr int kThreads = 3;
  const tbb::global_control allowance{tbb::global_control::max_allowed_parallelism, 2 * kThreads};
  std::latch all_running{2 * kThreads};
  const auto count_stopped = [&](bool carries_on) {
    std::atomic<int> stopped = 0;
    const auto task = [&](int) {
      all_running.arrive_and_wait();
      stopped += is_told_to_stop() ? 1 : 0;
    };
    tbb::task_arena{kThreads}.execute([&] {
      run_stoppable({[&] { return carries_on; }},
                    [&] { tbb::parallel_for(0, kThreads, task, tbb::simple_partitioner{}); });
      tbb::parallel_for(0, 1000, [](int) { EXPECT_FALSE(is_told_to_stop()); });
    });
    return stopped.load();
  };
  const std::jthread other{[&] { EXPECT_EQ(count_stopped(true), 0); }};
  EXPECT_EQ(count_stopped(false), kThreads);
}

TEST(Stop, EndsATaskWhoseLoopAnotherTasksErrorCutShort) {
  const tbb::global_control allowance{tbb::global_control::max_allowed_parallelism, 2};
  std::latch both_running{2};
  const auto fail = [&] {
    both_running.arrive_and_wait();
    throw Error{{.problem = "the first fault", .remedy = "mend it"}};
  };
  const auto use_a_loop = [&] {
    both_running.arrive_and_wait();
    while (!tbb::is_current_task_group_canceling()) std::this_thread::yield();
    tbb::parallel_for(0, 100, [](int) {});
    check_stop();
    ADD_FAILURE() << "the task went on after a loop that did not run";
  };
  EXPECT_TRUE(test::fails_with("the first fault", [&] {
    tbb::task_arena{2}.execute([&] { run_stoppable({}, [&] { tbb::parallel_invoke(fail, use_a_loop); }); });
  }));
}

/// Stops `work` at its first check, its second, and so on by ever larger steps. Returns how often that stopped it.
int stop_at_each_stage(const std::function<void(const CarryOn&)>& work) {
  for (int stops = 0, allowed = 0;; ++stops, allowed += 1 + allowed / 4) {
    std::atomic<int> asked = 0;
    try {
      work([&] { return asked++ < allowed; });
      EXPECT_LE(asked, allowed) << "a request to stop was lost";
      return stops;
    } catch (const Interrupted&) {
      continue;
    }
  }
}

class Stopping : public testing::Test {
 protected:
  static constexpr int kCount = 30'000;

  static std::string lines(const std::function<std::string(int)>& line) {
    std::string text;
    for (int i = 0; i < kCount; ++i) text += line(i) + "\n";
    return text;
  }
  static std::string point(int i) { return fmt::format("{} {} {}", i / 2 % 100, i % 2, i / 200); }
  static std::string face(int i, int base = 0) {
    return fmt::format("{} {} {}", base + i, base + (i + 1) % kCount, base + (i + 2) % kCount);
  }

  std::filesystem::path write_obj() {
    return folder.write("a.obj",
                        lines([](int i) { return "v " + point(i); }) + lines([](int i) { return "f " + face(i, 1); }));
  }

  static int stops_in_loading(const std::filesystem::path& file) {
    const auto warn = [](const Diagnostic& warning) { ADD_FAILURE() << warning.problem; };
    return stop_at_each_stage([&](const CarryOn& carry_on) { load(file, {}, warn, {carry_on}); });
  }

  test::Scratch folder;
};

TEST_F(Stopping, EndsTheReadingOfModelsAtAnyStage) {
  const std::string body = lines(point) + lines([](int i) { return "3 " + face(i); });
  const std::string ply = fmt::format(
      "ply\nformat ascii 1.0\nelement vertex {0}\nproperty float x\nproperty float y\nproperty float z\n"
      "element face {0}\nproperty list uchar int vertex_indices\nend_header\n",
      kCount);
  const auto facet = [](int i) {
    return fmt::format("facet normal 0 0 0 outer loop vertex {} vertex {} vertex {} endloop endfacet", point(i),
                       point(i + 1), point(i + 2));
  };
  const auto node = [](int) { return R"({"mesh": 0},)"; };
  folder.write("a.bin", std::string(36, '\0'));
  const std::string gltf = R"({"asset": {"version": "2.0"}, "buffers": [{"uri": "a.bin", "byteLength": 36}],
      "bufferViews": [{"buffer": 0, "byteLength": 36}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
      "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}], "nodes": [)";
  for (const auto& file : {write_obj(), folder.write("a.ply", ply + body),
                           folder.write("a.off", fmt::format("OFF\n{0} {0} 0\n", kCount) + body),
                           folder.write("a.stl", "solid\n" + lines(facet) + "endsolid\n"),
                           folder.write("a.gltf", gltf + lines(node) + "{}]}")}) {
    EXPECT_GT(stops_in_loading(file), 12) << file;
  }
}

TEST_F(Stopping, EndsTheDecodingOfATextureWhichIsNotThenLeftOut) {
  const auto model =
      folder.write("a.obj", "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
  for (const std::string name : {"a.png", "a.jpg", "a.exr", "a.hdr", "a.pfm"}) {
    folder.write("a.mtl", "newmtl a\nmap_Kd " + name);
    write_image(folder / name, {{8, 8192}, std::vector(8 * 8192, Float4{1, 0, 0, 1})}, {});
    EXPECT_GT(stops_in_loading(model), 10) << name;
  }
}

TEST_F(Stopping, EndsFramingAndBuildingAndLeavesTheRendererSound) {
  const Scene scene = load(write_obj(), {{"size", "16x12"}, {"samples", "2"}, {"denoise", "false"}});
  const Image expected = render(scene).color;
  EXPECT_GT(stop_at_each_stage([&](const CarryOn& carry_on) { Renderer{scene, {.while_preparing = carry_on}}; }), 4);

  const int stops = stop_at_each_stage([&](const CarryOn& carry_on) {
    std::atomic<bool> may_stop = false;
    Renderer renderer{scene, {.while_preparing = [&] { return !may_stop || carry_on(); }}};
    may_stop = true;
    try {
      renderer.render(0);
    } catch (const Interrupted&) {
      may_stop = false;
      EXPECT_EQ(renderer.render(0).color.pixels, expected.pixels);
      throw;
    }
  });
  EXPECT_GT(stops, 10);
}

TEST_F(Stopping, ByTimeHasAGracePeriodAndThenSaysWhatToDo) {
  Scene scene = load(write_obj(), {{"size", "16x12"}, {"time", "1e-6"}, {"denoise", "false"}}, print_warning,
                     {.obeys_time = true});
  Renderer renderer{scene};
  EXPECT_TRUE(renderer.render(0).complete);
  constexpr double kLate = limits::kGraceSeconds + 1;
  EXPECT_TRUE(test::fails_with("ran out before there was a picture", [&] { Renderer{scene, {}, kLate}; }));
  EXPECT_TRUE(test::fails_with("raise --time", [&] { renderer.render(0, {.seconds_spent = kLate}); }));

  scene.settings.time = 1;
  scene.settings.frames = {{0, 999}};
  EXPECT_NO_THROW((Renderer{scene, {}, 500})) << "what the frames share may take the time of them all";
}

}  // namespace
}  // namespace sfumato
