#include "scene/studio/framed_geometry.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>

#include "scene/animation/placement.hpp"
#include "scene/animation/pose.hpp"
#include "scene/choice.hpp"
#include "scene/schema/ranges.hpp"

namespace sfumato {
namespace {

constexpr int kMostFramesMeasured = 120;
constexpr int kLeastTimesMeasured = 24;
constexpr double kSecondsOfDrift = 2;
constexpr std::size_t kMostBytesKept = 64 << 20;

/// A shadow catcher, or a level plane or disk.
bool is_ground(const Object& object) {
  const Shape* shape = std::get_if<Shape>(&object.geometry);
  const bool flat = shape != nullptr && (shape->type == ShapeType::kPlane || shape->type == ShapeType::kDisk);
  return object.shadow_catcher || (flat && normalize(place(object.placement, 0).y).y > 0.999);
}

bool drifts(const Object& object) { return object.placement.velocity != Double3{}; }

bool may_move(const Object& object) {
  const Model* model = model_of(object);
  return moves(object.placement) || (model != nullptr && !model->clips.empty());
}

/// In seconds: the time of the last key of the objects and of the clips that they play.
double end_of_keys(const Scene& scene) {
  double end = 0;
  for (const Object& object : scene.objects) {
    if (!object.placement.keys.empty()) end = max(end, object.placement.keys.back().time);
    if (const Clip* clip = model_of(object) != nullptr ? chosen_clip(scene.settings, object) : nullptr) {
      for (const Channel& channel : clip->channels) end = max(end, channel.times.back());
    }
  }
  return end;
}

/// In seconds: how long motion without end is followed. A spin is followed for a whole turn, unless something drifts.
double end_of_steady_motion(const Scene& scene) {
  if (std::ranges::any_of(scene.objects, drifts)) return kSecondsOfDrift;
  double end = 0;
  for (const Object& object : scene.objects) {
    if (object.placement.spin != Double3{}) end = max(end, 360 / length(to_vec(object.placement.spin)));
  }
  return end;
}

/// The first frame at or after a time. A key in single precision may lie just after the frame that it was meant for.
int frame_reaching(const Settings& settings, double seconds) {
  constexpr double kKeyRounding = 1e-6;
  return static_cast<int>(min(std::ceil(seconds * settings.fps * (1 - kKeyRounding)), kFrameNumbers.most));
}

/// Adds sample times within the shutters of the frames from 0 to `last`.
void add_times(const Scene& scene, int last, std::vector<double>& times) {
  const int count = min(last + 1, kMostFramesMeasured);
  const int each = max(kLeastTimesMeasured / count, 2);
  for (int i = 0; i < count; ++i) {
    const TimeInterval interval = shutter_interval(scene, i * last / max(count - 1, 1));
    for (int step = 0; step < each; ++step) times.push_back(time_of_step(interval, step, each));
  }
}

/// The times at which the geometry is measured. They ignore the range of frames, so a frame is the same in any range.
std::vector<double> times_to_measure(const Scene& scene) {
  if (std::ranges::none_of(scene.objects, may_move)) return {shutter_interval(scene, 0).open};
  const Settings& settings = scene.settings;
  const int last = settings.frames ? frame_reaching(settings, end_of_keys(scene)) : settings.turntable.value_or(1) - 1;
  const int last_steady = settings.frames ? frame_reaching(settings, end_of_steady_motion(scene)) : 0;
  std::vector<double> times;
  add_times(scene, last, times);
  if (last_steady > last) add_times(scene, last_steady, times);
  std::ranges::sort(times);
  times.erase(std::unique(times.begin(), times.end()), times.end());
  return times;
}

FramingCache::Entry entry_of(const Object& object, const Settings& settings, const std::vector<double>& times) {
  FramingCache::Entry entry;
  if (const Shape* shape = std::get_if<Shape>(&object.geometry)) {
    entry.shape = {shape->type, shape->size};
  } else {
    entry.model = std::get<std::shared_ptr<const Model>>(object.geometry);
    entry.clip = chosen_clip(settings, object);
    entry.variant = chosen_variant(settings, *entry.model);
  }
  entry.has_material = object.material.has_value();
  entry.is_ground = is_ground(object);
  for (const double time : std::span{times}.first(moves(object.placement) ? times.size() : 1)) {
    entry.places.push_back(place(object.placement, time));
  }
  return entry;
}

/// The memory that a posed scene takes, roughly, in bytes.
std::size_t memory_of(const PosedScene& posed_scene) {
  std::size_t bytes = (posed_scene.meshes.size() + posed_scene.shapes.size()) * (sizeof(PosedMesh) + sizeof(Transform));
  for (const PosedMesh& posed : posed_scene.meshes) bytes += posed.deformations.size() * vertices_of(posed).size() * 40;
  return bytes;
}

}  // namespace

FramedGeometry::FramedGeometry(const Scene& scene, FramingCache& cache)
    : scene_(scene),
      times_(times_to_measure(scene)),
      has_ground_(std::ranges::any_of(scene.objects, is_ground) && !std::ranges::all_of(scene.objects, is_ground)),
      at_start_(pose(start())),
      cache_(cache) {
  std::vector<FramingCache::Entry> entries;
  entries.reserve(scene.objects.size());
  for (const Object& object : scene.objects) entries.push_back(entry_of(object, scene.settings, times_));
  if (times_ != cache.times || entries != cache.entries) cache = {times_, std::move(entries), {}, {}};
}

std::optional<double> FramedGeometry::drifts_away_after() const {
  const auto& frames = scene_.settings.frames;
  const bool goes_on = frames && shutter_interval(scene_, frames->back()).open > times_.back();
  return goes_on && std::ranges::any_of(scene_.objects, drifts) ? std::optional{times_.back()} : std::nullopt;
}

bool FramedGeometry::is_empty() const {
  const auto has_extent = [](const PosedMesh& posed) {
    return std::ranges::adjacent_find(vertices_of(posed), std::not_equal_to{}) != vertices_of(posed).end();
  };
  if (!at_start_.shapes.empty() || std::ranges::any_of(at_start_.meshes, has_extent)) return false;
  return bounds().empty() || bounds().size() == Point{};
}

const Bounds<double>& FramedGeometry::bounds() const {
  if (cache_.bounds) return *cache_.bounds;
  Bounds<double> whole = bounds_of(at_start_);
  for_each_later_pose([&](const PosedScene& posed_scene) { whole.add(bounds_of(posed_scene)); });
  return cache_.bounds.emplace(whole);
}

std::vector<double> FramedGeometry::support(std::span<const Point> directions) const {
  std::vector<double> furthest = support_of(at_start_, directions);
  for_each_later_pose([&](const PosedScene& posed_scene) {
    std::ranges::transform(furthest, support_of(posed_scene, directions), furthest.begin(), std::ranges::max);
  });
  return furthest;
}

void FramedGeometry::for_each_later_pose(const std::function<void(const PosedScene&)>& visit) const {
  if (memory_of(at_start_) * times_.size() > kMostBytesKept) {
    for (std::size_t i = 1; i < times_.size(); ++i) visit(pose(times_[i]));
    return;
  }
  if (later_poses_.empty()) {
    later_poses_.resize(times_.size() - 1);
    tbb::parallel_for(std::size_t{1}, times_.size(), [&](std::size_t i) { later_poses_[i - 1] = pose(times_[i]); });
  }
  std::ranges::for_each(later_poses_, visit);
}

PosedScene FramedGeometry::pose(double time) const {
  PosedScene posed_scene = pose_contents(scene_, {time, time});
  if (has_ground_)
    keep_only(posed_scene, [&](const Appearance& appearance) { return !is_ground(scene_.objects[appearance.object]); });
  return posed_scene;
}

}  // namespace sfumato
