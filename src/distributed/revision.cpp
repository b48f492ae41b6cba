#include "distributed/revision.hpp"

#include <array>

namespace sfumato {
namespace {

struct Change {
  std::uint32_t Revisions::* part;
  std::uint32_t revision;
  bool (*affects)(const Scene&);
};

/// Oldest first. A change adds a row, with the narrowest test that covers every scene whose picture it alters: the
/// other scenes keep their checkpoints, shards and finished frames.
constexpr std::array kChanges{
    // Framing and metering are the same for any range of frames.
    Change{&Revisions::studio, 2, [](const Scene& scene) { return scene.settings.frames.has_value(); }},
    // Triangles are watertight. That shows only in the passes of one ray a pixel, whose finished frames had holes.
    Change{&Revisions::transport, 2,
           [](const Scene& scene) {
             const Settings& settings = scene.settings;
             return (settings.frames || settings.turntable) && !settings.passes.empty() &&
                    *settings.passes.begin() < Pass::kSharp;
           }},
};

}  // namespace

Revisions revisions_of(const Scene& scene) {
  Revisions revisions;
  for (const Change& change : kChanges) {
    if (change.affects(scene)) revisions.*change.part = change.revision;
  }
  return revisions;
}

}  // namespace sfumato
