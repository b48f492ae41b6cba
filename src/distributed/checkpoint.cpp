#include "distributed/checkpoint.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "distributed/bytes.hpp"
#include "io/file.hpp"
#include "sfumato/long_render.hpp"
#include "sfumato/output.hpp"

namespace sfumato {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kMagic = "Sfumato checkpt\n";
/// A field at the end of a record needs no new version. Any other change does, and a reader for the old one.
constexpr std::uint64_t kVersion = 1;
constexpr const char* kStartAfresh = "to start afresh, delete it or name another file";

/// The header that follows the magic string. It means the same in every version.
struct Head {
  std::uint64_t version = kVersion;
  std::uint64_t length = 0;    ///< The bytes in the rest of the file.
  std::uint64_t checksum = 0;  ///< The digest of the rest of the file.
};
struct Summary {
  double seconds = 0;
  Presentation presentation{};
};

constexpr std::size_t kBodyStart = kMagic.size() + sizeof(Head);

Diagnostic damage(const fs::path& file, const std::string& reason) {
  return {{file}, "this checkpoint is damaged: " + reason, fmt::format("restore it from a copy; or, {}", kStartAfresh)};
}

std::string_view checked_body(std::string_view bytes, const fs::path& file) {
  if (!bytes.starts_with(kMagic) && !kMagic.starts_with(bytes)) {
    throw Error{{{file}, "this file is not a checkpoint", "name another file"}};
  }
  if (bytes.size() < kBodyStart) throw Error{damage(file, fmt::format("it has only {} bytes", bytes.size()))};
  Head head;
  std::memcpy(static_cast<void*>(&head), &bytes[kMagic.size()], sizeof head);
  if (head.version != kVersion) {
    throw Error{{{file},
                 fmt::format("this checkpoint has format version {}, and only {} is known", head.version, kVersion),
                 "use the release of Sfumato that wrote it, or a later one"}};
  }
  const std::string_view body = bytes.substr(kBodyStart);
  if (body.size() != head.length) {
    throw Error{
        damage(file, fmt::format("it has {} bytes, and should have {}", bytes.size(), kBodyStart + head.length))};
  }
  if (digest_of(body) != head.checksum) throw Error{damage(file, "its checksum is wrong")};
  return body;
}

/// Whether a render could have come to this. A checksum only shows that the bytes are those that were written.
bool is_possible(const Progress& progress) {
  const auto is_size = [](double value) { return value >= 0 && value <= std::numeric_limits<float>::max(); };
  const auto adds_up = [](const PixelAccumulator& sums) { return max(sums.second_count, sums.runs) <= sums.count; };
  const auto& [purpose, training] = progress.round.parameters;
  return purpose <= Purpose::kEdges &&
         max(training.paths, progress.scheduler.plan.training_paths) <= GuidingTrainer::kMaxPaths &&
         is_size(progress.seconds) && is_size(training.samples_per_pixel) &&
         is_size(progress.scheduler.plan.samples_at_training) && is_size(progress.scheduler.plan.expected_samples) &&
         std::ranges::all_of(progress.scheduler.error_map, is_size) &&
         std::ranges::all_of(progress.accumulator.film().pixels, adds_up);
}

/// The file that a render saves to while `file` holds samples of another revision.
fs::path successor_of(fs::path file) { return file += ".new"; }

/// Takes all that follows the fingerprint.
void take_progress(ByteReader& reader, Progress& progress) {
  progress.accumulator.count(reader.take<RayCount>());
  const auto summary = reader.take<Summary>();
  progress.seconds = summary.seconds;
  if (std::isfinite(summary.presentation.exposure)) progress.presentation = summary.presentation;
  progress.scheduler.plan = reader.take<Plan>();
  progress.round = {reader.take<RoundParameters>(), reader.take_array<std::uint32_t>()};
  progress.scheduler.error_map = reader.take_array<float>();

  const std::size_t pixels = progress.accumulator.pixels();
  for (const std::size_t size : {progress.round.counts.size(), progress.scheduler.error_map.size()}) {
    reader.expect(size == 0 || size == pixels);
  }
  const auto take_records = [&]<class Record>(std::vector<Record>& records) {
    records = reader.take_array<Record>();
    reader.expect(records.size() == pixels);
  };
  // Another studio may have had a shadow catcher where this one has none, or the other way round.
  Film& film = progress.accumulator.film();
  film.catches.clear();
  for_each_array(film, take_records);
  if (!reader.is_at_end()) take_records(film.catches);
}

}  // namespace

