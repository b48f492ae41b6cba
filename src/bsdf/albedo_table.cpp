#include "bsdf/albedo_table.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include "bsdf/fresnel.hpp"
#include "bsdf/ggx.hpp"
#include "bsdf/sheen.hpp"
#include "math/basis.hpp"

namespace sfumato {
namespace {

/// The mean of `estimate(wo, roughness, u)` over a Fibonacci lattice of u, at each entry of a table.
template <class Estimate>
std::vector<AlbedoEntry> tabulate(Estimate estimate) {
  constexpr int kPoints = 377;
  constexpr int kStride = 233;
  std::vector<AlbedoEntry> table(kAlbedoTableSize);
  const auto fill_row = [&](int row) {
    const float roughness = static_cast<float>(row) / (kAlbedoSteps - 1);
    Vec2<float> next{};
    for (int column = kAlbedoSteps - 1; column >= 0; --column) {
      const float cosine = max(square(static_cast<float>(column) / (kAlbedoSteps - 1)), 1e-3f);
      const Vec3<float> wo{sqrt(1 - cosine * cosine), 0, cosine};
      Vec2<float> albedo{};
      for (int i = 0; i < kPoints; ++i) {
        const Vec2<float> u{(i + 0.5f) / kPoints, (i * kStride % kPoints + 0.5f) / kPoints};
        albedo = albedo + estimate(wo, roughness, u) * (1.f / kPoints);
      }
      table[row * kAlbedoSteps + column] = {albedo.x, albedo.y, next.x, next.y};
      next = albedo;
    }
  };
  // Tables are made inside static initialisers. A thread that took up other work while it waited here could ask for
  // the same table again, and wait on itself.
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(0, kAlbedoSteps, fill_row); });
  return table;
}

/// A microfacet normal, sampled from those that are visible from `view`.
struct VisibleNormal {
  VisibleNormal(const Vec3<float>& view, float roughness, const Vec2<float>& u)
      : alpha{max(square(roughness), kMinAlpha), max(square(roughness), kMinAlpha)},
        normal(sample_visible_normal(alpha, view, u)),
        cosine(dot(view, normal)),
        lambda(smith_lambda(alpha, view)) {}

  /// The fraction of light leaving along `wi` that no other microfacet masks. `side` is 1 above the surface and -1
  /// below.
  [[nodiscard]] float escaping(const Vec3<float>& wi, float side) const {
    return wi.z * side > 0 ? (1 + lambda) / (1 + lambda + smith_lambda(alpha, wi)) : 0;
  }

  Vec2<float> alpha;
  Vec3<float> normal;
  float cosine;
  float lambda;
};

}  // namespace

std::vector<AlbedoEntry> tabulate_reflection_albedo() {
  return tabulate([](const Vec3<float>& wo, float roughness, const Vec2<float>& u) {
    const VisibleNormal sampled{wo, roughness, u};
    const float grazing = schlick_weight(sampled.cosine);
    return Vec2<float>{1 - grazing, grazing} * sampled.escaping(reflect(wo, sampled.normal), 1);
  });
}

std::vector<AlbedoEntry> tabulate_glass_albedo(float ior) {
  return tabulate([ior](const Vec3<float>& wo, float roughness, const Vec2<float>& u) {
    const VisibleNormal sampled{wo, roughness, u};
    const float reflected = sampled.escaping(reflect(wo, sampled.normal), 1);
    const auto albedo = [&](float eta) {
      const float fresnel = dielectric_reflectance(sampled.cosine, refracted_cosine(sampled.cosine, eta), eta);
      return mix(sampled.escaping(refract(wo, sampled.normal, eta), -1), reflected, fresnel);
    };
    return Vec2<float>{albedo(ior), albedo(1 / ior)};
  });
}

std::vector<AlbedoEntry> tabulate_sheen_albedo() {
  return tabulate([](const Vec3<float>& wo, float roughness, const Vec2<float>& u) {
    return Vec2<float>{2 * kPi * sheen_reflection(roughness, wo, to_cap(u, 1.f)), 0};
  });
}

}  // namespace sfumato
