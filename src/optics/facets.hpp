// Gloss and translucency: one layer of GGX facets that reflect, and may also let light through.
//
// `wo` points to the viewer and `wi` to the light, both away from the surface. Values include the cosine of `wi`, and
// densities are per solid angle. Radiance inside glass is kept divided by the index squared, so refraction leaves it
// be.
#pragma once

#include "math/basis.hpp"
#include "optics/fresnel.hpp"
#include "optics/ggx.hpp"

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
struct Facets {
  Basis<F> basis;
  Vec3<F> wo;      ///< In `basis`, above its horizon.
  Vec2<F> alpha;   ///< Below kLeastAlpha on both axes is smooth.
  Rgb<F> f0, f90;  ///< What the opaque part reflects, head-on and at grazing.

  // The glass part. These are unset unless `has_glass`.
  bool has_glass = false;
  F glass;           ///< Its weight.
  F glass_specular;  ///< Scales its Fresnel reflectance.
  F eta;
  Rgb<F> tint;  ///< Of what passes through.
  Mask<F> thin;
  /// Either side of frosted glass may be made sharp. It keeps its share of the light, and sends it all one way.
  Mask<F> sharp_reflection, sharp_transmission;
  F reflect_share;  ///< Of the samples. Where negative, each facet picks by its own reflectance, which is best.
};

template <Lanes F>
Mask<F> is_smooth(const Vec2<F>& alpha) {
  return max(alpha.x, alpha.y) < kLeastAlpha;
}

template <Lanes F>
Vec2<F> at_least_least_alpha(const Vec2<F>& alpha) {
  return {max(alpha.x, kLeastAlpha), max(alpha.y, kLeastAlpha)};
}

/// Whether all the light that is reflected, or else `transmitted`, goes one way.
template <Lanes F>
Mask<F> is_sharp(const Facets<F>& facets, Mask<F> transmitted) {
  if (!facets.has_glass) return is_smooth(facets.alpha);
  return is_smooth(facets.alpha) || (transmitted && facets.sharp_transmission) ||
         (!transmitted && facets.sharp_reflection);
}

/// Where `wo` goes from one facet. A thin sheet mirrors its reflection to the back.
template <Lanes F>
Vec3<F> off_facet(const Facets<F>& facets, const Vec3<F>& facet, Mask<F> transmitted) {
  const Vec3<F> wi = reflect(facets.wo, facet);
  if (!facets.has_glass) return wi;
  return select(transmitted, select(facets.thin, {wi.x, wi.y, -wi.z}, refract(facets.wo, facet, facets.eta)), wi);
}

/// What one facet does with light.
template <class F>
struct FacetSplit {
  Rgb<F> reflected, transmitted;
  F reflect_share;
};

template <Lanes F>
FacetSplit<F> split_at_facet(const Facets<F>& facets, F cosine) {
  const Rgb<F> opaque = mix(facets.f0, facets.f90, schlick_weight(cosine));
  if (!facets.has_glass) return {opaque, {}, 1.f};

  const F refracted = refracted_cosine(cosine, facets.eta);
  const F fresnel =
      select(refracted > 0.f, facets.glass_specular * dielectric_reflectance(cosine, refracted, facets.eta), F{1.f});
  const Rgb<F> reflected = opaque + splat(facets.glass * fresnel);
  const Rgb<F> transmitted = facets.tint * (facets.glass * (1.f - fresnel));
  const F by_reflectance = (mean(reflected) + kTiny) / (mean(reflected) + mean(transmitted) + kTiny);
  return {reflected, transmitted, select(facets.reflect_share < 0.f, by_reflectance, facets.reflect_share)};
}

