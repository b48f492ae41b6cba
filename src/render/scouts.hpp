#pragma once

#include <functional>
#include <optional>

#include "render/ledger.hpp"
#include "render/round.hpp"
#include "trace/tracer.hpp"

namespace sfumato {

/// Surveys a scene's light, in passes that are each steered by those before. Scouts add nothing to the picture, so its
/// samples owe them no bias. The survey is the same on any number of threads, wherever the work is paused.
class Scouts {
 public:
  /// Fewer paths than this learn too little to make up for their cost.
  static constexpr std::uint32_t kFewestPaths = 1 << 16;
  static constexpr std::uint32_t kMostPaths = 4'000'000;

  /// `tracer` gives the calling thread's own. They turn back early if there is little to learn.
  Scouts(const CompiledScene& scene, const Recipe& recipe, std::function<Tracer&()> tracer, std::uint32_t seed,
         std::uint32_t paths);

  /// Goes on until all are back, and then returns true, or until `carry_on` says no.
  bool advance(const std::function<bool()>& carry_on);

  /// Null if it would not pay for being consulted.
  [[nodiscard]] const Survey* survey() const { return ledger_ ? &survey_ : nullptr; }
  [[nodiscard]] std::uint32_t paths() const { return paths_; }
  [[nodiscard]] RayCount rays() const { return rays_; }

 private:
  [[nodiscard]] std::uint32_t units_in_pass() const;
  [[nodiscard]] Findings scout(std::uint32_t unit) const;
  void take_in(const Findings& findings);
  void end_pass();

  const CompiledScene& scene_;
  Recipe recipe_;
  std::function<Tracer&()> tracer_;
  std::uint32_t seed_;
  std::uint32_t paths_;

  std::uint32_t pass_ = 0;
  std::uint32_t next_unit_ = 0;  ///< Of that pass.
  std::vector<Landing<float>> landings_;
  std::optional<Ledger> ledger_;
  Survey survey_;
  RayCount rays_;
};

}  // namespace sfumato
