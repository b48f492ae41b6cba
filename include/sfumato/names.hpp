// What the scene file calls the members of each enumeration, in their order.
#pragma once

#include <string>
#include <vector>

#include "sfumato/options.hpp"
#include "sfumato/scene.hpp"

namespace sfumato {

using Names = std::vector<std::string>;

inline Names choices_of(Adaptive) { return {"auto", "edges", "off"}; }
inline Names choices_of(Effect) { return {"antialias", "gloss", "translucency", "penumbra", "defocus", "motion"}; }
inline Names choices_of(Filter) { return {"box", "gaussian", "blackman-harris"}; }
inline Names choices_of(Lens) { return {"thin", "cone"}; }
inline Names choices_of(LightType) { return {"rectangle", "disk", "sphere", "point", "spot", "sun"}; }
inline Names choices_of(Look) { return {"studio", "outdoor", "white", "clay"}; }
inline Names choices_of(Method) { return {"path", "classic"}; }
inline Names choices_of(OptionType) {
  return {"flag", "integer", "number", "pair",    "color", "choice", "choices",
          "name", "path",    "vector", "numbers", "image", "model",  "keyframes"};
}
inline Names choices_of(Pass) {
  return {"depth", "distance", "normal", "albedo", "id", "flow", "motion", "sharp", "noisy", "samples"};
}
inline Names choices_of(Projection) { return {"perspective", "orthographic", "panorama"}; }
inline Names choices_of(Sampler) { return {"sobol", "jitter", "poisson", "grid", "random"}; }
inline Names choices_of(ShapeType) { return {"sphere", "plane", "box", "disk", "cylinder"}; }
inline Names choices_of(ShutterCurve) { return {"box", "triangle"}; }
inline Names choices_of(Studio) { return {"auto", "on", "off"}; }
inline Names choices_of(Tonemap) { return {"neutral", "agx", "none"}; }
inline Names choices_of(UpAxis) { return {"y", "z", "x"}; }

template <class E>
concept Named = requires(E member) { choices_of(member); };

template <Named E>
std::string name_of(E member) {
  return choices_of(member)[static_cast<std::size_t>(member)];
}

}  // namespace sfumato
