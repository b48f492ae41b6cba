#include "trace/scouting.hpp"

#include "trace/intersect.hpp"

namespace sfumato {
inline namespace SFUMATO_ISA {
namespace {

template <template <class> class Record>
void append(std::vector<Record<float>>& records, const Record<Pack>& more, PackMask active) {
  for_each_lane(active, [&](int lane) { records.push_back(lane_of(more, lane)); });
}

}  // namespace

void note_landings(Wave& wave, const Path<Pack>& path, const Vec3<Pack>& position, const Vec3<Pack>& normal,
                   PackMask active) {
  append(wave.findings->landings, Landing<Pack>{position, normal, mean(path.throughput)}, active);
}

void cast_and_note(Wave& wave, const ShadowRay<Pack>& ray, Aim<Pack> aim, PackMask active) {
  const PackMask arrived = is_unblocked(wave, ray, active && has_light_to_gain(ray));
  wave.add_light(ray.slot, ray.light, arrived);
  aim.arrived = select(arrived, aim.light, 0.f);
  append(wave.findings->aims, aim, active);
}

void note_flights(Wave& wave, const Compass<Pack>& compass, const Path<Pack>& next, Pack cosine_pdf, Pack lean,
                  PackMask active) {
  const Vec4<Pack> color = gather_span<Vec4>(wave.samples.color.data(), next.slot);
  const Flight<Pack> flight{.region = compass.region,
                            .bin = compass::bin_of(compass.side.to_local(next.ray.direction)),
                            .slot = next.slot,
                            .light = mean(Rgb<Pack>{color.x, color.y, color.z}),
                            .pdf = cosine_pdf * lean,
                            .lean = lean,
                            .throughput = mean(next.throughput) * lean};
  append(wave.findings->flights, flight, active);
}

void close_flights(const Wave& wave, std::size_t first) {
  for (Flight<float>& flight : std::span{wave.findings->flights}.subspan(first)) {
    flight.light = (mean(rgb_of(wave.samples.color[flight.slot])) - flight.light) / (flight.throughput + kTiny);
  }
}

}  // namespace SFUMATO_ISA
}  // namespace sfumato
