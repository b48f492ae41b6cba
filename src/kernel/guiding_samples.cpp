#include "kernel/guiding_samples.hpp"

#include "kernel/intersect.hpp"

namespace sfumato {
inline namespace SFUMATO_ISA {
namespace {

template <template <class> class Record>
void append(std::vector<Record<float>>& records, const Record<Pack>& more, PackMask active) {
  for_each_lane(active, [&](int lane) { records.push_back(lane_of(more, lane)); });
}

}  // namespace

void note_landings(Wavefront& wave, const PathState<Pack>& path, const Vec3<Pack>& position, const Vec3<Pack>& normal,
                   PackMask active) {
  append(wave.training->positions, PositionSample<Pack>{position, normal, mean(path.throughput)}, active);
}

void cast_and_note(Wavefront& wave, const ShadowRay<Pack>& ray, DirectSample<Pack> aim, PackMask active) {
  const PackMask arrived = is_unblocked(wave, ray, active && has_light_to_gain(ray));
  wave.add_light(ray.slot, ray.light, arrived);
  aim.arrived = select(arrived, aim.light, 0.f);
  append(wave.training->aims, aim, active);
}

void note_flights(Wavefront& wave, const DirectionalDistribution<Pack>& directional, const PathState<Pack>& next,
                  Pack cosine_pdf, Pack lean, PackMask active) {
  const Vec4<Pack> color = gather_span<Vec4>(wave.samples.color.data(), next.slot);
  const RadianceSample<Pack> flight{.cell = directional.cell,
                                    .bin = directional::bin_of(directional.side.to_local(next.ray.direction)),
                                    .slot = next.slot,
                                    .light = mean(Rgb<Pack>{color.x, color.y, color.z}),
                                    .pdf = cosine_pdf * lean,
                                    .lean = lean,
                                    .throughput = mean(next.throughput) * lean};
  append(wave.training->flights, flight, active);
}

void close_flights(const Wavefront& wave, std::size_t first) {
  for (RadianceSample<float>& flight : std::span{wave.training->flights}.subspan(first)) {
    flight.light = (mean(rgb_of(wave.samples.color[flight.slot])) - flight.light) / (flight.throughput + kTiny);
  }
}

}  // namespace SFUMATO_ISA
}  // namespace sfumato
