#include "sfumato/merge.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "distributed/shard_file.hpp"
#include "film/background.hpp"
#include "film/denoise.hpp"
#include "util/resources.hpp"

namespace sfumato {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxListed = 20;

void check_same_job(const fs::path& file, const Fingerprint& job, const fs::path& first_file, Fingerprint first) {
  first.shard.front() = job.shard.front();
  std::optional<std::string> difference = job_difference(job, first);
  if (job.shard != first.shard) difference = fmt::format("it is one of {} parts, not {}", job.shard[1], first.shard[1]);
  if (difference) {
    throw Error{{{file},
                 fmt::format("this part is of another job than '{}': {}", first_file.string(), *difference),
                 "merge only the parts of one frame of one job"}};
  }
  if (const std::optional<std::string> other_light = light_difference(job, first)) {
    throw Error{{{file},
                 fmt::format("this part cannot be mixed with '{}': {}", first_file.string(), *other_light),
                 "merge the parts of one release, or render the older ones again"}};
  }
}

/// The files by their parts' numbers.
std::map<int, fs::path> in_order(const std::vector<fs::path>& files, const Fingerprint& first) {
  std::map<int, fs::path> ordered;
  for (const fs::path& file : files) {
    const Frame part = read_shard_label(file);
    const auto [index, count] = part.shard->job.shard;
    check_same_job(file, part.shard->job, files.front(), first);
    if (!part.complete) throw Error{{{file}, "this part is unfinished", "run its command again, or leave it out"}};
    if (const auto [earlier, is_new] = ordered.emplace(index, file); !is_new) {
      throw Error{
          {{file},
           fmt::format("part {}/{} is doubled: '{}' has the same samples", index, count, earlier->second.string()),
           "leave one out, or render it with a number of its own"}};
    }
  }
  return ordered;
}

void warn_of_missing(const std::map<int, fs::path>& parts, int count, const WarningHandler& warn) {
  std::vector<int> missing;
  for (int index = 0; index < count; ++index) {
    if (!parts.contains(index)) missing.push_back(index);
  }
  if (missing.empty()) return;
  const double fraction = static_cast<double>(parts.size()) / count;
  const auto listed = std::span{missing}.first(min(missing.size(), kMaxListed));
  warn({.problem =
            fmt::format("{} of {} parts {} missing ({}{}), so the picture has {:.0f}% of the samples, and about "
                        "{:.0f}% more noise",
                        missing.size(), count, missing.size() == 1 ? "is" : "are", fmt::join(listed, ", "),
                        listed.size() < missing.size() ? ", ..." : "", 100 * fraction, 100 / sqrt(fraction) - 100),
        .remedy = fmt::format("render --shard {}/{}{}, and merge again", missing.front(), count,
                              missing.size() > 1 ? " and the others" : "")});
}

/// The mean of parts, each weighed by all its camera rays. It sums in double precision, so what is opaque stays so.
class Mean {
 public:
  explicit Mean(const Frame& first) : sums_(first.samples.size()), features_(first.shard->features.size()) {
    frame_ = {.color = first.color, .display = first.display, .calibration = first.calibration};
    frame_.samples.resize(sums_.size());
  }

  [[nodiscard]] bool fits(const Frame& part) const {
    return part.color.size == frame_.color.size && part.shard->features.size() == features_.size();
  }

  void add(const Frame& part) {
    const auto weight = static_cast<double>(part.statistics.camera_rays);
    for (std::size_t pixel = 0; pixel < sums_.size(); ++pixel) {
      for (int i = 0; i < 4; ++i) sums_[pixel][i] += weight * part.color.pixels[pixel][i];
      frame_.samples[pixel] += part.samples[pixel];
    }
    frame_.statistics.camera_rays += part.statistics.camera_rays;
    frame_.statistics.rays += part.statistics.rays;
    variance_ += square(weight * part.statistics.noise.value_or(kInfinity));

    const auto fraction = static_cast<float>(weight / total());
    for (std::size_t pixel = 0; pixel < features_.size(); ++pixel) {
      const auto& [albedo, normal] = part.shard->features[pixel];
      features_[pixel] = {mix(features_[pixel].albedo, albedo, fraction),
                          mix(features_[pixel].normal, normal, fraction)};
    }
  }

  [[nodiscard]] Frame frame() const {
    Frame frame = frame_;
    for (std::size_t pixel = 0; pixel < sums_.size(); ++pixel) {
      for (int i = 0; i < 4; ++i) frame.color.pixels[pixel][i] = static_cast<float>(sums_[pixel][i] / total());
    }
    if (std::isfinite(variance_)) frame.statistics.noise = sqrt(variance_) / total();
    return frame;
  }

  /// A film for the denoiser, in which each pixel of `mean` is one sample.
  [[nodiscard]] Film film_of(const Image& mean) const {
    Film film{mean.size, {}, features_, {}};
    for (const Float4& pixel : mean.pixels) film.pixels.push_back({.sum = pixel, .count = 1});
    return film;
  }

 private:
  [[nodiscard]] double total() const { return static_cast<double>(frame_.statistics.camera_rays); }

  Frame frame_;
  std::vector<Double4> sums_;
  std::vector<DenoisingFeatures> features_;
  double variance_ = 0;
};

}  // namespace

Frame merge(const std::vector<fs::path>& parts, const MergeOptions& options) {
  if (parts.empty()) throw Error{{.problem = "there are no parts to merge", .remedy = "name at least one"}};
  const std::shared_ptr<const ShardData> first = read_shard_label(parts.front()).shard;
  const std::map<int, fs::path> ordered = in_order(parts, first->job);
  warn_of_missing(ordered, first->job.shard[1], options.on_warning);

  std::optional<Mean> mean;
  for (const auto& [index, file] : ordered) {
    const Frame part = read_shard(file);
    if (!mean) mean.emplace(part);
    if (!mean->fits(part)) throw Error{{{file}, "this part was cropped or resized", "use the file that --shard wrote"}};
    mean->add(part);
  }

  Frame frame = mean->frame();
  const bool wants_denoising = options.denoise && first->wants_denoising;
  if (wants_denoising && Denoiser::is_available()) {
    const Monitor monitor{.on_warning = options.on_warning};
    frame.statistics.denoised =
        Denoiser{usable_cores()}.denoise(frame.color, mean->film_of(frame.color), monitor) == Denoised::kWhole;
  } else if (wants_denoising) {
    options.on_warning({.problem = "this build has no denoiser, so the picture keeps its noise",
                        .remedy = "merge with the build that rendered the parts"});
  }
  lay_over_background(frame.color, first->background, frame.display);
  return frame;
}

}  // namespace sfumato