fs::path sharp_checkpoint(fs::path file) { return file.empty() ? file : file += ".sharp"; }

void remove_checkpoint(const fs::path& file) {
  for (fs::path latest : {sharp_checkpoint(file), file}) {
    while (fs::exists(successor_of(latest))) latest = successor_of(latest);
    fs::remove(latest);
  }
}

void write_checkpoint(const fs::path& file, const Fingerprint& job, const Progress& progress) {
  std::string bytes{kMagic};
  bytes.resize(kBodyStart);
  put(bytes, job);
  put(bytes, progress.accumulator.rays());
  put(bytes, Summary{progress.seconds, progress.presentation});
  put(bytes, progress.scheduler.plan);
  put(bytes, progress.round.parameters);
  put_array<std::uint32_t>(bytes, progress.round.counts);
  put_array<float>(bytes, progress.scheduler.error_map);
  for_each_array(progress.accumulator.film(), [&](const auto& records) { put_array(bytes, std::span{records}); });

  const std::string_view body = std::string_view{bytes}.substr(kBodyStart);
  bytes.replace(kMagic.size(), sizeof(Head), bytes_of(Head{.length = body.size(), .checksum = digest_of(body)}));
  write_file(file, bytes);
}

fs::path resume(const fs::path& file, const Fingerprint& job, Progress& progress, const WarningHandler& warn) {
  check_output_path(file);
  if (!fs::exists(file)) return file;
  const std::string bytes = read_file(file);
  ByteReader reader{checked_body(bytes, file),
                    {{file}, "this checkpoint's records are not of this release", "use the release that wrote it"}};
  const auto saved_job = reader.take<Fingerprint>();
  if (const std::optional<std::string> difference = job_difference(saved_job, job)) {
    throw Error{{{file},
                 "this checkpoint belongs to another job: " + *difference,
                 fmt::format("change nothing but the budget and the threads; or, {}", kStartAfresh)}};
  }

  const std::optional<std::string> other_light = light_difference(saved_job, job);
  const Presentation presentation = progress.presentation;
  const std::vector<float> mask = progress.scheduler.error_map;
  const std::size_t catches = progress.accumulator.film().catches.size();
  take_progress(reader, progress);
  if (!is_possible(progress)) throw Error{damage(file, "its numbers are out of range")};
  if (saved_job.budget != job.budget) {
    progress.scheduler.plan = {};
    progress.round = {};
  }
  if (other_light && progress.round.counts.empty() && !progress.scheduler.next(progress.seconds)) {
    warn({{file},
          fmt::format("the picture is this checkpoint's own, and {}", *other_light),
          "to render it as this release would, name another checkpoint"});
    progress.has_other_light = true;
    return {};
  }

  progress.presentation = presentation;
  if (!other_light) {
    reader.expect(progress.accumulator.film().catches.size() == catches);
    return file;
  }
  const fs::path beside = successor_of(file);
  warn({{file},
        fmt::format("this checkpoint cannot go on, since {}; it stays as it is, and the render is saved to '{}'",
                    *other_light, beside.string()),
        "for the picture that it holds, give a budget that it has already met, such as --samples 1"});
  progress.accumulator.film().catches.resize(catches);
  progress.accumulator.clear();
  progress.scheduler.plan = {};
  progress.scheduler.error_map = mask;
  progress.round = {};
  progress.seconds = 0;
  return resume(beside, job, progress, warn);
}

}  // namespace sfumato
