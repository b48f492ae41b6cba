// From a material's values to its lobes. Each layer keeps its albedo and hands the rest of the light down:
// clear coat, then sheen, then metal or a dielectric, then under the dielectric a diffuse body or glass.
#pragma once

#include "bsdf/albedo_table.hpp"
#include "bsdf/bsdf.hpp"
#include "bsdf/parameters.hpp"
#include "bsdf/thin_film.hpp"

namespace sfumato {

/// The reflectance at normal incidence of a clear coat, whose index of refraction is 1.5.
inline constexpr float kCoatReflectance = 0.04f;

/// What all surfaces of a render fraction.
struct ShadingContext {
  AlbedoTables tables;
  bool gloss = true;         ///< False makes every reflection a mirror's.
  bool translucency = true;  ///< False makes all glass clear.
};

/// The shading frame at a hit. Both normals are unit vectors on the side of `wo`.
template <class F>
struct ShadingFrame {
  Vec3<F> wo;
  Vec3<F> geometric_normal;
  Vec3<F> normal;
  Vec3<F> tangent, bitangent;  ///< Right and up in a normal map. Only layers need them.
  Mask<F> front;
};

/// A shading normal may reflect `wo` into the surface, which would leave black patches. This raises the reflected ray
/// just above the surface, and returns the normal that reflects it there (Keller et al. 2017, A.3).
template <Lanes F>
Vec3<F> ensure_valid_reflection(const ShadingFrame<F>& frame, const Vec3<F>& normal) {
  const Vec3<F> mirrored = reflect(frame.wo, normal);
  const F min_height = min(0.9f * dot(frame.wo, frame.geometric_normal), 0.01f);
  const F shortfall = min_height - dot(mirrored, frame.geometric_normal);
  const Mask<F> below = shortfall > 0.f || dot(frame.wo, normal) <= 0.f;
  if (!any(below)) return normal;
  return select(below, normalize(frame.wo + normalize(mirrored + frame.geometric_normal * shortfall)), normal);
}

template <Lanes F>
Vec3<F> mapped_normal(const ShadingFrame<F>& frame, const NormalMapSample<F>& bump) {
  const Vec3<F> slope = bump.texel * 2.f - splat(F{1.f});
  const Vec3<F> sideways = (frame.tangent * slope.x + frame.bitangent * slope.y) * bump.scale;
  return normalize(sideways + frame.normal * max(slope.z, 1e-3f));
}

template <Lanes F>
void orient(MicrofacetLobe<F>& microfacet, const Basis<F>& basis, const Vec3<F>& wo) {
  microfacet.basis = basis;
  microfacet.wo = basis.to_local(wo);
  microfacet.wo.z = max(microfacet.wo.z, 1e-5f);
}

template <Lanes F>
Vec2<F> alpha_or_zero(bool blurred, const Vec2<F>& alpha) {
  return blurred ? alpha : Vec2<F>{};
}

/// Schlick's reflectance. restored() adds the energy of multiple scattering between microfacets.
template <class F>
struct Reflectance {
  Rgb<F> f0, f90;

