#pragma once

#include <functional>
#include <optional>

#include "guiding/statistics.hpp"
#include "kernel/tracer.hpp"
#include "render/scheduler/round.hpp"

namespace sfumato {

/// Surveys a scene's light, in passes that are each steered by those before. Scouts add nothing to the picture, so its
/// samples owe them no bias. The survey is the same on any number of threads, wherever the work is paused.
class GuidingTrainer {
 public:
  /// Fewer paths than this learn too little to make up for their cost.
  static constexpr std::uint32_t kFewestPaths = 1 << 16;
  static constexpr std::uint32_t kMostPaths = 4'000'000;

  /// `tracer` gives the calling thread's own. They turn back early if there is little to learn.
  GuidingTrainer(const CompiledScene& scene, const IntegratorSettings& integrator, std::function<Tracer&()> tracer,
                 std::uint32_t seed, std::uint32_t paths);

  /// Goes on until all are back, and then returns true, or until `carry_on` says no.
  bool advance(const std::function<bool()>& carry_on);

  /// Null if it would not pay for being consulted.
  [[nodiscard]] const GuidingField* field() const { return statistics_ ? &field_ : nullptr; }
  [[nodiscard]] std::uint32_t paths() const { return paths_; }
  [[nodiscard]] RayCount rays() const { return rays_; }

 private:
  [[nodiscard]] std::uint32_t units_in_pass() const;
  [[nodiscard]] TrainingSamples train(std::uint32_t tile) const;
  void take_in(const TrainingSamples& training);
  void end_pass();

  const CompiledScene& scene_;
  IntegratorSettings integrator_;
  std::function<Tracer&()> tracer_;
  std::uint32_t seed_;
  std::uint32_t paths_;

  std::uint32_t pass_ = 0;
  std::uint32_t next_unit_ = 0;  ///< Of that pass.
  std::vector<PositionSample<float>> positions_;
  std::optional<GuidingStatistics> statistics_;
  GuidingField field_;
  RayCount rays_;
};

}  // namespace sfumato
