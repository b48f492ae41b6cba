// Traces plain rays through each instruction set's Intersector, for the tests and for the benchmark.
#pragma once

#include <span>
#include <string_view>

#include "accel/accel_view.hpp"
#include "accel/ray_query.hpp"

namespace sfumato {

enum class RayKind : std::uint8_t { kCamera, kBounce, kShadow };

/// Returns the seconds that the Intersector took, over queues of a wavefront's size.
using RayProbe = double(const AccelView& accel, std::span<RayQuery<float>> queries, RayKind kind);

/// For the name of one of usable_isas().
RayProbe* ray_probe(std::string_view isa);

}  // namespace sfumato
