#include "accel/intersector.hpp"

#include "accel/analytic_traversal.hpp"
#include "accel/traversal.hpp"

namespace sfumato {
inline namespace SFUMATO_ISA {

Intersector::Intersector(const AccelView& accel)
    : accel_(accel), state_(accel.has_meshes() ? std::make_unique<TraversalState>(accel) : nullptr) {}

Intersector::~Intersector() = default;

[[gnu::flatten]] void Intersector::intersect(std::span<RayQuery<Pack>> queries, Coherence coherence) {
  for (RayQuery<Pack>& query : accel_.shapes.shapes.empty() ? queries.first(0) : queries) {
    Hit<Pack> hit = query.hit;
    for_shapes_along(accel_.shapes, accel_.poses, query.ray, hit.t, [&](const AnalyticShape& shape, Pack t) {
      hit.surface = select(t < hit.t || (t == hit.t && UintPack{shape.id} < hit.surface), shape.id, hit.surface);
      hit.t = min(t, hit.t);
    });
    query.hit = hit;
  }
  if (state_) intersect_meshes(*state_, queries, coherence == Coherence::kCoherent);
}

[[gnu::flatten]] void Intersector::occlude(std::span<RayQuery<Pack>> queries) {
  for (RayQuery<Pack>& query : accel_.shapes.shapes.empty() ? queries.first(0) : queries) {
    Pack t_max = query.hit.t;
    for_shapes_along(accel_.shapes, accel_.poses, query.ray, t_max,
                     [&](const AnalyticShape&, Pack t) { t_max = select(t < t_max, kNoRay, t_max); });
    query.hit.t = t_max;
  }
  if (state_) occlude_by_meshes(*state_, queries);
}

}  // namespace SFUMATO_ISA
}  // namespace sfumato
