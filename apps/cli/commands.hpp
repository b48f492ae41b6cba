// What each command is asked to do. The functions throw Error, UsageError or Interrupted.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "failure.hpp"
#include "sfumato/load.hpp"

namespace sfumato::cli {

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
};

/// Reports an input that fails, and goes on to the next.
ExitStatus run_render(const RenderRequest& request);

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
