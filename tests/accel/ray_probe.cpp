#include "accel/ray_probe.hpp"

extern "C" sfumato::RayProbe sfumato_rays_avx512, sfumato_rays_avx2, sfumato_rays_sse4, sfumato_rays_neon;

sfumato::RayProbe* sfumato::ray_probe(std::string_view isa) {
#ifdef SFUMATO_HAS_avx512
  if (isa == "avx512") return sfumato_rays_avx512;
#endif
#ifdef SFUMATO_HAS_avx2
  if (isa == "avx2") return sfumato_rays_avx2;
#endif
#ifdef SFUMATO_HAS_sse4
  if (isa == "sse4") return sfumato_rays_sse4;
#endif
#ifdef SFUMATO_HAS_neon
  if (isa == "neon") return sfumato_rays_neon;
#endif
  return nullptr;
}
