// A wavefront is a few thousand paths that go through each stage of the integrator together (Laine et al. 2013). As
// paths end, new ones from the camera take their places.
#pragma once

#include <array>
#include <utility>
#include <vector>

#include "accel/intersector.hpp"
#include "bsdf/layers.hpp"
#include "kernel/queue.hpp"
#include "kernel/tracer.hpp"

namespace sfumato {
inline namespace SFUMATO_ISA {

namespace path_flag {
inline constexpr std::uint32_t kLast = 1 << 0;  ///< It picks up the emission where it lands, and goes no further.
inline constexpr std::uint32_t kSeeksFeatures = 1 << 1;  ///< It has not yet given the denoiser an albedo and a normal.
inline constexpr std::uint32_t kSplitShadows = 1 << 2;   ///< These three: it has had that effect's count of rays.
inline constexpr std::uint32_t kSplitGloss = 1 << 3;
inline constexpr std::uint32_t kSplitTransmission = 1 << 4;
inline constexpr std::uint32_t kDiffuseIsCached = 1 << 5;  ///< The radiance cache has served this hit's diffuse lobe.
inline constexpr std::uint32_t kInMedium = 1 << 6;  ///< It runs inside the material in the bits from kMediumShift up.
inline constexpr int kMediumShift = 7;
}  // namespace path_flag

template <class F>
struct PathState {
  Ray<F> ray;
  Rgb<F> throughput;
  SampleId<F> id;
  Uint<F> slot;   ///< In SampleBuffers, where its light is added.
  Uint<F> depth;  ///< The surfaces that it has scattered at.
  Uint<F> flags;
  /// Russian roulette multiplies the throughput by this. It is the number of paths that the camera ray has split into;
  /// for a training path, which starts afresh at each vertex, it is the throughput before that.
  F roulette_scale;
  F adjoint;  ///< For Russian roulette, what a unit of light is worth: 1 / the pixel's standard deviation. 0 until that
              ///< is known.
  F lobe_width;  ///< Of the widest lobe that it has left, roughly in radians, and at most 1.

  // For the MIS weight of a light that this ray meets, against next-event estimation at its origin.
  F pdf;  ///< Of its direction, times the rays scattered for each shadow ray. Infinite if no shadow ray competes.
  Vec3<F> receiver_normal;
  F total_importance;
  Uint<F> cell;  ///< Of the guiding field.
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

/// What the radiance cache offers a pack of hits, while their rays to its anchors are traced.
struct CachedLight {
  Rgb<Pack> light;
  Pack survival;  ///< The probability that the path goes on, with the lobes that are left.
  UintPack surface_flags;
  PackMask found, must_see_anchor;
};

/// The paths in flight, and the samples that are traced before any goes to the film.
inline constexpr std::uint32_t kWavefrontSize = 4096;
inline constexpr std::uint32_t kBatchSize = 3 * kWavefrontSize;

/// What each camera ray of a batch has gathered, by slot.
struct SampleBuffers {
  std::uint32_t count = 0;
  std::vector<Float4> color;  ///< Radiance and alpha. With a shadow catcher, `count` more hold the light on it.
  std::vector<float> cost;
  std::vector<DenoisingFeatures> features;  ///< Empty if there is no denoising.
  std::vector<ShadowCatch> catches;         ///< Empty if there is no shadow catcher.
};

/// The pixel and the sample of each slot, with room for a last pack to run over.
struct CameraSamples {
  template <class T>
  using Column = std::array<T, kBatchSize + 2 * kLanes>;

  Column<float> x, y;
  Column<std::uint32_t> seed, index, count;
};

struct Wavefront {
  explicit Wavefront(const SceneView& view)
      : scene(view),
        shading{view.materials.albedo_tables},
        can_meet_light(has(view.all_surface_flags, surface_flag::kEmissive) || max_part(view.environment.scale) > 0 ||
                       !view.lights.shapes.shapes.empty() || !view.lights.suns.empty()),
        intersector(view.accel) {}

  const SceneView& scene;
  ShadingContext shading;
  bool can_meet_light;  ///< Otherwise only shadow rays find any.
  const IntegratorSettings* integrator = nullptr;
  Intersector intersector;

  Queue<PathState> paths;
  std::array<Queue<PathHit>, static_cast<std::size_t>(MaterialKind::kCount)> hits;
  Queue<PathHit> hits_for_cache, hits_on_catcher;
  Queue<ShadowRay> shadow_rays;
  std::vector<RayQuery<Pack>> queries;
  std::vector<CachedLight> cached_light;

  CameraSamples camera_samples;
  SampleBuffers samples;
  std::uint64_t rays = 0;
  bool is_training = false;
  std::vector<TrainingVertex<float>> training_vertices;

  /// Calls `visit(slot, value)` for each lane of `mask`.
  template <class Visit>
  HWY_INLINE static void for_each_slot(UintPack slot, const Vec3<Pack>& value, PackMask mask, Visit visit) {
    const PerLane<std::uint32_t> slots = lanes_of(slot);
    const PerLane<float> x = lanes_of(value.x), y = lanes_of(value.y), z = lanes_of(value.z);
    for_each_lane(mask, [&](int lane) { visit(slots[lane], Vec3<float>{x[lane], y[lane], z[lane]}); });
  }

  void add_light(UintPack slot, const Rgb<Pack>& light, PackMask mask) {
    // Transposed, each lane's light is one 128-bit vector.
    const hn::FixedTag<float, 4> four;
    const auto rows = std::bit_cast<std::array<float, 4 * kLanes>>(transpose_blocks(light.x, light.y, light.z, 0.f));
    const PerLane<std::uint32_t> slots = lanes_of(slot);
    for_each_lane(mask, [&, color = samples.color.data()](int lane) {
      float* const sum = color[slots[lane]].data();
      hn::StoreU(hn::Add(hn::LoadU(four, sum), hn::LoadU(four, &rows[(lane & 3) * kLanes + (lane & ~3)])), four, sum);
    });
  }

  /// For the adaptive scheduler: one surface was shaded. A mesh takes longer, to find and to shade, than a shape does.
  void add_cost(UintPack slot, UintPack surface_flags, PackMask mask) {
    constexpr float kMeshCost = 4;
    if (!integrator->measures_cost) return;
    const Pack cost = select(has(surface_flags, surface_flag::kMesh), kMeshCost, Pack{1.f});
    for_each_slot(slot, splat(cost), mask,
                  [&](std::uint32_t i, const Vec3<float>& more) { samples.cost[i] += more.x; });
  }

  void add_features(const PathState<Pack>& path, const Rgb<Pack>& albedo, const Vec3<Pack>& normal, PackMask mask) {
    if (!any(mask)) return;
    const Pack fraction = 1.f / path.roulette_scale;
    const Rgb<Pack> seen = min(path.throughput * albedo, splat(fraction));
    for_each_slot(path.slot, seen, mask,
                  [&](std::uint32_t i, const Rgb<float>& rgb) { samples.features[i].albedo += rgb; });
    for_each_slot(path.slot, normal * fraction, mask,
                  [&](std::uint32_t i, const Vec3<float>& n) { samples.features[i].normal += n; });
  }

  /// Traces one pack by itself, which is slower than through a queue.
  Hit<Pack> intersect_now(const Ray<Pack>& ray, Pack t_max, UintPack seed, PackMask active, Coherence coherence) {
    RayQuery<Pack> query{ray, seed, {select(active, t_max, kNoRay), 0U, 0U}};
    intersector.intersect({&query, 1}, coherence);
    rays += count(active);
    return query.hit;
  }
};

/// Differs for each ray, and decides whether a partly opaque surface stops it.
inline UintPack ray_seed(const SampleId<Pack>& id, UintPack depth) { return hash(id.seed + depth, id.index); }

/// The part of a range that falls in one batch.
struct RangeSlice {
  const SampleRange* range;
  std::uint32_t skipped;  ///< Samples of the range that earlier batches took.
  std::uint32_t count;
};

/// The camera sees only the lamps that are visible, and may see transparency for the environment.
enum class RayOrigin : std::uint8_t { kCamera, kSurface };

// The stages, in order. The hot ones inline all that they call, since packs cross a call through memory.
void list_camera_samples(Wavefront& wave, std::span<const RangeSlice> slices);
void start_at_camera(Wavefront& wave, std::uint32_t first_slot, std::uint32_t end_slot);
void find_hits(Wavefront& wave, RayOrigin origin);
void catch_shadows(Wavefront& wave);
void add_cached_light(Wavefront& wave);
void shade_hits(Wavefront& wave);
void trace_shadow_rays(Wavefront& wave);
void add_to_film(Wavefront& wave, std::span<const RangeSlice> slices, Film& film);

void trace_aov_row(Wavefront& wave, int row, const AovBuffers& aovs);

/// Queues each hit for shading with others of its MaterialKind.
HWY_INLINE void queue_for_shading(Wavefront& wave, const PathHit<Pack>& hit, UintPack surface_flags, PackMask active) {
  for (std::uint32_t kind = 0; kind < wave.hits.size(); ++kind) {
    wave.hits[kind].push(hit, active && (surface_flags & surface_flag::kKind) == kind);
  }
}

}  // namespace SFUMATO_ISA
}  // namespace sfumato
