// Real ranks, which talk over loopback.
#include "cli/long_program.hpp"

namespace sfumato::test {
namespace {

/// Lets Open MPI 4 and 5 run as root, and with more ranks than cores. Other MPIs need no such leave.
const Words kMpirun{"env",
                    "ASAN_OPTIONS=detect_leaks=0",  // Open MPI does not free all that it takes
                    "OMPI_ALLOW_RUN_AS_ROOT=1",
                    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1",
                    "OMPI_MCA_rmaps_base_oversubscribe=1",
                    "PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe",
                    "OMPI_MCA_pml=ob1",
                    "OMPI_MCA_btl=self,tcp",
                    "OMPI_MCA_btl_tcp_if_include=lo",
                    "OMPI_MCA_oob_tcp_if_include=lo",
                    SFUMATO_MPIRUN};

Words ranks(int count, const Words& words, const std::string& input = "scene.toml") {
  return Words{"-n", std::to_string(count), SFUMATO_MPI_PROGRAM, "render", input, "--threads", "1"} + words;
}

class Mpi : public LongProgram {
 protected:
  testing::AssertionResult renders(int count, const Words& words) {
    const Outcome outcome = run(kMpirun + ranks(count, words));
    return outcome.status == 0 ? testing::AssertionSuccess() : testing::AssertionFailure() << outcome.err;
  }
};

TEST_F(Mpi, AnyNumberOfRanksGivesTheBytesOfOneProcess) {
  const Words job{"--noise", "0.008", "--denoise", "--passes", "sharp,depth", "--stats", "s.json"};
  ASSERT_EQ(render(job + Words{"-o", "alone.exr"}).status, 0);
  const long rays = statistic("rays");
  for (const int count : {1, 2, 5}) {
    ASSERT_TRUE(renders(count, job + Words{"-o", "ranks.exr"}));
    EXPECT_TRUE(same("ranks.exr", "alone.exr")) << count;
    EXPECT_EQ(statistic("rays"), rays);
    EXPECT_EQ(statistic("bytes_shared") > 0, count > 1);
  }
}

TEST_F(Mpi, MoreRanksThanWorkGiveThemToo) {
  const Words job{"--size", "2x2", "--samples", "4", "--frames", "0:1"};
  ASSERT_EQ(render(job + Words{"-o", "alone#.exr"}).status, 0);
  ASSERT_TRUE(renders(5, job + Words{"-o", "ranks#.exr"}));
  EXPECT_TRUE(same("ranks0.exr", "alone0.exr") && same("ranks1.exr", "alone1.exr"));
}

TEST_F(Mpi, ASequenceIsDealtOutWithoutItsFinishedFrames) {
  const Words job{"--samples", "8", "--stats", "s.json"};
  ASSERT_EQ(render(job + Words{"--frames", "0:6", "-o", "alone#.png"}).status, 0);
  ASSERT_EQ(render(job + Words{"--frames", "2:3", "-o", "ranks#.png"}).status, 0);
  ASSERT_TRUE(renders(3, job + Words{"--frames", "0:6", "-o", "ranks#.png"}));
  EXPECT_EQ(statistic("camera_rays"), 5 * 8 * 64 * 40);
  for (int frame = 0; frame <= 6; ++frame) {
    EXPECT_TRUE(same(fmt::format("ranks{}.png", frame), fmt::format("alone{}.png", frame)));
  }
}

TEST_F(Mpi, AStoppedRenderGoesOnWithAnotherNumberOfRanks) {
  const Words job{"--samples", "600"};
  ASSERT_EQ(render(job + Words{"-o", "alone.exr"}).status, 0);
  const Words resumable = job + kCheckpointOften + Words{"-o", "ranks.exr"};
  const pid_t launcher = start_logged(kMpirun + ranks(2, resumable));
  wait_until([&] { return camera_rays_saved() > 0; });
  kill(launcher, SIGUSR1);
  EXPECT_EQ(wait_for(launcher), 130);
  EXPECT_TRUE(has(read_file(folder / "ranks.exr"), "unfinished"));

  ASSERT_TRUE(renders(3, resumable));
  EXPECT_TRUE(same("ranks.exr", "alone.exr"));
}

TEST_F(Mpi, OneRankWithoutItsInputOrWithAnotherEndsAllWithItsMessage) {
  folder.write("old/scene.toml", kLongScene);
  folder.write("old/wedge.obj", std::string{kWedge}.replace(10, 1, "3"));
  const Words endless{"--samples", "1000000"};
  for (const auto& [input, message] : {std::pair{"missing.toml", "missing.toml: error: cannot read this file"},
                                       {"old/scene.toml", "another scene or other settings than rank 0"}}) {
    const Outcome outcome = run(kMpirun + ranks(2, endless) + Words{":"} + ranks(1, endless, input));
    EXPECT_EQ(outcome.status, 1);
    EXPECT_TRUE(has(outcome.err, "On rank 2"));
    EXPECT_TRUE(has(outcome.err, message));
  }
}

}  // namespace
}  // namespace sfumato::test
