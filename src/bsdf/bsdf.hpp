// A surface's response to light from one viewpoint, as three lobes. Conventions are those of optics/facets.hpp.
#pragma once

#include "bsdf/microfacet.hpp"
#include "bsdf/sheen.hpp"
#include "guiding/directional_distribution.hpp"

namespace sfumato {

/// One number for each lobe.
template <class T>
struct PerLobe {
  T diffuse, microfacet, coat;
};

template <class F>
struct Bsdf {
  Rgb<F> diffuse;                ///< Lambertian albedo.
  MicrofacetLobe<F> microfacet;  ///< Its basis and `wo` are always set, and serve the diffuse lobe too.
  MicrofacetLobe<F> coat;
  Rgb<F> sheen;  ///< Rides on the diffuse lobe.
  F sheen_roughness;
  DirectionalDistribution<F> directional;  ///< Steers the diffuse lobe's rays.

  // Whether any lane has each part. A part that none has is unset.
  bool has_microfacet = false;
  bool has_coat = false;
  bool has_sheen = false;
  bool is_guided = false;

  PerLobe<F> albedo;       ///< Roughly.
  PerLobe<F> probability;  ///< With which sample_bsdf picks each lobe. They sum to 1, or to 0 on a black surface.
};

/// Shares that sum to 1, unless all are 0.
template <Lanes F>
PerLobe<F> to_probabilities(const PerLobe<F>& weights) {
  const F scale = 1.f / (weights.diffuse + weights.microfacet + weights.coat + kTiny);
  return {weights.diffuse * scale, weights.microfacet * scale, weights.coat * scale};
}

/// The diffuse lobe's value over its density, for `wi` above the horizon of the shading basis.
template <Lanes F>
Rgb<F> diffuse_weight(const Bsdf<F>& bsdf, const Vec3<F>& wi) {
  if (!bsdf.has_sheen) return bsdf.diffuse;
  return bsdf.diffuse + bsdf.sheen * (kPi * sheen_reflection(bsdf.sheen_roughness, bsdf.microfacet.wo, wi) / wi.z);
}

/// Each lobe's value, and the density with which sample_bsdf picks that lobe and then `wi`.
template <Lanes F>
PerLobe<LobeEval<F>> eval_bsdf(const Bsdf<F>& bsdf, const Vec3<F>& wi) {
  const auto eval_layer = [&](const MicrofacetLobe<F>& microfacet, F probability) {
    const LobeEval<F> eval = eval_microfacet(microfacet, wi);
    return LobeEval<F>{eval.value, eval.pdf * probability};
  };
  const Vec3<F> local = bsdf.microfacet.basis.to_local(wi);
  const F cosine_pdf = max(local.z, 0.f) * (1 / kPi);
  const Rgb<F> diffuse = diffuse_weight(bsdf, {local.x, local.y, max(local.z, 1e-6f)}) * cosine_pdf;
  const F diffuse_pdf = bsdf.is_guided ? bsdf.directional.mixed_pdf(wi, cosine_pdf) : cosine_pdf;
  return {.diffuse = {diffuse, diffuse_pdf * bsdf.probability.diffuse},
          .microfacet = bsdf.has_microfacet ? eval_layer(bsdf.microfacet, bsdf.probability.microfacet) : LobeEval<F>{},
          .coat = bsdf.has_coat ? eval_layer(bsdf.coat, bsdf.probability.coat) : LobeEval<F>{}};
}

template <Lanes F>
LobeSample<F> sample_diffuse(const Bsdf<F>& bsdf, const Vec2<F>& u) {
  const Basis<F>& basis = bsdf.microfacet.basis;
  if (!bsdf.is_guided) {
    const Vec3<F> local = to_cosine_hemisphere(u);
    return {basis.to_world(local), diffuse_weight(bsdf, local), local.z / kPi, Mask<F>{}};
  }
  const Choice<F> steered = choose(u.x, bsdf.directional.share);
  const Vec2<F> rest{steered.rest, u.y};
  const Vec3<F> wi = select(steered.yes, bsdf.directional.sample(rest), basis.to_world(to_cosine_hemisphere(rest)));
  const Vec3<F> local = basis.to_local(wi);
  const F cosine_pdf = max(local.z, 0.f) * (1 / kPi);
  const F pdf = bsdf.directional.mixed_pdf(wi, cosine_pdf);
  return {wi, diffuse_weight(bsdf, {local.x, local.y, max(local.z, 1e-6f)}) * (cosine_pdf / (pdf + kTiny)), pdf,
          Mask<F>{}};
}

template <class F>
struct BsdfSample {
  Vec3<F> wi;
  Rgb<F> weight;  ///< The picked lobe's value over `pdf`; 0 where the sample failed.
  F pdf;          ///< As eval_bsdf gives it for that lobe. Infinite from a smooth one.
  Mask<F> transmitted;
  Mask<F> diffuse;
};

/// `u` picks the lobe and the direction. `u_side` matters only to glass.
template <Lanes F>
BsdfSample<F> sample_bsdf(const Bsdf<F>& bsdf, const Vec2<F>& u, F u_side) {
  const Choice<F> diffuse = choose(u.x, bsdf.probability.diffuse);
  BsdfSample<F> result{
      .wi = bsdf.microfacet.basis.z, .weight = {}, .pdf = 0.f, .transmitted = Mask<F>{}, .diffuse = diffuse.yes};
  const auto take = [&](Mask<F> picked, F probability, const LobeSample<F>& lobe) {
    picked = picked && probability > 0.f;
    result.wi = select(picked, lobe.wi, result.wi);
    result.weight = select(picked, lobe.weight / probability, result.weight);
    result.pdf = select(picked, lobe.pdf * probability, result.pdf);
    result.transmitted = result.transmitted || (picked && lobe.transmitted);
  };

  if (any(diffuse.yes)) take(diffuse.yes, bsdf.probability.diffuse, sample_diffuse(bsdf, {diffuse.rest, u.y}));
  if (all(diffuse.yes)) return result;

  const Choice<F> coat =
      choose(diffuse.rest, bsdf.probability.coat / (bsdf.probability.coat + bsdf.probability.microfacet + kTiny));
  if (const Mask<F> picked = !diffuse.yes && !coat.yes; bsdf.has_microfacet && any(picked)) {
    take(picked, bsdf.probability.microfacet, sample_microfacet(bsdf.microfacet, {coat.rest, u.y}, u_side));
  }
  if (const Mask<F> picked = !diffuse.yes && coat.yes; bsdf.has_coat && any(picked)) {
    take(picked, bsdf.probability.coat, sample_microfacet(bsdf.coat, {coat.rest, u.y}, u_side));
  }
  return result;
}

}  // namespace sfumato