  [[nodiscard]] Reflectance restored(const Vec2<F>& albedo) const {
    const Rgb<F> gain = splat(F{1.f}) + f0 * (1.f / (albedo.x + albedo.y) - 1.f);
    return {f0 * gain, f90 * gain};
  }
  [[nodiscard]] Rgb<F> total(const Vec2<F>& albedo) const { return f0 * albedo.x + f90 * albedo.y; }
};

/// Returns the fraction of light that passes the coat.
template <Lanes F>
F add_coat(Bsdf<F>& bsdf, const ShadingContext& context, const LayerParameters<F>& layers,
           const ShadingFrame<F>& frame) {
  bsdf.has_coat = any(layers.coat > 0.f);
  if (!bsdf.has_coat) return 1.f;

  orient(bsdf.coat, basis_about(ensure_valid_reflection(frame, mapped_normal(frame, layers.coat_bump))), frame.wo);
  const F roughness = context.gloss ? layers.coat_roughness : F{0.f};
  const Vec2<F> albedo = look_up_albedo(context.tables.reflection, bsdf.coat.wo.z, roughness);
  bsdf.coat.alpha = {square(roughness), square(roughness)};
  bsdf.coat.f0 = splat(kCoatReflectance * layers.coat);
  bsdf.coat.f90 = splat(layers.coat);
  bsdf.albedo.coat = layers.coat * (kCoatReflectance * albedo.x + albedo.y);
  return 1.f - bsdf.albedo.coat;
}

/// Returns the fraction of `light` that passes the sheen.
template <Lanes F>
F add_sheen(Bsdf<F>& bsdf, const ShadingContext& context, const LayerParameters<F>& layers, F light) {
  bsdf.has_sheen = any(max_part(layers.sheen) > 0.f);
  if (!bsdf.has_sheen) return light;

  const F albedo = look_up_albedo(context.tables.sheen, bsdf.microfacet.wo.z, layers.sheen_roughness).x;
  bsdf.sheen = layers.sheen * (light / max(albedo, 1.f));
  bsdf.sheen_roughness = layers.sheen_roughness;
  bsdf.albedo.diffuse = mean(bsdf.sheen) * albedo;
  return light * (1.f - max_part(layers.sheen) * min(albedo, 1.f));
}

template <Lanes F>
void add_glass(Bsdf<F>& bsdf, const ShadingContext& context, const BaseParameters<F>& base, Mask<F> front,
               const Vec2<F>& alpha, F weight) {
  MicrofacetLobe<F>& microfacet = bsdf.microfacet;
  microfacet.has_glass = any(weight > 0.f);
  if (!microfacet.has_glass) return;

  // An index of 1 bends nothing, however rough the surface.
  const Mask<F> invisible = abs(base.ior - 1.f) < 1e-3f;
  microfacet.thin = has(base.flags, material_flag::kThin) || invisible;
  microfacet.eta = select(front || microfacet.thin, base.ior, 1.f / base.ior);
  microfacet.tint = base.color;
  microfacet.glass_specular = base.specular * min(max_part(base.specular_color), 1.f);
  const Mask<F> is_glass = weight > 0.f;
  microfacet.alpha =
      select(is_glass, select(invisible, Vec2<F>{}, alpha_or_zero(context.gloss || context.translucency, alpha)),
             microfacet.alpha);
  microfacet.delta_reflection = context.gloss ? Mask<F>{} : is_glass;
  microfacet.delta_transmission = context.translucency ? Mask<F>{} : is_glass;
  microfacet.reflect_probability = -1.f;

  const F roughness = sqrt(sqrt(microfacet.alpha.x * microfacet.alpha.y));
  const Vec2<F> solid = look_up_albedo(context.tables.glass, microfacet.wo.z, roughness, base.glass_table);
  F albedo = select(front, solid.x, solid.y);
  if (any(microfacet.thin)) {
    const Vec2<F> sheet = look_up_albedo(context.tables.reflection, microfacet.wo.z, roughness);
    albedo = select(microfacet.thin, sheet.x + sheet.y, albedo);
  }
  microfacet.glass = weight / select(is_smooth(microfacet.alpha), F{1.f}, albedo);
  bsdf.albedo.microfacet = bsdf.albedo.microfacet + weight;
}

/// Metal, or a dielectric over glass or a diffuse body. Returns the fraction of `light` that reaches the body.
template <Lanes F>
F add_microfacet(Bsdf<F>& bsdf, const ShadingContext& context, const BaseParameters<F>& base,
                 const LayerParameters<F>* layers, Mask<F> front, const Vec2<F>& alpha, F light) {
  const bool has_film = layers != nullptr && any(layers->film > 0.f);
  bsdf.has_microfacet = has_film || any(base.specular + base.metallic + base.transmission > 0.f);
  if (!bsdf.has_microfacet) return light;

  MicrofacetLobe<F>& microfacet = bsdf.microfacet;
  microfacet.alpha = alpha_or_zero(context.gloss, alpha);
  const F roughness = sqrt(sqrt(0.5f * (square(microfacet.alpha.x) + square(microfacet.alpha.y))));
  const Vec2<F> albedo = look_up_albedo(context.tables.reflection, microfacet.wo.z, roughness);

  const F head_on = normal_incidence_reflectance(base.ior);
  const Rgb<F> white = splat(F{1.f});
  Reflectance<F> metal{base.color, white};
  Reflectance<F> dielectric{min(base.specular_color * head_on, white) * base.specular,
                            splat(min(50.f * head_on, 1.f) * base.specular)};
  if (has_film) {
    for (Reflectance<F>* reflectance : {&metal, &dielectric}) {
      const Rgb<F> film =
          thin_film_reflectance(microfacet.wo.z, layers->film_ior, layers->film_thickness, reflectance->f0);
      const F film_weight = select(layers->film_thickness > 0.f, layers->film, F{0.f});
      *reflectance = {mix(reflectance->f0, film, film_weight), mix(reflectance->f90, film, film_weight)};
    }
  }
  metal = metal.restored(albedo);
  dielectric = dielectric.restored(albedo);

  const F on_metal = light * base.metallic;
  const F on_glass = (light - on_metal) * base.transmission;
  const F on_body = light - on_metal - on_glass;
  microfacet.f0 = metal.f0 * on_metal + dielectric.f0 * on_body;
  microfacet.f90 = metal.f90 * on_metal + dielectric.f90 * on_body;
  bsdf.albedo.microfacet = mean(microfacet.f0) * albedo.x + mean(microfacet.f90) * albedo.y;
  add_glass(bsdf, context, base, front, alpha, on_glass);
  return on_body * max(1.f - max_part(dielectric.total(albedo)), 0.f);
}

/// Builds the BSDF at a hit. `layers` is null if no lane has any.
template <Lanes F>
Bsdf<F> make_bsdf(const ShadingContext& context, const BaseParameters<F>& base, const LayerParameters<F>* layers,
                  const ShadingFrame<F>& frame) {
  Bsdf<F> bsdf;
  bsdf.albedo = {};
  Vec2<F> alpha{square(base.roughness), square(base.roughness)};
  F light = 1.f;
  if (layers == nullptr) {
    orient(bsdf.microfacet, basis_about(ensure_valid_reflection(frame, frame.normal)), frame.wo);
  } else {
    // As in KHR_materials_anisotropy: rougher along the grain.
    const Vec2<F> texel{2.f * layers->anisotropy.x - 1.f, 2.f * layers->anisotropy.y - 1.f};
    Vec3<F> grain = frame.tangent * texel.x + frame.bitangent * texel.y;
    if (any(layers->anisotropy.z > 0.f)) {
      const Vec3<F> across = frame.bitangent * texel.x - frame.tangent * texel.y;
      grain = grain * cos(layers->anisotropy_rotation) + across * sin(layers->anisotropy_rotation);
      alpha.x = mix(alpha.x, 1.f, square(layers->anisotropy.z));
    }
    orient(bsdf.microfacet, basis_about(ensure_valid_reflection(frame, mapped_normal(frame, layers->bump)), grain),
           frame.wo);
    light = add_sheen(bsdf, context, *layers, add_coat(bsdf, context, *layers, frame));
  }
  bsdf.diffuse = base.color * add_microfacet(bsdf, context, base, layers, frame.front, alpha, light);
  bsdf.albedo.diffuse = bsdf.albedo.diffuse + mean(bsdf.diffuse);

  // A faint lobe that mirrors a lamp can be as bright as any other. So lobes are picked by the square roots of their
  // albedos, except that a faint and rough microfacet lobe is picked less often.
  const F microfacet_weight =
      mix(sqrt(bsdf.albedo.microfacet), min(2.f * bsdf.albedo.microfacet, sqrt(bsdf.albedo.microfacet)),
          saturate(4.f * base.roughness - 1.f));
  bsdf.probability = to_probabilities(PerLobe<F>{sqrt(bsdf.albedo.diffuse), microfacet_weight, sqrt(bsdf.albedo.coat)});
  return bsdf;
}

}  // namespace sfumato
