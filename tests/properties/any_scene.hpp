// Random valid scenes. Each draw shrinks toward its plainest value, so a scene that fails shrinks to its cause.
#pragma once

#include <string>

#include "sfumato/scene.hpp"

namespace sfumato::test {

/// These may be called only inside a property.
Scene any_scene();
bool one_in(int odds);

/// In the keys of a scene file.
std::string described(const Scene& scene);

}  // namespace sfumato::test
