#include "distributed/shard.hpp"

#include "sampler/hash.hpp"

namespace sfumato {

Budget budget_of_shard(Budget whole, const Settings& settings) {
  if (!settings.shard) return whole;
  const auto [index, count] = *settings.shard;
  if (whole.samples) {
    const bool takes_fraction = settings.adaptive == Adaptive::kAuto;
    const double whole_samples = std::floor((*whole.samples + count - 1 - index) / count);
    whole.samples = max(takes_fraction ? *whole.samples / count : whole_samples, 1);
  }
  if (whole.noise) *whole.noise *= std::sqrt(count);  // the parts' errors are independent
  if (whole.seconds) *whole.seconds /= count;
  whole.least_samples /= count;
  return whole;
}

std::uint32_t seed_of(const Settings& settings) {
  const auto index = static_cast<std::uint32_t>(settings.shard ? settings.shard->front() : 0);
  return index == 0 ? settings.seed : hash(hash(settings.seed), index);
}

}  // namespace sfumato
