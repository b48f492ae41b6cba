#include "pictures.hpp"

namespace sfumato::viewer {

Scene preview_of(Scene scene, Size size, int samples) {
  Settings& settings = scene.settings;
  if (scene.camera.intrinsics && settings.size) {
    const auto [fx, fy, cx, cy] = *scene.camera.intrinsics;
    const double x = static_cast<double>(size.width) / settings.size->width;
    const double y = static_cast<double>(size.height) / settings.size->height;
    scene.camera.intrinsics = {x * fx, y * fy, x * (cx + 0.5) - 0.5, y * (cy + 0.5) - 0.5};
  }
  settings.size = size;
  settings.samples = samples;
  settings.noise = settings.time = std::nullopt;
  settings.mask.reset();
  return scene;
}

Scene draft_of(const Scene& scene, Size size, int samples) {
  Scene draft = preview_of(scene, size, samples);
  draft.settings.adaptive = Adaptive::kOff;
  draft.settings.denoise = false;
  return draft;
}

std::optional<Frame> PreviewRenderer::take(const Scene& scene, const Monitor& monitor) {
  const std::lock_guard lock{mutex_};
  monitor_ = monitor;
  if (!monitor_.on_progress(0)) return std::nullopt;
  if (renderer_) {
    renderer_->update(scene);
  } else {
    renderer_.emplace(scene, Monitor{[this](double done) { return monitor_.on_progress(done); },
                                     [this](const Diagnostic& warning) { monitor_.on_warning(warning); },
                                     [this] { return monitor_.on_progress(1); }});
  }
  Frame frame = renderer_->render(0);
  return frame.complete ? std::optional{std::move(frame)} : std::nullopt;
}

}  // namespace sfumato::viewer
