#include "frames.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "attempts.hpp"
#include "frame_scheduler.hpp"
#include "inspect.hpp"
#include "interrupt.hpp"
#include "sfumato/output.hpp"

namespace sfumato::cli {
namespace {

namespace fs = std::filesystem;
using Kind = Output::Kind;

void save(const Frame& frame, const Output& output, const fs::path& file) {
  if (output.kind == Kind::kVideoFrame) fs::create_directories(file.parent_path());
  if (output.kind == Kind::kPicture || output.kind == Kind::kVideoFrame) {
    write_image(file, frame.color, frame.display, frame.note());
  }
  if (output.kind == Kind::kLayers) frame.save(file);
  if (output.kind == Kind::kPass) frame.save_pass(output.pass, file);
  if (output.kind == Kind::kMetadata) write_file(file, frame.metadata());
  if (output.kind == Kind::kEdgeMap) frame.save_edge_map(file);
  if (output.kind == Kind::kSampleMap) frame.save_sample_map(file);
}

/// Whether a file is complete. Sfumato never writes part of one, but a copy may have been cut short.
bool is_whole(const fs::path& picture) {
  try {
    read_bitmap(picture);
    return true;
  } catch (const Error&) {
    return false;
  }
}

bool is_current(const Output& output, int frame, const std::string& stamp) {
  if (!output.is_saved_from_frame()) return true;
  const fs::path file = output.file(frame);
  return output.kind == Kind::kMetadata ? fs::exists(file) : has_note(file, stamp) && is_whole(file);
}

/// Renders and saves the frames of one scene, in one process.
class SequenceRenderer {
 public:
  SequenceRenderer(const Scene& scene, const std::vector<Output>& outputs, const OutputGuard& guard,
                   const RenderRequest& request, const Stopwatch& stopwatch)
      : stopwatch_(stopwatch),
        outputs_(outputs),
        guard_(guard),
        request_(request),
        is_sequence_(frames_of(scene).front().has_value()),
        frames_(frame_numbers(scene.settings)),
        bar_(request.quiet || !request.leads()),
        renderer_(scene,
                  {[this](double done) { return on_progress(done); },
                   [this](const Diagnostic& warning) { on_warning(warning); },
                   {},
                   [&request] { return !request.leads() || !is_interrupted(); }},
                  stopwatch.seconds()) {}

  RunStatistics render_all() {
    const std::size_t all = frames_.size();
    if (is_sequence_ && request_.leads()) std::erase_if(frames_, [&](int frame) { return is_finished(frame); });
    if (frames_.size() < all) say(fmt::format("{} of {} frames are finished and current", all - frames_.size(), all));
    Communicator* const communicator = request_.communicator;
    if (communicator != nullptr) frames_ = agree_on_frames(*communicator, frames_, renderer_.stamp(0));

    // With a frame for each process, the work that one frame cannot share is spread too: compiling, denoising, writing.
    if (communicator != nullptr && is_sequence_ && std::ssize(frames_) >= communicator->size()) {
      return distribute_frames(*communicator, frames_, [&](int frame) { return render(frame, nullptr); });
    }
    RunStatistics total;
    for (const int frame : frames_) total.add(render(frame, communicator));
    return total;
  }

 private:
  bool is_finished(int frame) {
    stop_if_interrupted();
    const std::string stamp = renderer_.stamp(frame);
    return std::ranges::all_of(outputs_, [&](const Output& output) { return is_current(output, frame, stamp); });
  }

  [[nodiscard]] fs::path file_of(const Output& output, int number) const {
    return output.file(is_sequence_ ? std::optional{number} : std::nullopt);
  }

  void save_finished(const Frame& frame, int number) const {
    Attempts saves;
    for (const Output& output : outputs_) {
      if (!output.is_saved_from_frame()) continue;
      saves.run([&] {
        save(frame, output, file_of(output, number));
        std::error_code ignored;
        fs::remove(guard_.unfinished_name(file_of(output, number)), ignored);
      });
    }
    saves.rethrow();
  }

