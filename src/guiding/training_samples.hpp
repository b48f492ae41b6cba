// What training paths record as they are traced, and the samples that guiding and the radiance cache learn from.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "guiding/radiance_cache.hpp"
#include "sfumato/types.hpp"

namespace sfumato {

/// One scattering of a training path. Its light is for a path of unit throughput that leaves the vertex before it.
template <class F>
struct TrainingVertex {
  Vec3<F> position;  ///< Just off the surface.
  Vec3<F> normal;    ///< Geometric, on the path's side.
  F time;
  F throughput;  ///< Roughly, of the path that arrives.
  Uint<F> depth;
  Uint<F> previous_slot;  ///< The sample slot of the ray that arrived.
  Uint<F> cell;           ///< Of the guiding field.
  F is_rough;             ///< 1 if some lobe spreads light.
  F is_lambertian;        ///< 1 if it has a diffuse lobe that the radiance cache could serve.

  // Next-event estimation, if nothing is in the way.
  Rgb<F> direct;
  Rgb<F> direct_if_white;  ///< The same for a white Lambertian surface.
  F light_estimate;        ///< The light BVH's; 0 if no light was sampled.
  Uint<F> root;            ///< Of the light BVH.

  // The scattered ray.
  Rgb<F> weight;      ///< After Russian roulette; 0 if the path ends.
  F weight_if_white;  ///< The same for a white Lambertian surface; 0 unless the diffuse lobe was sampled.
  Uint<F> bin;        ///< Of the directional distribution.
  F pdf;              ///< Of a diffuse ray.
  F pdf_ratio;        ///< That over the cosine's density.
};

/// Vertex i has two sample slots, after those of the camera rays. The first gets the light that its scattered ray
/// meets, and the second 1 if its shadow ray is not blocked.
constexpr auto scatter_slot(auto vertex, std::uint32_t camera_slots) { return (vertex << 1) + camera_slots; }
constexpr auto shadow_slot(auto vertex, std::uint32_t camera_slots) { return scatter_slot(vertex, camera_slots) + 1U; }

struct PositionSample {
  Vec3<float> position, normal;
  float time, throughput;
  std::uint32_t depth;
};

/// A shadow ray. Its light is the mean of red, green and blue.
struct DirectSample {
  std::uint32_t cell, root;
  float unshadowed, arrived;
  float estimate;  ///< The light BVH's.
};

/// A diffuse ray.
struct RadianceSample {
  std::uint32_t cell, bin;
  float radiance;  ///< Incident along the ray, times cosine pdf / sampling pdf.
  float pdf, pdf_ratio;
  float throughput;  ///< Of its path, as it would be with no guiding.
};

struct IrradianceSample {
  Vec3<float> position, normal;
  float time;
  std::array<Rgb<float>, kCachedDepths> radiance;  ///< As in CacheEntry, for each depth.
};

struct TrainingSamples {
  std::vector<PositionSample> positions;
  std::vector<DirectSample> direct;
  std::vector<RadianceSample> radiance;
  std::vector<IrradianceSample> irradiance;
  std::uint64_t rays = 0;
};

/// The vertices of some training paths, each after the one before it on its path, and the light in all sample slots.
struct TrainingPaths {
  std::span<const TrainingVertex<float>> vertices;
  std::span<const Float4> slots;
  std::uint32_t camera_slots = 0;
  std::uint64_t rays = 0;
};

std::vector<PositionSample> position_samples(const TrainingPaths& paths);

/// Adds the samples of direct light and of incident radiance.
void add_guiding_samples(const TrainingPaths& paths, TrainingSamples& samples);

/// For a picture of `bounces`, from paths that were allowed `traced_bounces`.
std::vector<IrradianceSample> irradiance_samples(const TrainingPaths& paths, std::uint32_t bounces,
                                                 std::uint32_t traced_bounces);

}  // namespace sfumato
