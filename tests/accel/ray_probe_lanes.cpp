#include <chrono>
#include <vector>

#include "accel/intersector.hpp"
#include "accel/ray_probe.hpp"
#include "simd/record.hpp"

namespace sfumato {

extern "C" double SFUMATO_ENTRY(const AccelView& accel, std::span<RayQuery<float>> queries, RayKind kind) {
  constexpr std::size_t kQueueSize = 1024;
  Intersector intersector{accel};
  std::vector<RayQuery<Pack>> packs;
  std::chrono::duration<double> seconds{};
  for (std::size_t start = 0; start < queries.size(); start += kQueueSize) {
    const std::span queue = queries.subspan(start, min(kQueueSize, queries.size() - start));
    packs.clear();
    for (std::size_t first = 0; first < queue.size(); first += kLanes) {
      PerLane<const RayQuery<float>*> rows;
      for (std::size_t lane = 0; lane < kLanes; ++lane) rows[lane] = &queue[min(first + lane, queue.size() - 1)];
      packs.push_back(gather(rows));
    }
    const auto before = std::chrono::steady_clock::now();
    if (kind == RayKind::kShadow) {
      intersector.occlude(packs);
    } else {
      intersector.intersect(packs, kind == RayKind::kCamera ? Coherence::kCoherent : Coherence::kIncoherent);
    }
    seconds += std::chrono::steady_clock::now() - before;
    for (std::size_t i = 0; i < queue.size(); ++i) queue[i].hit = lane_of(packs[i / kLanes].hit, i % kLanes);
  }
  return seconds.count();
}

}  // namespace sfumato
