// Checkpoints and ranks, through the library.
#include <algorithm>
#include <deque>
#include <future>
#include <mutex>
#include <random>

#include "io/file.hpp"
#include "long_render/scene.hpp"
#include "sfumato/sfumato.hpp"
#include "support/scratch.hpp"
#include "util/resources.hpp"

namespace sfumato {
namespace {

using test::fails_with;
using Overrides = std::vector<Override>;

/// Lets so many tiles be traced.
Monitor stopping_after(int units) {
  return {.on_progress = [units](double) mutable { return --units > 0; }, .on_warning = [](const Diagnostic&) {}};
}
Monitor never_stopping() { return stopping_after(1 << 30); }

void expect_same(const Frame& frame, const Frame& unbroken) {
  EXPECT_TRUE(frame.complete);
  EXPECT_TRUE(frame.color.pixels == unbroken.color.pixels);
  EXPECT_TRUE(frame.samples == unbroken.samples && frame.edges == unbroken.edges);
  EXPECT_EQ(frame.statistics.rays, unbroken.statistics.rays);
  EXPECT_EQ(frame.statistics.noise, unbroken.statistics.noise);
}

/// Threads that stand for processes.
class Mailboxes {
 public:
  struct Member final : Communicator {
    Member(Mailboxes& all, int rank) : boxes(all), number(rank) {}
    [[nodiscard]] int rank() const override { return number; }
    [[nodiscard]] int size() const override { return static_cast<int>(boxes.inboxes_.size()); }
    void send(int receiver, std::string bytes) override {
      const std::scoped_lock lock{boxes.mutex_};
      boxes.inboxes_[receiver].push_back({number, std::move(bytes)});
    }
    std::optional<Message> poll() override {
      const std::scoped_lock lock{boxes.mutex_};
      if (boxes.inboxes_[number].empty()) return std::nullopt;
      Message message = std::move(boxes.inboxes_[number].front());
      boxes.inboxes_[number].pop_front();
      return message;
    }

    Mailboxes& boxes;
    int number;
  };

  explicit Mailboxes(int size) : inboxes_(size) {}

 private:
  std::mutex mutex_;
  std::vector<std::deque<Communicator::Message>> inboxes_;
};

class LongRenders : public testing::Test {
 protected:
  LongRenders() {
    folder.write("scene.toml", test::kLongScene);
    folder.write("wedge.obj", test::kWedge);
  }

  [[nodiscard]] Scene scene_with(const Overrides& overrides) const { return load(folder / "scene.toml", overrides); }

  [[nodiscard]] Frame go_on(const Overrides& overrides, Monitor monitor = never_stopping(), int frame = 0) const {
    return Renderer{scene_with(overrides), std::move(monitor)}.render(frame, {checkpoint});
  }

  /// The last rank has `monitor`.
  [[nodiscard]] Frame go_on_as_team(int ranks, const Scene& scene, const Monitor& monitor) const {
    Mailboxes boxes{ranks};
    const auto take_part = [&](int rank) {
      Mailboxes::Member member{boxes, rank};
      return Renderer{scene, rank == ranks - 1 ? monitor : never_stopping()}.render(0, {checkpoint, 60, &member});
    };
    std::vector<std::future<Frame>> frames(ranks);
    for (int rank = 0; rank < ranks; ++rank) frames[rank] = std::async(std::launch::async, take_part, rank);
    return frames.front().get();
  }

