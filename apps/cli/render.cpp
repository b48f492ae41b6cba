#include "sfumato/render.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>
#include <set>

#include "attempts.hpp"
#include "commands.hpp"
#include "frame_folder.hpp"
#include "frames.hpp"
#include "interrupt.hpp"
#include "outputs.hpp"
#include "progress.hpp"
#include "sfumato/output.hpp"
#include "tally.hpp"
#include "video.hpp"

namespace sfumato::cli {
namespace {

using Kind = Output::Kind;

/// The frames stay unless every video is made.
void write_videos(const Scene& scene, const std::vector<Output>& outputs, const Output& pictures) {
  Attempts encodings;
  for (const Output& output : outputs) {
    if (output.kind != Kind::kVideo) continue;
    encodings.run([&] { write_video(output.file(), pictures.file(), scene.settings); });
  }
  encodings.rethrow();
  for (const int frame : frame_numbers(scene.settings)) std::filesystem::remove(pictures.file(frame));
}

/// A run that renders no frame leaves the statistics of the run that did.
bool keeps_statistics(const Output& output, const Tally& tally) {
  return output.kind == Kind::kStatistics && tally.frames() == 0 && std::filesystem::exists(output.file());
}

std::vector<std::string> files_written(const Scene& scene, const std::vector<Output>& outputs, const Tally& tally) {
  const std::vector<std::optional<int>> frames = frames_of(scene);
  std::vector<std::string> files;
  for (const Output& output : outputs) {
    if (output.kind == Kind::kVideoFrame || output.kind == Kind::kCheckpoint || keeps_statistics(output, tally))
      continue;
    const std::string first = output.file(frames.front()).string();
    const std::string last = output.file(frames.back()).string();
    files.push_back(first == last ? first : fmt::format("{} to {}", first, last));
  }
  return files;
}

void ignore_warning(const Diagnostic& /*warning*/) {}

LoadControl load_control(const RenderRequest& request) {
  return {.carry_on = [&] { return !request.leads() || !is_interrupted(); }, .obeys_time = true};
}

/// A job whose input cannot be searched in time is given that fault.
InputFiles files_named_by(std::vector<Job>& jobs, const RenderRequest& request) {
  InputFiles files;
  for (Job& job : jobs) {
    try {
      files.add(job.input, request.overrides, load_control(request));
    } catch (const Error&) {
      job.fault = std::current_exception();
    }
  }
  return files;
}

void run_job(Job job, OutputGuard& guard, const RenderRequest& request) {
  if (job.fault) std::rethrow_exception(job.fault);
  const Stopwatch stopwatch;
  Tally tally;
  const WarningHandler warn = request.leads() ? print_warning : ignore_warning;
  const Scene scene = load(job.input, request.overrides, warn, load_control(request));
  tally.add_seconds("load", stopwatch.seconds());
  place_passes(job.outputs, scene, request.separate_passes);
  fit_outputs(job.outputs, scene);
  claim_outputs(job.outputs, scene, guard, warn);
  if (!request.leads()) {
    render_frames(scene, job.outputs, guard, request, stopwatch);
    return;
  }

  stop_if_interrupted();
  check_outputs(job.outputs, scene);
  const bool has_video = job.outputs.back().kind == Kind::kVideoFrame;
  std::optional<FrameFolder> frame_folder;
  if (has_video) frame_folder.emplace(job.outputs.back().file().parent_path());
  tally.add(render_frames(scene, job.outputs, guard, request, stopwatch));
  const Stopwatch encoding;
  Attempts writes;
  if (has_video) writes.run([&] { write_videos(scene, job.outputs, job.outputs.back()); });
  tally.add_seconds("write", encoding.seconds());
  for (const Output& output : job.outputs) {
    if (output.kind != Kind::kStatistics || keeps_statistics(output, tally)) continue;
    writes.run([&] { write_file(output.file(), tally.to_json()); });
  }
  writes.rethrow();
  if (request.quiet || (tally.frames() == 0 && !has_video)) return;
  fmt::print(stderr, "Wrote {}: {}\n", fmt::join(files_written(scene, job.outputs, tally), ", "),
             tally.summary(stopwatch.seconds()));
}

}  // namespace

ExitStatus run_render(const RenderRequest& request) {
  catch_interrupts();
  std::vector<Job> jobs = plan_jobs(request);
  OutputGuard guard{files_named_by(jobs, request)};
  ExitStatus status = kDone;
  std::vector<std::string> failed;
  std::set<std::string> reported;  // a bad option fails every input in the same words
  for (const Job& job : jobs) {
    if (request.leads()) stop_if_interrupted();
    try {
      run_job(job, guard, request);
    } catch (const std::exception&) {
      if (request.communicator != nullptr) throw;
      const Failure failure = current_failure(job.input);
      if (reported.insert(failure.message).second) fmt::print(stderr, "{}\n", failure.message);
      status = std::max(status, failure.status);
      failed.push_back(job.input.string());
    }
  }
  if (jobs.size() > 1 && !failed.empty()) {
    fmt::print(stderr, "{} of {} inputs failed: {}\n", failed.size(), jobs.size(), fmt::join(failed, ", "));
  }
  return status;
}

}  // namespace sfumato::cli
