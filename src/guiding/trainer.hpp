#pragma once

#include <functional>
#include <optional>

#include "compile/scene_view.hpp"
#include "guiding/cache_builder.hpp"
#include "guiding/statistics.hpp"

namespace sfumato {

/// What training has learned so far. Either may be null.
struct LearnedLight {
  const GuidingField* field = nullptr;
  const RadianceCache* cache = nullptr;
};

/// A few training paths through one pixel.
struct TrainingPixel {
  std::uint32_t pixel, seed, paths;
};

/// How the trainer has rays traced. Each is called from many threads at once.
struct TrainingTracer {
  /// The result holds until the same thread traces again.
  std::function<TrainingPaths(std::span<const TrainingPixel>, const LearnedLight&, std::uint32_t bounces)> trace_paths;
  TraceProbes trace_probes;
};

/// Trains the guiding field and the radiance cache, in passes that each use what the earlier ones learned. Training
/// paths add nothing to the picture. The result is a pure function of the scene and the Options, so a
/// checkpoint or another rank needs only those.
class GuidingTrainer {
 public:
  /// Fewer paths than this learn too little to repay their cost.
  static constexpr std::uint32_t kMinPaths = 1 << 16;
  static constexpr std::uint32_t kMaxPaths = 4'000'000;

  struct Options {
    std::uint32_t seed, paths;
    std::uint32_t bounces;     ///< Of the picture.
    bool may_cache;            ///< False if the picture's paths do not follow diffuse bounces as training's do.
    double samples_per_pixel;  ///< That the picture is expected to get.
  };

  /// `scene` must outlive it. Training ends early if there is little to learn.
  GuidingTrainer(const SceneView& scene, TrainingTracer tracer, const Options& options);

  /// Goes on until training is done, and then returns true, or until `carry_on` says no.
  bool advance(const std::function<bool()>& carry_on);

  /// Leaves out what would cost more time than it saves.
  [[nodiscard]] LearnedLight learned() const { return {statistics_ ? &field_ : nullptr, cache_ ? &*cache_ : nullptr}; }

  [[nodiscard]] std::uint64_t camera_rays() const { return camera_rays_; }
  [[nodiscard]] std::uint64_t rays() const { return rays_; }

 private:
  [[nodiscard]] std::uint32_t batches_in_pass() const;
  [[nodiscard]] TrainingSamples trace_batch(std::uint32_t batch) const;
  PlacedSamples add(TrainingSamples samples);
  void end_pass();

  const SceneView& scene_;
  TrainingTracer tracer_;
  Options options_;
  std::uint32_t pass_ = 0;
  std::uint32_t next_batch_ = 0;  ///< Of that pass.
  std::vector<PositionSample> positions_;
  std::optional<GuidingStatistics> statistics_;
  GuidingField field_;
  std::optional<CacheBuilder> cache_builder_;
  std::optional<RadianceCache> cache_;
  std::uint64_t camera_rays_ = 0, rays_ = 0;
};

}  // namespace sfumato
