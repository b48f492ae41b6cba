#include "sfumato/render.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>
#include <set>

#include "commands.hpp"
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

void write_videos(const Scene& scene, const std::vector<Output>& outputs) {
  const auto pictures = std::ranges::find(outputs, Kind::kVideoFrame, &Output::kind);
  if (pictures == outputs.end()) return;
  const std::filesystem::path folder = pictures->file().parent_path();
  const std::vector<int> frames = frame_numbers(scene.settings);
  for (const Output& output : outputs) {
    if (output.kind == Kind::kVideo)
      write_video(output.file(), folder, frames.front(), frames.back(), scene.settings.fps);
  }
  remove_video_frames(folder, frames.front(), frames.back());
}

std::vector<std::string> files_written(const Scene& scene, const std::vector<Output>& outputs) {
  const std::vector<std::optional<int>> frames = frames_of(scene);
  std::vector<std::string> files;
  for (const Output& output : outputs) {
    if (output.kind == Kind::kVideoFrame || output.kind == Kind::kCheckpoint) continue;
    const std::string first = output.file(frames.front()).string();
    const std::string last = output.file(frames.back()).string();
    files.push_back(first == last ? first : fmt::format("{} to {}", first, last));
  }
  return files;
}

void ignore_warning(const Diagnostic& /*warning*/) {}

void run_job(Job job, const RenderRequest& request) {
  const Stopwatch stopwatch;
  Tally tally;
  const Scene scene = load(job.input, request.overrides, request.leads() ? print_warning : ignore_warning);
  tally.add_seconds("load", stopwatch.seconds());
  place_passes(job.outputs, scene, request.separate_passes);
  fit_outputs(job.outputs, scene);
  if (!request.leads()) {
    render_frames(scene, job.outputs, request, stopwatch);
    return;
  }

  stop_if_interrupted();
  check_outputs(job.outputs, scene);
  tally.add(render_frames(scene, job.outputs, request, stopwatch));
  const Stopwatch encoding;
  write_videos(scene, job.outputs);
  tally.add_seconds("write", encoding.seconds());
  for (const Output& output : job.outputs) {
    if (output.kind == Kind::kStatistics) write_file(output.file(), tally.to_json());
  }
  const bool has_video = job.outputs.back().kind == Kind::kVideoFrame;
  if (request.quiet || (tally.frames() == 0 && !has_video)) return;
  fmt::print(stderr, "Wrote {}: {}\n", fmt::join(files_written(scene, job.outputs), ", "),
             tally.summary(stopwatch.seconds()));
}

}  // namespace

ExitStatus run_render(const RenderRequest& request) {
  catch_interrupts();
  const std::vector<Job> jobs = plan_jobs(request);
  ExitStatus status = kDone;
  std::vector<std::string> failed;
  std::set<std::string> reported;  // a bad option fails every input in the same words
  for (const Job& job : jobs) {
    if (request.leads()) stop_if_interrupted();
    try {
      run_job(job, request);
    } catch (const std::exception&) {
      if (request.team != nullptr) throw;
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
