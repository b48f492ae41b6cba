// Built once for each instruction set.
#include "simd/probe.hpp"

#include "kernel/queue.hpp"

namespace sfumato::test {
namespace {

Trial<Pack> trials_from(const Bench& bench, std::uint32_t first) {
  return gather(bench.trials.data(), lane_numbers() + first);
}

template <class AnyPack>
[[gnu::noinline]] void add_lanes(Readings& readings, const char* topic, std::uint32_t first, AnyPack pack) {
  for (int lane = 0; lane < kLanes; ++lane) readings.add(topic, first + lane, lanes_of(pack)[lane]);
}

void read(const Bench& bench, Readings& readings) {
  for (std::uint32_t first = 0; first < bench.trials.size(); first += kLanes) {
    probe(bench, trials_from(bench, first),
          [&](const char* topic, auto pack) { add_lanes(readings, topic, first, pack); });
  }
}

Trial<float> trial_in_lane(const Trial<Pack>& trials, int lane) {
  std::array<float, kWords<Trial>> words{};
  for (int i = 0; i < kWords<Trial>; ++i) words[i] = lanes_of(word(trials, i))[lane];
  return std::bit_cast<Trial<float>>(words);
}

std::vector<Trial<float>> filter(const Bench& bench, std::span<const float> limits) {
  std::vector<Trial<float>> result;
  Queue<Trial> queue;
  for (const float limit : limits) {
    for (std::uint32_t first = 0; first < bench.trials.size(); first += kLanes) {
      const Trial<Pack> trials = trials_from(bench, first);
      queue.push(trials, trials.side < limit);
    }
    queue.drain([&](const Trial<Pack>& trials, PackMask active) {
      const auto take = [&](int lane) { result.push_back(trial_in_lane(trials, lane)); };
      for_each_lane(active, take);
      // Idle lanes must repeat the last record. Any that do not are let through, for the test to find.
      for_each_lane(select_words(active, trials, broadcast(result.back())).id.seed != trials.id.seed, take);
    });
  }
  return result;
}

constexpr PackProbe kProbe{read, filter};

}  // namespace

extern "C" const PackProbe* SFUMATO_ENTRY() { return &kProbe; }

}  // namespace sfumato::test
