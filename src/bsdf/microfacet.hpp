// Gloss and translucency: one layer of GGX facets that reflect, and may also let light through.
//
// `wo` points to the viewer and `wi` to the light, both away from the surface. Values include the cosine of `wi`, and
// densities are per solid angle. Radiance inside glass is kept divided by the index squared, so refraction leaves it
// be.
#pragma once

#include "bsdf/fresnel.hpp"
#include "bsdf/ggx.hpp"
#include "math/basis.hpp"

namespace sfumato {

template <class F>
struct LobeEval {
  Rgb<F> value;  ///< f * cos(theta_i) [1/sr]
  F pdf;         ///< With which the lobe's own sampling picks `wi` [1/sr].
};

template <class F>
struct LobeSample {
  Vec3<F> wi;
  Rgb<F> weight;  ///< Value over density; 0 where the sample failed.
  F pdf;          ///< Infinite from a smooth surface.
  Mask<F> transmitted;
};

template <class F>
struct MicrofacetLobe {
  Basis<F> basis;
  Vec3<F> wo;      ///< In `basis`, above its horizon.
  Vec2<F> alpha;   ///< Below kMinAlpha on both axes is smooth.
  Rgb<F> f0, f90;  ///< What the opaque part reflects, head-on and at grazing.

  // The glass part. These are unset unless `has_glass`.
  bool has_glass = false;
  F glass;           ///< Its weight.
  F glass_specular;  ///< Scales its Fresnel reflectance.
  F eta;
  Rgb<F> tint;  ///< Of what passes through.
  Mask<F> thin;
  /// Either side of frosted glass may be made sharp. It keeps its share of the light, and sends it all one way.
  Mask<F> delta_reflection, delta_transmission;
  F reflect_probability;  ///< Of the samples. Where negative, each facet picks by its own reflectance, which is best.
};

template <Lanes F>
Mask<F> is_smooth(const Vec2<F>& alpha) {
  return max(alpha.x, alpha.y) < kMinAlpha;
}

template <Lanes F>
Vec2<F> clamped_alpha(const Vec2<F>& alpha) {
  return {max(alpha.x, kMinAlpha), max(alpha.y, kMinAlpha)};
}

/// Whether all the light that is reflected, or else `transmitted`, goes one way.
template <Lanes F>
Mask<F> is_delta(const MicrofacetLobe<F>& microfacet, Mask<F> transmitted) {
  if (!microfacet.has_glass) return is_smooth(microfacet.alpha);
  return is_smooth(microfacet.alpha) || (transmitted && microfacet.delta_transmission) ||
         (!transmitted && microfacet.delta_reflection);
}

/// Where `wo` goes from one facet. A thin sheet mirrors its reflection to the back.
template <Lanes F>
Vec3<F> scatter_direction(const MicrofacetLobe<F>& microfacet, const Vec3<F>& facet, Mask<F> transmitted) {
  const Vec3<F> wi = reflect(microfacet.wo, facet);
  if (!microfacet.has_glass) return wi;
  return select(transmitted,
                select(microfacet.thin, {wi.x, wi.y, -wi.z}, refract(microfacet.wo, facet, microfacet.eta)), wi);
}

/// What one facet does with light.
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

/// The weight and density of reaching `wi`, in the shading basis, by way of `facet`. Only facets that `wo` sees are
/// sampled (Heitz 2018), and masking is correlated by height (Heitz 2014).
template <Lanes F>
LobeSample<F> evaluate_at_normal(const MicrofacetLobe<F>& microfacet, const Vec2<F>& rough_alpha, const Vec3<F>& facet,
                                 const FresnelSplit<F>& split, const Vec3<F>& wi, Mask<F> transmitted) {
  const F cos_o = dot(microfacet.wo, facet);
  F spread = 0.25f;  // cos_o, times solid angle of facets over that of wi
  F share = 1.f;
  Rgb<F> color = split.reflected;
  Mask<F> possible = wi.z > 0.f;
  if (microfacet.has_glass) {
    const F cos_i = dot(wi, facet);
    const Mask<F> bent = transmitted && !microfacet.thin;
    spread = select(bent, cos_o * -cos_i / (square(cos_o / microfacet.eta + cos_i) + kTiny), spread);
    share = select(transmitted, 1.f - split.reflect_probability, split.reflect_probability);
    color = select(transmitted, split.transmitted, color);
    possible = (possible != transmitted) && spread > 0.f && share > 0.f;
  }
  possible = possible && cos_o > 0.f;

  const F seen = 1.f + smith_lambda(rough_alpha, microfacet.wo);
  const F pdf = share * ggx_distribution(rough_alpha, facet) * spread / (seen * microfacet.wo.z);
  const Rgb<F> weight = color * (seen / ((seen + smith_lambda(rough_alpha, wi)) * share));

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
  const Vec3<F> facet = normalize(halfway);
  const FresnelSplit<F> split = fresnel_split(microfacet, dot(microfacet.wo, facet));
  const LobeSample<F> way =
      evaluate_at_normal(microfacet, clamped_alpha(microfacet.alpha), facet, split, wi, transmitted);
  const F pdf = select(is_delta(microfacet, transmitted), F{0.f}, way.pdf);
  return {way.weight * pdf, pdf};
}

/// `u` picks a facet, and `u_side` between reflection and transmission. `wi` comes back in the world.
template <Lanes F>
LobeSample<F> sample_microfacet(const MicrofacetLobe<F>& microfacet, const Vec2<F>& u, F u_side) {
  const Vec3<F> normal{0.f, 0.f, 1.f};
  const Vec2<F> rough_alpha = clamped_alpha(microfacet.alpha);
  const Vec3<F> facet =
      select(is_smooth(microfacet.alpha), normal, sample_visible_normal(rough_alpha, microfacet.wo, u));
  const FresnelSplit<F> split = fresnel_split(microfacet, dot(microfacet.wo, facet));
  const Mask<F> transmitted = u_side >= split.reflect_probability;
  LobeSample<F> sample = evaluate_at_normal(microfacet, rough_alpha, facet, split,
                                            scatter_direction(microfacet, facet, transmitted), transmitted);

  if (const Mask<F> sharp = is_delta(microfacet, transmitted); any(sharp)) {
    if (microfacet.has_glass) {  // the surface as a whole may reflect totally where the facet did not
      sample.transmitted = transmitted && (!sharp || refracted_cosine(microfacet.wo.z, microfacet.eta) > 0.f);
    }
    sample.wi = select(sharp, scatter_direction(microfacet, normal, sample.transmitted), sample.wi);
    sample.pdf = select(sharp, F{kInfinity}, sample.pdf);
  }
  sample.wi = microfacet.basis.to_world(sample.wi);
  return sample;
}

}  // namespace sfumato
