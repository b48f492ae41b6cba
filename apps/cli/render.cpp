#include "sfumato/render.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>
#include <set>

#include "attempts.hpp"
#include "cli/output/frame_folder.hpp"
#include "cli/output/outputs.hpp"
#include "cli/output/video.hpp"
#include "commands.hpp"
#include "frames.hpp"
#include "interrupt.hpp"
#include "progress.hpp"
#include "run_statistics.hpp"
#include "sfumato/output.hpp"

namespace sfumato::cli {
namespace {

using Kind = Output::Kind;

/// Writes each video. The frames' files are kept unless every video is made.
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
bool keeps_statistics(const Output& output, const RunStatistics& statistics) {
  return output.kind == Kind::kStatistics && statistics.frames() == 0 && std::filesystem::exists(output.file());
}

std::vector<std::string> files_written(const Scene& scene, const std::vector<Output>& outputs,
                                       const RunStatistics& statistics) {
  const std::vector<std::optional<int>> frames = frames_of(scene);
  std::vector<std::string> files;
  for (const Output& output : outputs) {
    if (output.kind == Kind::kVideoFrame || output.kind == Kind::kCheckpoint || keeps_statistics(output, statistics))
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

/// The files that the inputs name. A task whose input cannot be searched in time is given that error.
InputFiles files_named_by(std::vector<RenderTask>& tasks, const RenderRequest& request) {
  InputFiles files;
  for (RenderTask& task : tasks) {
    try {
      files.add(task.input, request.overrides, load_control(request));
    } catch (const Error&) {
      task.fault = std::current_exception();
    }
  }
  return files;
}

void run_task(RenderTask task, OutputGuard& guard, const RenderRequest& request) {
  if (task.fault) std::rethrow_exception(task.fault);
  const Stopwatch stopwatch;
  RunStatistics statistics;
  const WarningHandler warn = request.leads() ? print_warning : ignore_warning;
  const Scene scene = load(task.input, request.overrides, warn, load_control(request));
  statistics.add_seconds("load", stopwatch.seconds());
  place_passes(task.outputs, scene, request.separate_passes);
  fit_outputs(task.outputs, scene);
  claim_outputs(task.outputs, scene, guard, warn);
  if (!request.leads()) {
    render_frames(scene, task.outputs, guard, request, stopwatch);
    return;
  }

  stop_if_interrupted();
  check_outputs(task.outputs, scene);
  const bool has_video = task.outputs.back().kind == Kind::kVideoFrame;
  std::optional<FrameFolder> frame_folder;
  if (has_video) frame_folder.emplace(task.outputs.back().file().parent_path());
  statistics.add(render_frames(scene, task.outputs, guard, request, stopwatch));
  const Stopwatch encoding;
  Attempts writes;
  if (has_video) writes.run([&] { write_videos(scene, task.outputs, task.outputs.back()); });
  statistics.add_seconds("write", encoding.seconds());
  for (const Output& output : task.outputs) {
    if (output.kind != Kind::kStatistics || keeps_statistics(output, statistics)) continue;
    writes.run([&] { write_file(output.file(), statistics.to_json()); });
  }
  writes.rethrow();
  if (request.quiet || (statistics.frames() == 0 && !has_video)) return;
  fmt::print(stderr, "Wrote {}: {}\n", fmt::join(files_written(scene, task.outputs, statistics), ", "),
             statistics.summary(stopwatch.seconds()));
}

}  // namespace

ExitStatus run_render(const RenderRequest& request) {
  catch_interrupts();
  std::vector<RenderTask> tasks = plan_tasks(request);
  OutputGuard guard{files_named_by(tasks, request)};
  ExitStatus status = kDone;
  std::vector<std::string> failed;
  std::set<std::string> reported;  // a bad option fails every input in the same words
  for (const RenderTask& task : tasks) {
    if (request.leads()) stop_if_interrupted();
    try {
      run_task(task, guard, request);
    } catch (const std::exception&) {
      if (request.communicator != nullptr) throw;
      const Failure failure = current_failure(task.input);
      if (reported.insert(failure.message).second) fmt::print(stderr, "{}\n", failure.message);
      status = std::max(status, failure.status);
      failed.push_back(task.input.string());
    }
  }
  if (tasks.size() > 1 && !failed.empty()) {
    fmt::print(stderr, "{} of {} inputs failed: {}\n", failed.size(), tasks.size(), fmt::join(failed, ", "));
  }
  return status;
}

}  // namespace sfumato::cli
