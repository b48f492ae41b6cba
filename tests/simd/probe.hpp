// One computation, written over the lane type, whose readings from packs are compared with those from plain numbers.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "bsdf/layers.hpp"
#include "camera/camera.hpp"
#include "camera/pixel_filter.hpp"
#include "geometry/shapes.hpp"
#include "light/environment_distribution.hpp"
#include "light/light_bounds.hpp"
#include "light/light_sampling.hpp"
#include "math/track.hpp"
#include "sampler/pixel_sampler.hpp"

namespace sfumato::test {

/// Random inputs for one lane.
template <class F>
struct Trial {
  SampleId<F> id;
  Uint<F> other;  ///< The number of some trial.
  Vec2<F> u;
  F side;
  Vec3<F> position, direction;
  Vec3<F> wo;  ///< Above z = 0.
  Affine<F> pose;
  BaseParameters<F> base;
  LayerParameters<F> layers;
};
static_assert(sizeof(Trial<float>) % 16 != 0, "a gather's last block of four words should overlap the one before");

struct Bench {
  std::vector<Trial<float>> trials;  ///< A whole number of packs of any width.
  std::vector<Affine<float>> poses;  ///< At least nine.
  AlbedoTables tables;
  EnvironmentDistribution environment;
};

/// For each topic, what each trial gave.
struct Readings {
  void add(const char* topic, std::size_t trial, double value);

