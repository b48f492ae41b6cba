#include "sfumato/render.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>
#include <set>

#include "commands.hpp"
#include "interrupt.hpp"
#include "outputs.hpp"
#include "progress.hpp"
#include "sfumato/output.hpp"
#include "tally.hpp"
#include "video.hpp"

namespace sfumato::cli {
namespace {

using Kind = Output::Kind;

void save_frame(const Frame& frame, std::optional<int> number, const std::vector<Output>& outputs) {
  for (const Output& output : outputs) {
    if (output.kind == Kind::kPicture) write_image(output.file(number), frame.color, frame.display);
    if (output.kind == Kind::kLayers) frame.save(output.file(number));
    if (output.kind == Kind::kPass) frame.save_pass(output.pass, output.file(number));
    if (output.kind == Kind::kMetadata) write_file(output.file(number), frame.metadata());
    if (output.kind == Kind::kEdgeMap) frame.save_edge_map(output.file(number));
    if (output.kind == Kind::kSampleMap) frame.save_sample_map(output.file(number));
  }
}

/// Renders and saves each frame in turn, and then any videos.
void render_frames(const Scene& scene, const std::vector<Output>& outputs, bool quiet, Tally& tally) {
  const std::vector<std::optional<int>> frames = frames_of(scene);
  std::size_t finished = 0;
  ProgressBar bar{quiet};
  const auto on_progress = [&](double done) {
    const std::string note = frames.size() > 1 ? fmt::format("  frame {} of {}", finished + 1, frames.size()) : "";
    bar.show((static_cast<double>(finished) + done) / static_cast<double>(frames.size()), note);
    return !is_interrupted();
  };
  const auto on_warning = [&](const Diagnostic& warning) {
    bar.erase();
    print_warning(warning);
  };

  std::optional<Video> video;
  if (std::ranges::count(outputs, Kind::kVideo, &Output::kind) > 0) video.emplace();
  Renderer renderer{scene, {on_progress, on_warning}};
  for (; finished < frames.size(); ++finished) {
    stop_if_interrupted();
    const Frame frame = renderer.render(frames[finished].value_or(0));
    stop_if_interrupted();
    tally.add(frame);

    const Stopwatch writing;
    save_frame(frame, frames[finished], outputs);
    if (video) video->add(frame);
    tally.add_seconds("write", writing.seconds());
  }

  bar.erase();
  const Stopwatch encoding;
  for (const Output& output : outputs) {
    if (output.kind == Kind::kVideo) video->save(output.file(), scene.settings.fps);
  }
  tally.add_seconds("write", encoding.seconds());
}

std::vector<std::string> files_written(const Scene& scene, const std::vector<Output>& outputs) {
  const std::vector<std::optional<int>> frames = frames_of(scene);
  std::vector<std::string> files;
  for (const Output& output : outputs) {
    const std::string first = output.file(frames.front()).string();
    const std::string last = output.file(frames.back()).string();
    files.push_back(first == last ? first : fmt::format("{} to {}", first, last));
  }
  return files;
}

void run_job(Job job, const RenderRequest& request) {
  const Stopwatch stopwatch;
  Tally tally;
  const Scene scene = load(job.input, request.overrides);
  tally.add_seconds("load", stopwatch.seconds());
  stop_if_interrupted();
  place_passes(job.outputs, scene, request.separate_passes);
  fit_outputs(job.outputs, scene);

  render_frames(scene, job.outputs, request.quiet, tally);
  for (const Output& output : job.outputs) {
    if (output.kind == Kind::kStatistics) write_file(output.file(), tally.to_json());
  }
  if (request.quiet) return;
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
    stop_if_interrupted();
    try {
      run_job(job, request);
    } catch (const std::exception&) {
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