  /// If any of the frame's pictures is there and is not unfinished, they all stay, and the new ones go beside them.
  void save_unfinished(const Frame& frame, int number) {
    const bool goes_beside = std::ranges::any_of(outputs_, [&](const Output& output) {
      const fs::path file = file_of(output, number);
      return output.is_saved_from_frame() && output.kind != Kind::kMetadata && fs::exists(file) &&
             !is_unfinished_picture(file);
    });
    const bool has_gaps = std::ranges::count(frame.samples, 0U) > 0;
    Attempts saves;
    std::vector<std::string> written;
    for (const Output& output : outputs_) {
      // Metadata has no mark to say that it is unfinished, so it is left with the pictures that it describes.
      if (!output.is_saved_from_frame() || (goes_beside && output.kind == Kind::kMetadata)) continue;
      const fs::path file = goes_beside ? guard_.unfinished_name(file_of(output, number)) : file_of(output, number);
      if (has_gaps && fs::exists(file)) continue;
      saves.run([&] { save(frame, output, file); });
      written.push_back(file.string());
    }
    saves.rethrow();
    say(written.empty() ? "Some pixels have no sample yet, so the earlier files stay"
                        : fmt::format("Wrote the picture so far, marked as unfinished: {}", fmt::join(written, ", ")));
  }

  RunStatistics render(int number, Communicator* communicator) {
    const bool only_helps = communicator != nullptr && communicator->rank() != 0;
    const auto checkpoint = std::ranges::find(outputs_, Kind::kCheckpoint, &Output::kind);
    const LongRender how{checkpoint != outputs_.end() ? file_of(*checkpoint, number) : "", request_.checkpoint_every,
                         communicator, is_sequence_ ? 0 : stopwatch_.seconds()};
    if (!only_helps) stop_if_interrupted();
    if (!only_helps && fs::exists(how.checkpoint)) say(fmt::format("Found the checkpoint {}", how.checkpoint.string()));

    place_ = std::ranges::find(frames_, number) - frames_.begin();
    Frame frame = renderer_.render(number, how);
    if (only_helps) return frame.complete ? RunStatistics{} : throw Interrupted{};

    const Stopwatch writing;
    frame.stamp = is_sequence_ ? renderer_.stamp(number) : kFinishedNote;
    if (!frame.complete) {
      save_unfinished(frame, number);
      if (!how.checkpoint.empty()) say("The same command goes on from the checkpoint");
      throw Interrupted{};
    }
    save_finished(frame, number);
    if (std::optional<Diagnostic> warning = inspect(frame)) {
      warning->where.file = file_of(outputs_.front(), number);
      bar_.erase();
      print_warning(*warning);
    }
    // Kept for every frame, checkpoints would fill a disk; so only those that the user numbered are.
    if (is_sequence_ && checkpoint != outputs_.end() && !checkpoint->has_frame_mark())
      remove_checkpoint(how.checkpoint);

    RunStatistics statistics{frame};
    statistics.add_seconds("write", writing.seconds());
    return statistics;
  }

  bool on_progress(double done) {
    const std::string note = frames_.size() > 1 ? fmt::format("  frame {} of {}", place_ + 1, frames_.size()) : "";
    bar_.show((static_cast<double>(place_) + done) / static_cast<double>(frames_.size()), note);
    return !is_interrupted();
  }

  void on_warning(const Diagnostic& warning) {
    bar_.erase();
    if (request_.leads()) print_warning(warning);
  }

  void say(const std::string& words) {
    bar_.erase();
    if (!request_.quiet) fmt::print(stderr, "{}\n", words);
  }

  const Stopwatch& stopwatch_;
  const std::vector<Output>& outputs_;
  const OutputGuard& guard_;
  const RenderRequest& request_;
  bool is_sequence_;
  std::vector<int> frames_;   ///< The frames that are to be rendered.
  std::ptrdiff_t place_ = 0;  ///< The index among them of the current frame.
  ProgressBar bar_;
  Renderer renderer_;
};

}  // namespace

RunStatistics render_frames(const Scene& scene, const std::vector<Output>& outputs, const OutputGuard& guard,
                            const RenderRequest& request, const Stopwatch& stopwatch) {
  return SequenceRenderer{scene, outputs, guard, request, stopwatch}.render_all();
}

}  // namespace sfumato::cli
