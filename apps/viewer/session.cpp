#include "session.hpp"

#include <fmt/format.h>

#include "common/failure.hpp"
#include "sfumato/render.hpp"
#include "sfumato/viewpoint.hpp"

namespace sfumato::viewer {
namespace {

void ignore(const Diagnostic& /*warning*/) {}

/// Overrides that leave only the first frame of a sequence.
Overrides first_frame_of(const Scene& scene) {
  const Settings& settings = scene.settings;
  if (!settings.frames && !settings.turntable) return {};
  Overrides still{{settings.frames ? "frames" : "turntable", "unset"},
                  {"at", fmt::to_string(settings.at + frame_numbers(settings).front() / settings.fps)}};
  if (!scene.camera.shutter) still.push_back({"shutter", fmt::to_string(0.5 / settings.fps)});
  return still;
}

/// Those of `first` whose keys `second` does not have, and then `second`.
Overrides joined(Overrides first, const Overrides& second) {
  for (const Override& change : second) {
    std::erase_if(first, [&](const Override& earlier) { return earlier.key == change.key; });
    first.push_back(change);
  }
  return first;
}

}  // namespace

Session::Session(std::filesystem::path input, Overrides given)
    : input_(std::move(input)), given_(std::move(given)), good_(input_), base_(check(good_)) {}

Overrides Session::check(SceneSource& source) const {
  const Scene scene = source.load(given_, ignore);
  viewpoint_of(scene, ignore);
  Overrides base = given_;
  for (const Override& change : first_frame_of(scene)) base.push_back(change);
  return base;
}

Overrides Session::with(const Overrides& changes) const { return joined(base_, changes); }

Edition Session::refresh() {
  const std::lock_guard lock{mutex_};
  if (!(broken_ ? *broken_ : good_).is_outdated()) return edition_;
  edition_ = {edition_.number + 1};
  SceneSource fresh = good_.refreshed();
  try {
    base_ = check(fresh);
    good_ = std::move(fresh);
    broken_.reset();
  } catch (const std::exception&) {
    edition_.fault = cli::current_failure(input_).message;
    broken_ = std::move(fresh);  // NOLINT(bugprone-use-after-move): only check() throws
  }
  return edition_;
}

Scene Session::scene(const Overrides& changes, const WarningHandler& warn) {
  const std::lock_guard lock{mutex_};
  return good_.load(with(changes), warn);
}

std::string Session::scene_file(const Overrides& changes) {
  const std::lock_guard lock{mutex_};
  return good_.to_toml(with(changes));
}

std::string Session::command(const Overrides& changes) {
  const std::lock_guard lock{mutex_};
  return render_command(input_, with(changes));
}

}  // namespace sfumato::viewer
