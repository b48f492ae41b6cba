// The one interface through which the kernels trace rays. It takes a whole queue of them at a time.
#pragma once

#include <memory>
#include <span>

#include "accel/accel_view.hpp"
#include "accel/ray_query.hpp"
#include "simd/pack.hpp"

namespace sfumato {
inline namespace SFUMATO_ISA {

/// Whether the rays of each pack run close together, as camera rays do.
enum class Coherence : std::uint8_t { kIncoherent, kCoherent };

struct TraversalState;

/// Holds one thread's working memory.
class Intersector {
 public:
  explicit Intersector(const AccelView& accel);
  ~Intersector();

  /// Sets each query's hit to the nearest one within its `t`, and leaves it as it is if there is none. Of two hits at
  /// the same distance, the lower surface wins, and then the lower primitive.
  void intersect(std::span<RayQuery<Pack>> queries, Coherence coherence);

  /// Sets `t` to kNoRay in each query that has any hit within it.
  void occlude(std::span<RayQuery<Pack>> queries);

 private:
  const AccelView& accel_;
  std::unique_ptr<TraversalState> state_;
};

}  // namespace SFUMATO_ISA
}  // namespace sfumato
