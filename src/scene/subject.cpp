#include "scene/subject.hpp"

#include <algorithm>

#include "scene/choice.hpp"
#include "scene/placement.hpp"
#include "scene/pose.hpp"
#include "sfumato/render.hpp"

namespace sfumato {
namespace {

constexpr int kMostFramesSurveyed = 120;
constexpr int kLeastMomentsSurveyed = 24;

/// A shadow catcher, or a level plane or disk.
bool is_ground(const Object& object) {
  const Shape* shape = std::get_if<Shape>(&object.geometry);
  const bool flat = shape != nullptr && (shape->type == ShapeType::kPlane || shape->type == ShapeType::kDisk);
  return object.shadow_catcher || (flat && normalize(place(object.placement, 0).y).y > 0.999);
}

bool may_move(const Object& object) {
  const Model* model = model_of(object);
  return moves(object.placement) || (model != nullptr && !model->clips.empty());
}

std::vector<double> moments_to_survey(const Scene& scene) {
  const std::vector<int> frames = frame_numbers(scene.settings);
  if (std::ranges::none_of(scene.objects, may_move)) return {span_of_frame(scene, frames[0]).open};

  const std::size_t count = min(frames.size(), kMostFramesSurveyed);
  const int each = max(kLeastMomentsSurveyed / static_cast<int>(count), 2);
  std::vector<double> times;
  for (std::size_t i = 0; i < count; ++i) {
    const Span span = span_of_frame(scene, frames[i * (frames.size() - 1) / max(count - 1, 1)]);
    for (int step = 0; step < each; ++step) times.push_back(time_of_step(span, step, each));
  }
  times.erase(std::unique(times.begin(), times.end()), times.end());
  return times;
}

}  // namespace

Subject::Subject(const Scene& scene)
    : scene_(scene),
      times_(moments_to_survey(scene)),
      has_ground_(std::ranges::any_of(scene.objects, is_ground) && !std::ranges::all_of(scene.objects, is_ground)),
      at_start_(pose(start())),
      bounds_(bounds_of(at_start_)) {
  for (std::size_t i = 1; i < times_.size(); ++i) bounds_.add(bounds_of(pose(times_[i])));
}

std::vector<double> Subject::reach(std::span<const Point> directions) const {
  std::vector<double> furthest = reach_of(at_start_, directions);
  for (std::size_t i = 1; i < times_.size(); ++i) {
    std::ranges::transform(furthest, reach_of(pose(times_[i]), directions), furthest.begin(), std::ranges::max);
  }
  return furthest;
}

Shot Subject::pose(double time) const {
  Shot shot = pose_contents(scene_, {time, time});
  if (has_ground_) keep_only(shot, [&](const Appearance& thing) { return !is_ground(scene_.objects[thing.object]); });
  return shot;
}

}  // namespace sfumato
