// The library, with tiny pictures.
#pragma once

#include <sfumato/sfumato.hpp>

namespace sfumato {

inline Frame render_shrunk(Scene scene) {
  scene.settings.size = {32, 18};
  scene.settings.samples = 16;
  scene.settings.denoise = false;
  return render(scene);
}

}  // namespace sfumato

#define render render_shrunk