  std::map<std::string, std::map<std::size_t, std::vector<double>>> topics;
};

/// `note(topic, values...)` takes numbers, masks and vectors. A topic's first word says how closely they must agree.
template <Lanes F, class Note>
void probe_lanes(const Bench& bench, const Trial<F>& trial, Note note) {
  const Uint<F> bits = trial.id.seed;
  const auto [x, y, z] = trial.position;
  note("exact integers", bits + bits, bits * bits, bits - trial.other, bits << 5, bits >> 7, reverse_bits(bits),
       hash(bits), min(bits, 0x90000000U), to_uint(abs(x)), to_unit(bits));
  note("exact numbers", -x, x + y, x * y, x / y, abs(x), floor(x), sqrt(abs(x)), min(x, y), max(x, y), copysign(x, y));
  note("exact masks", x >= z, floor(x) == floor(y), (x < y) != (y < z), !(x < y) || (y > z && x <= z), has(bits, 8),
       trial.id.index < trial.other);
  note("functions", exp(x), log(abs(x)), sin(10.f * x), cos(10.f * x), atan2(y, x), atan2(y, F{0.f}), atan2(F{0.f}, x));
  note("rough functions", rough_rsqrt(abs(x)));

  const Trial<F> other = gather(bench.trials.data(), trial.other);
  note("exact gathers", other.id.seed, other.position, other.base.flags, other.layers.coat, other.layers.film_ior);
  const Affine<F> pose = pose_at(bench.poses.data(), Track<F>{bits & 3U, floor(6.f * trial.side)}, trial.u.x);
  note("poses", pose.x, pose.y, pose.z, pose.origin, inverse(trial.pose).point(trial.position));
}

template <Lanes F, class Note>
void probe_patterns(const Trial<F>& trial, Note note) {
  note("exact shuffle", shuffle(trial.id.index, trial.id.count, trial.id.seed));
  for (const Sampler sampler :
       {Sampler::kSobol, Sampler::kRandom, Sampler::kJitter, Sampler::kGrid, Sampler::kPoisson}) {
    const PixelSampler pattern{sampler};
    const Vec2<F> point = pattern.point(trial.id, Dimension::kLight, trial.id.seed & 7U);
    note(pattern.is_progressive() ? "exact patterns" : "patterns", point.x, point.y,
         pattern.number(trial.id, Dimension::kTime));
  }
}

template <Lanes F, class Note>
void probe_bsdf(const Bench& bench, const Trial<F>& trial, Note note) {
  const Vec3<F> up{0.f, 0.f, 1.f};
  const ShadingFrame<F> frame{trial.wo, up, up, {1.f, 0.f, 0.f}, {0.f, 1.f, 0.f}, has(trial.id.seed, 1)};
  const Bsdf<F> bsdf = make_bsdf<F>({bench.tables}, trial.base, &trial.layers, frame);
  const auto [diffuse, microfacet, coat] = eval_bsdf(bsdf, trial.direction);
  note("rough BSDF values", diffuse.value, diffuse.pdf, microfacet.value, microfacet.pdf, coat.value, coat.pdf);
  const BsdfSample<F> sample = sample_bsdf(bsdf, trial.u, trial.side);
  note("rough BSDF samples", sample.wi, sample.weight, sample.pdf, sample.transmitted, sample.diffuse);
}

template <Lanes F, class Note>
void probe_geometry(const Trial<F>& trial, Note note) {
  using enum ShapeType;
  const Vec3<F> origin = trial.position * 0.4f;
  for (const ShapeType type : {kSphere, kPlane, kBox, kDisk, kCylinder})
    note("shapes", shape_distance(type, origin, trial.direction));
  const Uint<F> type = to_uint(5.f * trial.side);
  const ShapePoint<F> point = snap_to_shape(type, origin);
  const Vec2<F> uv = chart_shape(type, point).uv;
  note("shapes", ball_distance(trial.side, origin, trial.direction), point.position, point.normal, uv.x, uv.y);

  static const PixelFilter kFilter{Filter::kGaussian};
  const CameraOptics camera{.size = {4, 4}, .lens_radius = 1, .blades = 5, .shutter_curve = ShutterCurve::kTriangle};
  note("camera", aperture_point(camera, trial.u), shutter_time(camera, trial.side, trial.u.x),
       kFilter.offset(trial.u.y));
}

template <Lanes F, class Note>
void probe_lights(const Bench& bench, const Trial<F>& trial, Note note) {
  const Uint<F> bits = trial.id.seed;
  for (const LightSample<F>& sample :
       {flat_light(trial.pose, has(bits, 1), has(bits, 2), trial.position).sample(trial.u),
        sample_sphere_light(trial.pose, trial.position, trial.u),
        sample_point_light<F>(trial.pose, 0.9f, 0.1f, trial.position), sample_sun(trial.pose, trial.side, trial.u)}) {
    note("rough lights", sample.wi, sample.distance, sample.weight, sample.pdf);
  }
  const Vec2<F> uv = bench.environment.sample(trial.u);
  note("sky", uv.x, uv.y, bench.environment.pdf(uv, from_equirectangular(uv)));
  const LightBvhNode<F> cluster{trial.pose.origin, trial.side, trial.wo, trial.u.x, 10.f, 1.f, 0U, 0U};
  note("rough importance", importance(cluster, {trial.position, trial.direction}));
}

/// `record(topic, value)` takes an F or a Uint<F>.
template <Lanes F, class Record>
void probe(const Bench& bench, const Trial<F>& trial, Record record) {
  const auto note_one = [&]<class T>(const char* topic, const T& value) {
    if constexpr (std::same_as<T, Vec3<F>>) {
      for (const F part : {value.x, value.y, value.z}) record(topic, part);
    } else if constexpr (std::same_as<T, Mask<F>>) {
      record(topic, select(value, F{1.f}, F{0.f}));
    } else {
      record(topic, value);
    }
  };
  const auto note = [&](const char* topic, const auto&... values) { (note_one(topic, values), ...); };
  probe_lanes(bench, trial, note);
  probe_patterns(trial, note);
  probe_bsdf(bench, trial, note);
  probe_geometry(trial, note);
  probe_lights(bench, trial, note);
}

/// What probe.cpp offers, once for each instruction set.
struct PackProbe {
  void (*read)(const Bench& bench, Readings& readings);
  /// The trials whose `side` is below each of `limits` in turn, as they come out of one Queue.
  std::vector<Trial<float>> (*filter)(const Bench& bench, std::span<const float> limits);
};
using GetPackProbe = const PackProbe*();

}  // namespace sfumato::test
