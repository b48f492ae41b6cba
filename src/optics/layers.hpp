// From a material's values to its lobes. Each layer keeps its albedo and hands the rest of the light down:
// clear coat, then sheen, then metal or a dielectric, then under the dielectric a diffuse body or glass.
#pragma once

#include "optics/albedo_table.hpp"
#include "optics/bsdf.hpp"
#include "optics/material.hpp"
#include "optics/thin_film.hpp"

namespace sfumato {

/// What all surfaces of a render share.
struct ShadingContext {
  AlbedoTables tables;
  bool gloss = true;         ///< False makes every reflection sharp.
  bool translucency = true;  ///< False makes all glass clear.
};

/// How a surface lies toward the viewer. Both normals are unit vectors on the side of `wo`.
template <class F>
struct Facing {
  Vec3<F> wo;
  Vec3<F> geometric_normal;
  Vec3<F> normal;
  Vec3<F> tangent, bitangent;  ///< Right and up in a normal map. Needed only by a Finish.
  Mask<F> front;
};

/// A shading normal may mirror `wo` into the surface, which would leave black patches. This lifts the mirror ray just
/// clear, and gives the normal that goes with that (Keller et al. 2017, A.3).
template <Lanes F>
Vec3<F> keep_reflection_above(const Facing<F>& facing, const Vec3<F>& normal) {
  const Vec3<F> mirrored = reflect(facing.wo, normal);
  const F least = min(0.9f * dot(facing.wo, facing.geometric_normal), 0.01f);
  const F shortfall = least - dot(mirrored, facing.geometric_normal);
  const Mask<F> below = shortfall > 0.f || dot(facing.wo, normal) <= 0.f;
  if (!any(below)) return normal;
  return select(below, normalize(facing.wo + normalize(mirrored + facing.geometric_normal * shortfall)), normal);
}

template <Lanes F>
Vec3<F> bumped_normal(const Facing<F>& facing, const Bump<F>& bump) {
  const Vec3<F> slope = bump.texel * 2.f - splat(F{1.f});
  const Vec3<F> sideways = (facing.tangent * slope.x + facing.bitangent * slope.y) * bump.scale;
  return normalize(sideways + facing.normal * max(slope.z, 1e-3f));
}

template <Lanes F>
void orient(Facets<F>& facets, const Basis<F>& basis, const Vec3<F>& wo) {
  facets.basis = basis;
  facets.wo = basis.to_local(wo);
  facets.wo.z = max(facets.wo.z, 1e-5f);
}

template <Lanes F>
Vec2<F> unless_sharp(bool blurred, const Vec2<F>& alpha) {
  return blurred ? alpha : Vec2<F>{};
}

/// Schlick's reflectance, with the light that rough facets pass among themselves put back.
template <class F>
struct Reflectance {
  Rgb<F> f0, f90;

