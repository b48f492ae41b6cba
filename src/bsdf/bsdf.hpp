// The BSDF for one view direction, as three lobes. The conventions are those of bsdf/microfacet.hpp.
#pragma once

#include "bsdf/microfacet.hpp"
#include "bsdf/sheen.hpp"
#include "math/warp.hpp"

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
  Rgb<F> sheen;  ///< The sheen colour. It is sampled with the diffuse lobe.
  F sheen_roughness;

  // Whether any lane has each part. A part that none has is unset.
  bool has_microfacet = false;
  bool has_coat = false;
  bool has_sheen = false;

  PerLobe<F> albedo;       ///< An estimate of each lobe's directional albedo.
  PerLobe<F> probability;  ///< That of picking each lobe. The sum is 1, or 0 on a black surface.

  /// The shading normal of the diffuse and microfacet lobes.
  [[nodiscard]] const Vec3<F>& normal() const { return microfacet.basis.z; }
};

/// Scales the weights to sum to 1, unless all are 0.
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

/// The default way to draw the diffuse lobe's directions. A caller may pass another that has these two members.
struct CosineSampling {
  template <Lanes F>
  [[nodiscard]] Vec3<F> sample(const Basis<F>& basis, const Vec2<F>& u) const {
    return basis.to_world(to_cosine_hemisphere(u));
  }

  template <Lanes F>
  [[nodiscard]] F pdf(const Vec3<F>& /*wi*/, F cosine_pdf) const {
    return cosine_pdf;
  }
};

/// The diffuse lobe's value, and the density with which `sampling` draws `wi`.
template <Lanes F, class DiffuseSampling>
LobeEval<F> eval_diffuse(const Bsdf<F>& bsdf, const Vec3<F>& wi, const DiffuseSampling& sampling) {
  const Vec3<F> local = bsdf.microfacet.basis.to_local(wi);
  const F cosine_pdf = max(local.z, 0.f) * (1 / kPi);
  return {diffuse_weight(bsdf, {local.x, local.y, max(local.z, 1e-6f)}) * cosine_pdf, sampling.pdf(wi, cosine_pdf)};
}

/// Each lobe's value, and the density with which sample_bsdf picks that lobe and then `wi`.
template <Lanes F, class DiffuseSampling = CosineSampling>
PerLobe<LobeEval<F>> eval_bsdf(const Bsdf<F>& bsdf, const Vec3<F>& wi, const DiffuseSampling& sampling = {}) {
  const auto picked = [](const LobeEval<F>& eval, F probability) {
    return LobeEval<F>{eval.value, eval.pdf * probability};
  };
  return {.diffuse = picked(eval_diffuse(bsdf, wi, sampling), bsdf.probability.diffuse),
          .microfacet = bsdf.has_microfacet ? picked(eval_microfacet(bsdf.microfacet, wi), bsdf.probability.microfacet)
                                            : LobeEval<F>{},
          .coat = bsdf.has_coat ? picked(eval_microfacet(bsdf.coat, wi), bsdf.probability.coat) : LobeEval<F>{}};
}

template <Lanes F, class DiffuseSampling>
LobeSample<F> sample_diffuse(const Bsdf<F>& bsdf, const Vec2<F>& u, const DiffuseSampling& sampling) {
  const Vec3<F> wi = sampling.sample(bsdf.microfacet.basis, u);
  const LobeEval<F> eval = eval_diffuse(bsdf, wi, sampling);
  return {wi, eval.value / (eval.pdf + kTiny), eval.pdf, Mask<F>{}};
}

/// Takes the diffuse lobe out of the lanes of `mask`.
template <Lanes F>
void remove_diffuse(Bsdf<F>& bsdf, Mask<F> mask) {
  bsdf.diffuse = select(mask, Rgb<F>{}, bsdf.diffuse);
  bsdf.albedo.diffuse = select(mask, F{0.f}, bsdf.albedo.diffuse);
  bsdf.probability.diffuse = select(mask, F{0.f}, bsdf.probability.diffuse);
  bsdf.probability = to_probabilities(bsdf.probability);
}

template <class F>
struct BsdfSample {
  Vec3<F> wi;
  Rgb<F> weight;  ///< The picked lobe's value over `pdf`; 0 where the sample failed.
  F pdf;          ///< The picked lobe's density, as in eval_bsdf. Infinite for a delta lobe.
  Mask<F> transmitted;
  Mask<F> diffuse;
};

/// `u` picks the lobe and the direction. `u_side` matters only to glass.
template <Lanes F, class DiffuseSampling = CosineSampling>
BsdfSample<F> sample_bsdf(const Bsdf<F>& bsdf, const Vec2<F>& u, F u_side, const DiffuseSampling& sampling = {}) {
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

  if (any(diffuse.yes))
    take(diffuse.yes, bsdf.probability.diffuse, sample_diffuse(bsdf, {diffuse.rest, u.y}, sampling));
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