  test::Scratch folder;
  std::filesystem::path checkpoint = folder / "checkpoint";
};

class AnyKindOfRender : public LongRenders, public testing::WithParamInterface<Overrides> {};

INSTANTIATE_TEST_SUITE_P(All, AnyKindOfRender,
                         testing::Values(Overrides{{"samples", "48"}, {"denoise", "true"}},
                                         Overrides{{"noise", "0.008"}},
                                         Overrides{{"samples", "40"}, {"adaptive", "off"}},
                                         Overrides{{"samples", "36"}, {"adaptive", "off"}, {"sampler", "jitter"}},
                                         Overrides{{"noise", "0.01"}, {"adaptive", "off"}},
                                         Overrides{{"samples", "200"}, {"adaptive", "edges"}}));

TEST_P(AnyKindOfRender, StoppedAnywhereEndsWithTheUnbrokenBits) {
  Scene scene = scene_with(GetParam());
  const Frame unbroken = render(scene, never_stopping());
  std::mt19937 random{1};
  Frame frame{.complete = false};
  int sittings = 0;
  for (; !frame.complete; ++sittings) {
    scene.settings.threads = 1 + sittings % 3;
    frame = Renderer{scene, stopping_after(1 + static_cast<int>(random() % 2))}.render(0, {checkpoint});
  }
  EXPECT_GT(sittings, 2);
  expect_same(frame, unbroken);

  const std::string finished = read_file(checkpoint);
  expect_same(go_on(GetParam(), stopping_after(1)), unbroken);  // it traces nothing more
  EXPECT_TRUE(read_file(checkpoint) == finished);
}

TEST_P(AnyKindOfRender, AnyNumberOfRanksGivesTheSameBitsAndMayHandOverToAnother) {
  Scene scene = scene_with(GetParam());
  const Frame alone = render(scene, never_stopping());
  scene.settings.threads = 1;
  EXPECT_FALSE(go_on_as_team(2, scene, stopping_after(1)).complete);
  expect_same(go_on_as_team(4, scene, never_stopping()), alone);
}

TEST_F(LongRenders, ALargerBudgetAddsToAFinishedRender) {
  const Image truth = render(scene_with({{"samples", "512"}, {"seed", "1"}})).color;
  const auto error_of = [&](const Frame& frame) { return compare(frame.color, truth).rms; };
  for (const char* adaptive : {"auto", "off"}) {
    std::filesystem::remove(checkpoint);
    const Frame first = go_on({{"samples", "16"}, {"adaptive", adaptive}});
    const Frame begun = go_on({{"samples", "32"}, {"adaptive", adaptive}}, stopping_after(1));
    EXPECT_TRUE(std::ranges::equal(begun.samples, first.samples, std::greater_equal{}));

    const Frame second = go_on({{"samples", "64"}, {"adaptive", adaptive}});
    EXPECT_EQ(second.statistics.camera_rays, 64U * 64 * 40);
    EXPECT_LT(error_of(second), 0.7 * error_of(first));
    expect_same(go_on({{"samples", "8"}, {"adaptive", adaptive}}), second);

    const Frame third = go_on({{"noise", "0.005"}, {"adaptive", adaptive}});
    EXPECT_LE(third.statistics.noise, 1.05 * 0.005);
    EXPECT_LT(error_of(third), error_of(second));
  }
}

TEST_F(LongRenders, ALargerBudgetAddsToEachEdgePixel) {
  const Frame first = go_on({{"samples", "8"}, {"adaptive", "edges"}});
  const Frame second = go_on({{"samples", "20"}, {"adaptive", "edges"}});
  const auto edges = static_cast<std::uint64_t>(std::count(first.edges.begin(), first.edges.end(), true));
  EXPECT_EQ(std::ranges::count(second.samples, 20U), edges);
  EXPECT_EQ(second.statistics.camera_rays, first.statistics.camera_rays + 12 * edges);
}

TEST_F(LongRenders, ASmallerBudgetEndsAStoppedRenderWithAWholePicture) {
  ASSERT_EQ(std::ranges::min(go_on({{"samples", "499"}, {"threads", "1"}}, stopping_after(1)).samples), 0U);
  EXPECT_GT(std::ranges::min(go_on({{"samples", "2"}}).samples), 0U);
}

TEST_F(LongRenders, ACheckpointOfAnotherJobIsRefusedWithTheReasonAndKept) {
  const Overrides job{{"samples", "2"}, {"frames", "0:3"}};
  const Frame frame = go_on(job);
  const std::string saved = read_file(checkpoint);
  const auto with = [&](const Override& change) { return [&] { std::ignore = go_on({job[0], job[1], change}); }; };
  EXPECT_TRUE(fails_with("its settings differ", with({"seed", "1"})));
  EXPECT_TRUE(fails_with("its settings differ", with({"size", "40x64"})));
  EXPECT_TRUE(fails_with("camera, lights, objects or materials", with({"camera.f_stop", "2"})));
  EXPECT_TRUE(fails_with("camera, lights, objects or materials", with({"material.glass.ior", "1.4"})));
  EXPECT_TRUE(fails_with("camera, lights, objects or materials", with({"object.ball.spin", "0,9,0"})));
  EXPECT_TRUE(fails_with("shard 0/1, not 1/2", with({"shard", "1/2"})));
  EXPECT_TRUE(fails_with("frame 0, not 2", [&] { std::ignore = go_on(job, {}, 2); }));
  folder.write("wedge.obj", std::string{test::kWedge}.replace(10, 1, "3"));
  EXPECT_TRUE(fails_with("models, textures or maps", with({"threads", "1"})));
  EXPECT_TRUE(read_file(checkpoint) == saved);

  folder.write("moved/wedge.obj", test::kWedge);
  const Scene moved = load(folder.write("moved/other.toml", test::kLongScene), {job[0], {"frames", "0:9"}});
  expect_same(Renderer{moved, stopping_after(1)}.render(0, {checkpoint}), frame);
}

TEST_F(LongRenders, ADamagedCheckpointIsRefusedAndKept) {
  const Overrides job{{"samples", "2"}, {"size", "8x8"}};
  std::ignore = go_on(job);
  const std::string whole = read_file(checkpoint);
  const auto is_refused = [&](const std::string& bytes, std::string_view reason) {
    folder.write("checkpoint", bytes);
    EXPECT_TRUE(fails_with(reason, [&] { std::ignore = go_on(job); }));
    EXPECT_TRUE(read_file(checkpoint) == bytes);
  };
  const auto flipped = [&](std::size_t at) { return std::string{whole}.replace(at, 1, 1, char(whole[at] ^ 2)); };
  is_refused("", "only 0 bytes");
  is_refused("a shopping list", "not a checkpoint");
  is_refused(flipped(16), "format version 3");
  is_refused(whole.substr(0, 1000), "1000 bytes, and should have " + std::to_string(whole.size()));
  std::mt19937 random{1};
  for (int i = 0; i < 20; ++i) is_refused(flipped(32 + random() % (whole.size() - 32)), "checksum");
}

TEST(CpuQuota, IsTheLeastOfAllGroupsAboveTheProcessRoundedUp) {
  test::Scratch root;
  EXPECT_EQ(cpu_quota(root / ""), std::nullopt);
  root.write("proc/self/cgroup", "0::/jobs/a:b\n");
  root.write("sys/fs/cgroup/jobs/a:b/cpu.max", "max 100000\n");
  root.write("sys/fs/cgroup/other/cpu.max", "100000 100000\n");
  EXPECT_EQ(cpu_quota(root / ""), std::nullopt);
  root.write("sys/fs/cgroup/jobs/cpu.max", "250000 100000\n");
  EXPECT_EQ(cpu_quota(root / ""), 3);
  root.write("sys/fs/cgroup/jobs/a:b/cpu.max", "5000 50000\n");
  EXPECT_EQ(cpu_quota(root / ""), 1);
}

TEST(CpuQuota, IsFoundInAContainerOfVersionOneThatSeesOnlyItsOwnGroup) {
  test::Scratch root;
  root.write("proc/self/cgroup", "3:cpuset:/docker/f00\n2:cpu,cpuacct:/docker/f00\n");
  root.write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  root.write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(cpu_quota(root / ""), std::nullopt);
  root.write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "400000\n");
  EXPECT_EQ(cpu_quota(root / ""), 4);
}

}  // namespace
}  // namespace sfumato
