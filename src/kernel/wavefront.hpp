// A wave is about a thousand camera rays and all that descends from them, taken one bounce at a time.
#pragma once

#include "bsdf/layers.hpp"
#include "kernel/queue.hpp"
#include "kernel/tracer.hpp"
#include "simd/record.hpp"

namespace sfumato {
inline namespace SFUMATO_ISA {

namespace path_flag {
inline constexpr std::uint32_t kLast = 1 << 0;  ///< It picks up light where it lands, and goes no further.
inline constexpr std::uint32_t kSeeksFeatures = 1 << 1;
inline constexpr std::uint32_t kSplitShadows = 1 << 2;  ///< These three: it has had that effect's count of rays.
inline constexpr std::uint32_t kSplitGloss = 1 << 3;
inline constexpr std::uint32_t kSplitTransmission = 1 << 4;
inline constexpr std::uint32_t kAbsorbed = 1 << 5;  ///< It runs inside the material in the bits from kMediumShift up.
inline constexpr int kMediumShift = 6;
}  // namespace path_flag

template <class F>
struct PathState {
  Ray<F> ray;
  Rgb<F> throughput;
  SampleId<F> id;
  Uint<F> slot;  ///< Its camera ray's place in the wave.
  Uint<F> flags;
  F siblings;  ///< How many paths its camera ray has split into. Roulette does not hold that against it.
  F worth;     ///< Of a unit of light, against the noise of its pixel. 0 until that is known.

  // What it takes to weigh a light that this ray meets against the shadow rays from its origin.
  F pdf;  ///< Of its direction, times the rays scattered for each shadow ray. Infinite if no shadow ray competes.
  Vec3<F> receiver_normal;
  F total_importance;
  Uint<F> cell;
};

template <class F>
struct Hit {
  F distance;  ///< Infinite for a miss.
  Uint<F> surface;
  Uint<F> primitive;  ///< These are set only for meshes.
  Vec2<F> weights;    ///< Of a triangle's second and third corners.
};

template <class F>
struct PathHit {
  PathState<F> path;
  Hit<F> hit;
};

template <class F>
struct ShadowRay {
  Ray<F> ray;
  F distance;
  Rgb<F> light;  ///< Added to the slot if nothing is in the way.
  Uint<F> slot;
  Uint<F> seed;
};

/// The radiance and alpha of each camera ray, and what goes with them.
struct Samples {
  std::vector<Float4> color;  ///< With a shadow catcher, a second half holds the light that arrived on it.
  std::vector<float> cost;
  std::vector<DenoisingFeatures> features;
  std::vector<ShadowCatch> catches;
};

inline constexpr std::uint32_t kWavefrontSize = 1024;

struct Wavefront {
  explicit Wavefront(const CompiledScene& compiled)
      : scene(compiled),
        shading{compiled.materials.albedo_tables()},
        can_meet_light(compiled.any_surface(surface_flag::kEmissive) || max_part(compiled.environment->scale) > 0 ||
                       !compiled.lights.shapes.shapes.empty() || !compiled.lights.suns.empty()) {}

  const CompiledScene& scene;
  ShadingContext shading;
  bool can_meet_light;  ///< Otherwise only shadow rays find any.
  const IntegratorSettings* integrator = nullptr;

  int bounce = 0;  ///< Surfaces that the paths have scattered at.
  Queue<PathState> paths;
  std::array<Queue<PathHit>, static_cast<std::size_t>(MaterialKind::kCount)> arrivals;
  Queue<PathHit> at_catcher;
  Queue<ShadowRay> shadow_rays;
  Samples samples;
  std::uint64_t rays = 0;
  TrainingSamples* training = nullptr;  ///< Set if its paths are scouts.

  /// Calls `visit(slot, value)` for each lane of `mask`.
  template <class Visit>
  HWY_INLINE static void scatter(UintPack slot, const Vec3<Pack>& value, PackMask mask, Visit visit) {
    const PerLane<std::uint32_t> slots = lanes_of(slot);
    const PerLane<float> x = lanes_of(value.x), y = lanes_of(value.y), z = lanes_of(value.z);
    for_each_lane(mask, [&](int lane) { visit(slots[lane], Vec3<float>{x[lane], y[lane], z[lane]}); });
  }

  void add_light(UintPack slot, const Rgb<Pack>& light, PackMask mask) {
    scatter(slot, light, mask, [color = samples.color.data()](std::uint32_t i, const Rgb<float>& rgb) {
      color[i] = {color[i][0] + rgb.x, color[i][1] + rgb.y, color[i][2] + rgb.z, color[i][3]};
    });
  }

  void add_cost(UintPack slot, float cost, PackMask mask) {
    if (!integrator->measures_cost) return;
    const PerLane<std::uint32_t> slots = lanes_of(slot);
    for_each_lane(mask, [&](int lane) { samples.cost[slots[lane]] += cost; });
  }

  void add_features(const PathState<Pack>& path, const Rgb<Pack>& albedo, const Vec3<Pack>& normal, PackMask mask) {
    const Pack share = 1.f / path.siblings;
    const Rgb<Pack> seen = min(path.throughput * albedo, splat(share));
    scatter(path.slot, seen, mask, [&](std::uint32_t i, const Rgb<float>& rgb) { samples.features[i].albedo += rgb; });
    scatter(path.slot, normal * share, mask,
            [&](std::uint32_t i, const Vec3<float>& n) { samples.features[i].normal += n; });
  }
};

/// Differs for each ray, and decides whether a partly opaque surface stops it.
inline UintPack ray_seed(const SampleId<Pack>& id, int bounce) {
  return hash(id.seed + static_cast<std::uint32_t>(bounce), id.index);
}

/// Part of a job.
struct RangeSlice {
  const SampleRange* range;
  std::uint32_t skipped;  ///< Samples of the job that earlier waves took.
  std::uint32_t count;
};

// The stages, in order. The hot ones inline all that they call, since packs cross a call through memory.
void start_at_camera(Wavefront& wave, std::span<const RangeSlice> runs);
void find_hits(Wavefront& wave);
void catch_shadows(Wavefront& wave);
void shade_hits(Wavefront& wave);
void add_unblocked_light(Wavefront& wave);
void add_to_film(Wavefront& wave, std::span<const RangeSlice> runs, Film& film);

void trace_aov_row(Wavefront& wave, int row, const AovBuffers& aovs);

}  // namespace SFUMATO_ISA
}  // namespace sfumato