/// The weight and density of reaching `wi`, in the shading basis, by way of `facet`. Only facets that `wo` sees are
/// sampled (Heitz 2018), and masking is correlated by height (Heitz 2014).
template <Lanes F>
LobeSample<F> by_way_of_facet(const Facets<F>& facets, const Vec2<F>& rough_alpha, const Vec3<F>& facet,
                              const FacetSplit<F>& split, const Vec3<F>& wi, Mask<F> transmitted) {
  const F cos_o = dot(facets.wo, facet);
  F spread = 0.25f;  // cos_o, times solid angle of facets over that of wi
  F share = 1.f;
  Rgb<F> color = split.reflected;
  Mask<F> possible = wi.z > 0.f;
  if (facets.has_glass) {
    const F cos_i = dot(wi, facet);
    const Mask<F> bent = transmitted && !facets.thin;
    spread = select(bent, cos_o * -cos_i / (square(cos_o / facets.eta + cos_i) + kTiny), spread);
    share = select(transmitted, 1.f - split.reflect_share, split.reflect_share);
    color = select(transmitted, split.transmitted, color);
    possible = (possible != transmitted) && spread > 0.f && share > 0.f;
  }
  possible = possible && cos_o > 0.f;

  const F seen = 1.f + smith_lambda(rough_alpha, facets.wo);
  const F pdf = share * ggx_distribution(rough_alpha, facet) * spread / (seen * facets.wo.z);
  const Rgb<F> weight = color * (seen / ((seen + smith_lambda(rough_alpha, wi)) * share));

  // Impossible lanes may hold NaN, which multiplying by zero would keep.
  return {wi, select(possible, weight, Rgb<F>{}), select(possible, pdf, F{0.f}), transmitted};
}

/// `direction` is `wi` in the world.
template <Lanes F>
LobeEval<F> eval_facets(const Facets<F>& facets, const Vec3<F>& direction) {
  const Vec3<F> wi = facets.basis.to_local(direction);
  const Mask<F> transmitted = wi.z < 0.f;
  Vec3<F> halfway = facets.wo + Vec3<F>{wi.x, wi.y, abs(wi.z)};
  if (facets.has_glass) {
    const Vec3<F> bent = facets.wo + wi * facets.eta;
    halfway = select(transmitted && !facets.thin, bent * copysign(F{1.f}, bent.z), halfway);
  }
  const Vec3<F> facet = normalize(halfway);
  const FacetSplit<F> split = split_at_facet(facets, dot(facets.wo, facet));
  const LobeSample<F> way = by_way_of_facet(facets, at_least_least_alpha(facets.alpha), facet, split, wi, transmitted);
  const F pdf = select(is_sharp(facets, transmitted), F{0.f}, way.pdf);
  return {way.weight * pdf, pdf};
}

/// `u` picks a facet, and `u_side` between reflection and transmission. `wi` comes back in the world.
template <Lanes F>
LobeSample<F> sample_facets(const Facets<F>& facets, const Vec2<F>& u, F u_side) {
  const Vec3<F> normal{0.f, 0.f, 1.f};
  const Vec2<F> rough_alpha = at_least_least_alpha(facets.alpha);
  const Vec3<F> facet = select(is_smooth(facets.alpha), normal, sample_visible_facet(rough_alpha, facets.wo, u));
  const FacetSplit<F> split = split_at_facet(facets, dot(facets.wo, facet));
  const Mask<F> transmitted = u_side >= split.reflect_share;
  LobeSample<F> sample =
      by_way_of_facet(facets, rough_alpha, facet, split, off_facet(facets, facet, transmitted), transmitted);

  if (const Mask<F> sharp = is_sharp(facets, transmitted); any(sharp)) {
    if (facets.has_glass) {  // the surface as a whole may reflect totally where the facet did not
      sample.transmitted = transmitted && (!sharp || refracted_cosine(facets.wo.z, facets.eta) > 0.f);
    }
    sample.wi = select(sharp, off_facet(facets, normal, sample.transmitted), sample.wi);
    sample.pdf = select(sharp, F{kInfinity}, sample.pdf);
  }
  sample.wi = facets.basis.to_world(sample.wi);
  return sample;
}

}  // namespace sfumato
