// Gloss and translucency: one lobe of GGX microfacets, which reflect and may also transmit.
//
// `wo` points to the viewer and `wi` to the light, both away from the surface. Values include the cosine of `wi`, and
// densities are per solid angle. Radiance inside glass is stored divided by the index squared, so refraction does not
// scale it.
#pragma once

#include "bsdf/fresnel.hpp"
#include "bsdf/ggx.hpp"
#include "math/basis.hpp"

namespace sfumato {

template <class F>
struct LobeEval {
  Rgb<F> value;  ///< f * cos(theta_i) [1/sr]
  F pdf;         ///< The density with which the lobe samples `wi` [1/sr].
};

template <class F>
struct LobeSample {
  Vec3<F> wi;
  Rgb<F> weight;  ///< Value over density; 0 where the sample failed.
  F pdf;          ///< Infinite for a delta lobe.
  Mask<F> transmitted;
};

template <class F>
struct MicrofacetLobe {
  Basis<F> basis;
  Vec3<F> wo;      ///< The view direction in `basis`, above its horizon.
  Vec2<F> alpha;   ///< The surface is smooth if both are below kMinAlpha.
  Rgb<F> f0, f90;  ///< What the opaque part reflects, head-on and at grazing.

  // The glass part. These are unset unless `has_glass`.
  bool has_glass = false;
  F glass;           ///< The weight of the glass part.
  F glass_specular;  ///< Scales its Fresnel reflectance.
  F eta;
  Rgb<F> tint;  ///< Multiplies the transmitted light.
  Mask<F> thin;
  /// The reflection or the transmission of rough glass may be made a delta lobe, which keeps its energy.
  Mask<F> delta_reflection, delta_transmission;
  /// The probability of sampling reflection. Where it is negative, each microfacet's own reflectance decides.
  F reflect_probability;
};

template <Lanes F>
Mask<F> is_smooth(const Vec2<F>& alpha) {
  return max(alpha.x, alpha.y) < kMinAlpha;
}

template <Lanes F>
Vec2<F> clamped_alpha(const Vec2<F>& alpha) {
  return {max(alpha.x, kMinAlpha), max(alpha.y, kMinAlpha)};
}

/// Whether the reflection, or in the lanes of `transmitted` the transmission, is a delta lobe.
template <Lanes F>
Mask<F> is_delta(const MicrofacetLobe<F>& microfacet, Mask<F> transmitted) {
  if (!microfacet.has_glass) return is_smooth(microfacet.alpha);
  return is_smooth(microfacet.alpha) || (transmitted && microfacet.delta_transmission) ||
         (!transmitted && microfacet.delta_reflection);
}

/// The direction into which one microfacet scatters `wo`. A thin sheet mirrors its reflection to the back.
template <Lanes F>
Vec3<F> scatter_direction(const MicrofacetLobe<F>& microfacet, const Vec3<F>& micro_normal, Mask<F> transmitted) {
  const Vec3<F> wi = reflect(microfacet.wo, micro_normal);
  if (!microfacet.has_glass) return wi;
  return select(transmitted,
                select(microfacet.thin, {wi.x, wi.y, -wi.z}, refract(microfacet.wo, micro_normal, microfacet.eta)), wi);
}

/// How one microfacet divides light between reflection and transmission.
template <class F>
struct FresnelSplit {
  Rgb<F> reflected, transmitted;
  F reflect_probability;
};

template <Lanes F>
FresnelSplit<F> fresnel_split(const MicrofacetLobe<F>& microfacet, F cosine) {
  const Rgb<F> opaque = mix(microfacet.f0, microfacet.f90, schlick_weight(cosine));
  if (!microfacet.has_glass) return {opaque, {}, 1.f};

  const F refracted = refracted_cosine(cosine, microfacet.eta);
  const F fresnel = select(
      refracted > 0.f, microfacet.glass_specular * dielectric_reflectance(cosine, refracted, microfacet.eta), F{1.f});
  const Rgb<F> reflected = opaque + splat(microfacet.glass * fresnel);
  const Rgb<F> transmitted = microfacet.tint * (microfacet.glass * (1.f - fresnel));
  const F by_reflectance = (mean(reflected) + kTiny) / (mean(reflected) + mean(transmitted) + kTiny);
  return {reflected, transmitted,
          select(microfacet.reflect_probability < 0.f, by_reflectance, microfacet.reflect_probability)};
}

/// The weight and density of reaching `wi`, in the shading basis, by way of `micro_normal`. Only microfacets that `wo`
/// sees are sampled (Heitz 2018), and masking is correlated by height (Heitz 2014).
template <Lanes F>
LobeSample<F> evaluate_at_normal(const MicrofacetLobe<F>& microfacet, const Vec2<F>& rough_alpha,
                                 const Vec3<F>& micro_normal, const FresnelSplit<F>& split, const Vec3<F>& wi,
                                 Mask<F> transmitted) {
  const F cos_o = dot(microfacet.wo, micro_normal);
  F jacobian = 0.25f;  // cos_o, times d(micro_normal) / d(wi)
  F side_probability = 1.f;
  Rgb<F> color = split.reflected;
  Mask<F> possible = wi.z > 0.f;
  if (microfacet.has_glass) {
    const F cos_i = dot(wi, micro_normal);
    const Mask<F> bent = transmitted && !microfacet.thin;
    jacobian = select(bent, cos_o * -cos_i / (square(cos_o / microfacet.eta + cos_i) + kTiny), jacobian);
    side_probability = select(transmitted, 1.f - split.reflect_probability, split.reflect_probability);
    color = select(transmitted, split.transmitted, color);
    possible = (possible != transmitted) && jacobian > 0.f && side_probability > 0.f;
  }
  possible = possible && cos_o > 0.f;

  const F seen = 1.f + smith_lambda(rough_alpha, microfacet.wo);
  const F pdf = side_probability * ggx_distribution(rough_alpha, micro_normal) * jacobian / (seen * microfacet.wo.z);
  const Rgb<F> weight = color * (seen / ((seen + smith_lambda(rough_alpha, wi)) * side_probability));

  // Impossible lanes may hold NaN, which multiplying by zero would keep.
  return {wi, select(possible, weight, Rgb<F>{}), select(possible, pdf, F{0.f}), transmitted};
}

/// `direction` is `wi` in the world.
template <Lanes F>
LobeEval<F> eval_microfacet(const MicrofacetLobe<F>& microfacet, const Vec3<F>& direction) {
  const Vec3<F> wi = microfacet.basis.to_local(direction);
  const Mask<F> transmitted = wi.z < 0.f;
  Vec3<F> halfway = microfacet.wo + Vec3<F>{wi.x, wi.y, abs(wi.z)};
  if (microfacet.has_glass) {
    const Vec3<F> bent = microfacet.wo + wi * microfacet.eta;
    halfway = select(transmitted && !microfacet.thin, bent * copysign(F{1.f}, bent.z), halfway);
  }
  const Vec3<F> micro_normal = normalize(halfway);
  const FresnelSplit<F> split = fresnel_split(microfacet, dot(microfacet.wo, micro_normal));
  const LobeSample<F> sample =
      evaluate_at_normal(microfacet, clamped_alpha(microfacet.alpha), micro_normal, split, wi, transmitted);
  const F pdf = select(is_delta(microfacet, transmitted), F{0.f}, sample.pdf);
  return {sample.weight * pdf, pdf};
}

/// `u` picks a microfacet, and `u_side` between reflection and transmission. `wi` comes back in the world.
template <Lanes F>
LobeSample<F> sample_microfacet(const MicrofacetLobe<F>& microfacet, const Vec2<F>& u, F u_side) {
  const Vec3<F> normal{0.f, 0.f, 1.f};
  const Vec2<F> rough_alpha = clamped_alpha(microfacet.alpha);
  const Vec3<F> micro_normal =
      select(is_smooth(microfacet.alpha), normal, sample_visible_normal(rough_alpha, microfacet.wo, u));
  const FresnelSplit<F> split = fresnel_split(microfacet, dot(microfacet.wo, micro_normal));
  const Mask<F> transmitted = u_side >= split.reflect_probability;
  LobeSample<F> sample = evaluate_at_normal(microfacet, rough_alpha, micro_normal, split,
                                            scatter_direction(microfacet, micro_normal, transmitted), transmitted);

  if (const Mask<F> delta = is_delta(microfacet, transmitted); any(delta)) {
    if (microfacet.has_glass) {  // the surface as a whole may reflect totally where the microfacet did not
      sample.transmitted = transmitted && (!delta || refracted_cosine(microfacet.wo.z, microfacet.eta) > 0.f);
    }
    sample.wi = select(delta, scatter_direction(microfacet, normal, sample.transmitted), sample.wi);
    sample.pdf = select(delta, F{kInfinity}, sample.pdf);
  }
  sample.wi = microfacet.basis.to_world(sample.wi);
  return sample;
}

}  // namespace sfumato
