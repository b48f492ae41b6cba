// What each command is asked to do. The functions throw Error, UsageError or Interrupted.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "common/failure.hpp"
#include "sfumato/load.hpp"
#include "sfumato/long_render.hpp"

namespace sfumato::cli {

/// Does what the command line asks. With a `communicator`, which must then all call it, the only command is `render`.
ExitStatus run(int argc, char** argv, Communicator* communicator);

struct RenderRequest {
  std::vector<std::string> inputs{};
  std::vector<Override> overrides{};
  std::vector<std::string> outputs{};
  std::string edge_map{};
  std::string sample_map{};
  std::string stats{};
  std::string metadata{};
  bool separate_passes = false;
  bool quiet = false;
  std::string checkpoint{};
  double checkpoint_every = LongRender{}.checkpoint_every;
  Communicator* communicator = nullptr;

  /// Whether this process speaks for the job.
  [[nodiscard]] bool leads() const { return communicator == nullptr || communicator->rank() == 0; }
};

/// Reports an input that fails, and goes on to the next; but throws in a communicator, which cannot go on without one
/// member.
ExitStatus run_render(const RenderRequest& request);

struct MergeRequest {
  std::vector<std::string> parts{};
  std::vector<std::string> outputs{};
  bool no_denoise = false;
  bool quiet = false;
};

void run_merge(const MergeRequest& request);

struct InfoRequest {
  std::string input{};
  std::vector<Override> overrides{};
  bool json = false;
};

void run_info(const InfoRequest& request);

struct CompareRequest {
  std::string picture{};
  std::string reference{};
  std::string map{};
  bool json = false;
};

void run_compare(const CompareRequest& request);

struct PatternRequest {
  std::string name{};  ///< One of choices_of(Sampler).
  int count = 256;
  int size = 512;
  std::uint32_t seed = 0;
  std::string output{};
};

void run_pattern(const PatternRequest& request);

}  // namespace sfumato::cli
