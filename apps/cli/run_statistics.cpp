#include "run_statistics.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "sfumato/json.hpp"

namespace sfumato::cli {
namespace {

std::string in_words(std::uint64_t count) {
  if (count >= 1'000'000'000) return fmt::format("{:.1f} billion", static_cast<double>(count) / 1e9);
  if (count >= 1'000'000) return fmt::format("{:.1f} million", static_cast<double>(count) / 1e6);
  return fmt::to_string(count);
}

}  // namespace

std::string RunStatistics::to_message() const {
  std::string message =
      fmt::format("{} {} {} {} {} {} {} {:d} {} {} {} {}", frames_, size_.width, size_.height, total_.camera_rays,
                  total_.rays, total_.supersampling_rays.value_or(0), total_.noise.value_or(-1), total_.denoised,
                  total_.isa, total_.threads, total_.rounds, total_.serial_seconds);
  for (const auto& [stage, seconds] : total_.seconds) message += fmt::format(" {} {}", stage, seconds);
  return message;
}

RunStatistics RunStatistics::from_message(const std::string& message) {
  RunStatistics statistics;
  Statistics& total = statistics.total_;
  std::istringstream words{message};
  words >> statistics.frames_ >> statistics.size_.width >> statistics.size_.height >> total.camera_rays >> total.rays >>
      total.supersampling_rays.emplace() >> total.noise.emplace() >> total.denoised >> total.isa >> total.threads >>
      total.rounds >> total.serial_seconds;
  if (total.supersampling_rays == 0) total.supersampling_rays.reset();
  if (total.noise < 0) total.noise.reset();
  for (std::pair<std::string, double> stage; words >> stage.first >> stage.second;) total.seconds.push_back(stage);
  return statistics;
}

void RunStatistics::add(const RunStatistics& other) {
  const Statistics& more = other.total_;
  frames_ += other.frames_;
  size_ = other.size_;
  total_.rounds += more.rounds;
  total_.bytes_shared += more.bytes_shared;
  total_.serial_seconds += more.serial_seconds;
  total_.camera_rays += more.camera_rays;
  total_.rays += more.rays;
  if (more.supersampling_rays) {
    total_.supersampling_rays = total_.supersampling_rays.value_or(0) + *more.supersampling_rays;
  }
  total_.noise = std::max(total_.noise, more.noise);
  total_.denoised = more.denoised;
  total_.isa = more.isa;
  total_.threads = more.threads;
  for (const auto& [stage, seconds] : more.seconds) add_seconds(stage, seconds);
}

void RunStatistics::add_seconds(const std::string& stage, double seconds) {
  const auto known = std::ranges::find(total_.seconds, stage, &std::pair<std::string, double>::first);
  if (known == total_.seconds.end()) {
    total_.seconds.emplace_back(stage, seconds);
  } else {
    known->second += seconds;
  }
}

std::string RunStatistics::to_json() const {
  json::Members stages;
  for (const auto& [stage, seconds] : total_.seconds) stages.emplace_back(stage, json::number(seconds));
  return json::document({
      {"size", fmt::format("[{}, {}]", size_.width, size_.height)},
      {"frames", fmt::to_string(frames_)},
      {"camera_rays", fmt::to_string(total_.camera_rays)},
      {"rays", fmt::to_string(total_.rays)},
      {"supersampling_rays", total_.supersampling_rays ? fmt::to_string(*total_.supersampling_rays) : "null"},
      {"noise", json::number(total_.noise)},
      {"denoised", fmt::to_string(total_.denoised)},
      {"isa", json::string(total_.isa)},
      {"threads", fmt::to_string(total_.threads)},
      {"rounds", fmt::to_string(total_.rounds)},
      {"bytes_shared", fmt::to_string(total_.bytes_shared)},
      {"serial_seconds", json::number(total_.serial_seconds)},
      {"seconds", json::object(stages)},
  });
}

std::string RunStatistics::summary(double seconds) const {
  if (frames_ == 0) return fmt::format("{:.2f} s", seconds);
  std::string words =
      fmt::format("{}{}x{}, {} rays, {:.2f} s", frames_ > 1 ? fmt::format("{} frames of ", frames_) : "", size_.width,
                  size_.height, in_words(total_.rays), seconds);
  if (total_.supersampling_rays) {
    const double share = static_cast<double>(total_.camera_rays) / static_cast<double>(*total_.supersampling_rays);
    words += fmt::format("; {:.1f}% of the camera rays of full supersampling", 100 * share);
  }
  return words;
}

}  // namespace sfumato::cli
