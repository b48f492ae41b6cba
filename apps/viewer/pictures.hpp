#pragma once

#include <functional>
#include <mutex>
#include <optional>

#include "sfumato/render.hpp"

namespace sfumato::viewer {

/// The same view at another size, with no budget but `samples`.
Scene preview_of(Scene scene, Size size, int samples);

/// As preview_of(), but with nothing that takes time beside its rays.
Scene draft_of(const Scene& scene, Size size, int samples);

/// Renders one picture at a time, with one renderer, which keeps what the pictures have in common.
class PreviewRenderer {
 public:
  /// Renders once any earlier call is done. Empty if the monitor stopped it.
  std::optional<Frame> take(const Scene& scene, const Monitor& monitor);

 private:
  std::mutex mutex_;
  Monitor monitor_;
  std::optional<Renderer> renderer_;
};

}  // namespace sfumato::viewer
