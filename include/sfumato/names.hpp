// What the scene file calls the members of each enumeration, in their order.
#pragma once

#include <string>
#include <vector>

#include "sfumato/scene.hpp"

namespace sfumato {

using Names = std::vector<std::string>;

inline Names names_of(Adaptive) { return {"auto", "edges", "off"}; }
inline Names names_of(Effect) { return {"antialias", "gloss", "translucency", "penumbra", "defocus", "motion"}; }
inline Names names_of(Filter) { return {"box", "gaussian", "blackman-harris"}; }
inline Names names_of(Lens) { return {"thin", "cone"}; }
inline Names names_of(LightType) { return {"rectangle", "disk", "sphere", "point", "spot", "sun"}; }
inline Names names_of(Look) { return {"studio", "outdoor", "white", "clay"}; }
inline Names names_of(Method) { return {"path", "classic"}; }
inline Names names_of(Projection) { return {"perspective", "orthographic", "panorama"}; }
inline Names names_of(Sampler) { return {"sobol", "jitter", "poisson", "grid", "random"}; }
inline Names names_of(ShapeType) { return {"sphere", "plane", "box", "disk", "cylinder"}; }
inline Names names_of(ShutterCurve) { return {"box", "triangle"}; }
inline Names names_of(Studio) { return {"auto", "on", "off"}; }
inline Names names_of(Tonemap) { return {"neutral", "agx", "none"}; }
inline Names names_of(UpAxis) { return {"y", "z", "x"}; }

template <class E>
concept Named = requires(E member) { names_of(member); };

template <Named E>
std::string name_of(E member) {
  return names_of(member)[static_cast<std::size_t>(member)];
}

}  // namespace sfumato