  [[nodiscard]] Reflectance restored(const Vec2<F>& albedo) const {
    const Rgb<F> gain = splat(F{1.f}) + f0 * (1.f / (albedo.x + albedo.y) - 1.f);
    return {f0 * gain, f90 * gain};
  }
  [[nodiscard]] Rgb<F> total(const Vec2<F>& albedo) const { return f0 * albedo.x + f90 * albedo.y; }
};

/// Returns the share of light that passes the coat.
template <Lanes F>
F add_coat(Bsdf<F>& bsdf, const ShadingContext& context, const Finish<F>& finish, const Facing<F>& facing) {
  bsdf.has_coat = any(finish.coat > 0.f);
  if (!bsdf.has_coat) return 1.f;

  orient(bsdf.coat, basis_about(keep_reflection_above(facing, bumped_normal(facing, finish.coat_bump))), facing.wo);
  const F roughness = context.gloss ? finish.coat_roughness : F{0.f};
  const Vec2<F> albedo = look_up_albedo(context.tables.reflection, bsdf.coat.wo.z, roughness);
  bsdf.coat.alpha = {square(roughness), square(roughness)};
  bsdf.coat.f0 = splat(0.04f * finish.coat);
  bsdf.coat.f90 = splat(finish.coat);
  bsdf.albedo.coat = finish.coat * (0.04f * albedo.x + albedo.y);
  return 1.f - bsdf.albedo.coat;
}

/// Returns the share of `light` that passes the sheen.
template <Lanes F>
F add_sheen(Bsdf<F>& bsdf, const ShadingContext& context, const Finish<F>& finish, F light) {
  bsdf.has_sheen = any(max_part(finish.sheen) > 0.f);
  if (!bsdf.has_sheen) return light;

  const F albedo = look_up_albedo(context.tables.sheen, bsdf.facets.wo.z, finish.sheen_roughness).x;
  bsdf.sheen = finish.sheen * (light / max(albedo, 1.f));
  bsdf.sheen_roughness = finish.sheen_roughness;
  bsdf.albedo.diffuse = mean(bsdf.sheen) * albedo;
  return light * (1.f - max_part(finish.sheen) * min(albedo, 1.f));
}

template <Lanes F>
void add_glass(Bsdf<F>& bsdf, const ShadingContext& context, const Substrate<F>& substrate, Mask<F> front,
               const Vec2<F>& alpha, F weight) {
  Facets<F>& facets = bsdf.facets;
  facets.has_glass = any(weight > 0.f);
  if (!facets.has_glass) return;

  // An index of 1 bends nothing, however rough the surface.
  const Mask<F> invisible = abs(substrate.ior - 1.f) < 1e-3f;
  facets.thin = has(substrate.flags, material_flag::kThin) || invisible;
  facets.eta = select(front || facets.thin, substrate.ior, 1.f / substrate.ior);
  facets.tint = substrate.color;
  facets.glass_specular = substrate.specular * min(max_part(substrate.specular_color), 1.f);
  const Mask<F> is_glass = weight > 0.f;
  facets.alpha = select(
      is_glass, select(invisible, Vec2<F>{}, unless_sharp(context.gloss || context.translucency, alpha)), facets.alpha);
  facets.sharp_reflection = context.gloss ? Mask<F>{} : is_glass;
  facets.sharp_transmission = context.translucency ? Mask<F>{} : is_glass;
  facets.reflect_share = -1.f;

  const F roughness = sqrt(sqrt(facets.alpha.x * facets.alpha.y));
  const Vec2<F> solid = look_up_albedo(context.tables.glass, facets.wo.z, roughness, substrate.glass_table);
  F albedo = select(front, solid.x, solid.y);
  if (any(facets.thin)) {
    const Vec2<F> sheet = look_up_albedo(context.tables.reflection, facets.wo.z, roughness);
    albedo = select(facets.thin, sheet.x + sheet.y, albedo);
  }
  facets.glass = weight / select(is_smooth(facets.alpha), F{1.f}, albedo);
  bsdf.albedo.facets = bsdf.albedo.facets + weight;
}

/// Metal, or a dielectric over glass or a diffuse body. Returns the share of `light` that reaches the body.
template <Lanes F>
F add_facets(Bsdf<F>& bsdf, const ShadingContext& context, const Substrate<F>& substrate, const Finish<F>* finish,
             Mask<F> front, const Vec2<F>& alpha, F light) {
  const bool has_film = finish != nullptr && any(finish->film > 0.f);
  bsdf.has_facets = has_film || any(substrate.specular + substrate.metallic + substrate.transmission > 0.f);
  if (!bsdf.has_facets) return light;

  Facets<F>& facets = bsdf.facets;
  facets.alpha = unless_sharp(context.gloss, alpha);
  const F roughness = sqrt(sqrt(0.5f * (square(facets.alpha.x) + square(facets.alpha.y))));
  const Vec2<F> albedo = look_up_albedo(context.tables.reflection, facets.wo.z, roughness);

  const F head_on = head_on_reflectance(substrate.ior);
  const Rgb<F> white = splat(F{1.f});
  Reflectance<F> metal{substrate.color, white};
  Reflectance<F> dielectric{min(substrate.specular_color * head_on, white) * substrate.specular,
                            splat(min(50.f * head_on, 1.f) * substrate.specular)};
  if (has_film) {
    for (Reflectance<F>* base : {&metal, &dielectric}) {
      const Rgb<F> film = thin_film_reflectance(facets.wo.z, finish->film_ior, finish->film_thickness, base->f0);
      const F share = select(finish->film_thickness > 0.f, finish->film, F{0.f});
      *base = {mix(base->f0, film, share), mix(base->f90, film, share)};
    }
  }
  metal = metal.restored(albedo);
  dielectric = dielectric.restored(albedo);

  const F on_metal = light * substrate.metallic;
  const F on_glass = (light - on_metal) * substrate.transmission;
  const F on_body = light - on_metal - on_glass;
  facets.f0 = metal.f0 * on_metal + dielectric.f0 * on_body;
  facets.f90 = metal.f90 * on_metal + dielectric.f90 * on_body;
  bsdf.albedo.facets = mean(facets.f0) * albedo.x + mean(facets.f90) * albedo.y;
  add_glass(bsdf, context, substrate, front, alpha, on_glass);
  return on_body * max(1.f - max_part(dielectric.total(albedo)), 0.f);
}

/// `finish` is null if no lane has one.
template <Lanes F>
Bsdf<F> make_bsdf(const ShadingContext& context, const Substrate<F>& substrate, const Finish<F>* finish,
                  const Facing<F>& facing) {
  Bsdf<F> bsdf;
  bsdf.albedo = {};
  Vec2<F> alpha{square(substrate.roughness), square(substrate.roughness)};
  F light = 1.f;
  if (finish == nullptr) {
    orient(bsdf.facets, basis_about(keep_reflection_above(facing, facing.normal)), facing.wo);
  } else {
    // As in KHR_materials_anisotropy: rougher along the grain.
    const Vec2<F> texel{2.f * finish->anisotropy.x - 1.f, 2.f * finish->anisotropy.y - 1.f};
    Vec3<F> grain = facing.tangent * texel.x + facing.bitangent * texel.y;
    if (any(finish->anisotropy.z > 0.f)) {
      const Vec3<F> across = facing.bitangent * texel.x - facing.tangent * texel.y;
      grain = grain * cos(finish->anisotropy_rotation) + across * sin(finish->anisotropy_rotation);
      alpha.x = mix(alpha.x, 1.f, square(finish->anisotropy.z));
    }
    orient(bsdf.facets, basis_about(keep_reflection_above(facing, bumped_normal(facing, finish->bump)), grain),
           facing.wo);
    light = add_sheen(bsdf, context, *finish, add_coat(bsdf, context, *finish, facing));
  }
  bsdf.diffuse = substrate.color * add_facets(bsdf, context, substrate, finish, facing.front, alpha, light);
  bsdf.albedo.diffuse = bsdf.albedo.diffuse + mean(bsdf.diffuse);

  // A faint lobe that mirrors a lamp is as bright as any, so the odds lean less than the albedos do, unless it is
  // rough.
  const F facets = mix(sqrt(bsdf.albedo.facets), min(2.f * bsdf.albedo.facets, sqrt(bsdf.albedo.facets)),
                       saturate(4.f * substrate.roughness - 1.f));
  bsdf.odds = to_odds(PerLobe<F>{sqrt(bsdf.albedo.diffuse), facets, sqrt(bsdf.albedo.coat)});
  return bsdf;
}

}  // namespace sfumato
