#include "routes.hpp"

#include <fmt/format.h>

#include <charconv>
#include <chrono>
#include <climits>
#include <thread>

#include "common/failure.hpp"
#include "describe.hpp"
#include "sfumato/output.hpp"
#include "sfumato/pattern.hpp"

namespace sfumato::viewer {
namespace {

constexpr std::chrono::milliseconds kBetweenLooksAtFiles{100};
constexpr double kProgressStep = 0.01;
constexpr int kMostSide = 32768;
constexpr int kPatternPoints = 64;
constexpr int kPatternSide = 176;
constexpr Display kAsItIs{.tonemap = Tonemap::kNone};

/// The same bytes as `sfumato render` writes, comment and all.
std::string png_of(const Image& image, const Display& display) {
  return encode_image("view.png", image, display, kFinishedNote);
}

/// Answers one request.
class Answer {
 public:
  Answer(const Exchange& exchange, Session& session, PreviewRenderer& renderer)
      : exchange_(exchange), session_(session), renderer_(renderer) {}

  void options() { send({{"options", describe_options()}}); }

  void scene() {
    json::Members message = describe_scene(load(), note_warning_);
    message.emplace_back("name", json::string(session_.input().filename().string()));
    message.emplace_back("command", json::string(session_.command(changes())));
    send(message);
  }

  void scene_file() { send({{"text", json::string(session_.scene_file(changes()))}}); }

  void picture() {
    const bool is_draft = exchange_.query.contains("draft");
    Scene scene = load();
    if (exchange_.query.contains("samples")) {
      const int samples = number("samples", 1, INT_MAX);
      scene = is_draft ? draft_of(scene, size(), samples) : preview_of(scene, size(), samples);
    }
    const std::optional<Frame> frame = take(scene);
    if (!frame) return;
    std::vector files{png_of(frame->color, frame->display)};
    if (!is_draft)
      files.insert(files.end(), {png_of(frame->edge_map(), kAsItIs), png_of(frame->sample_map(), kAsItIs)});
    send(describe_frame(*frame), files);
  }

  void depth() {
    const auto [width, height] = size();
    const std::size_t pixel = std::size_t{1} * number("y", 0, height - 1) * width + number("x", 0, width - 1);
    Scene scene = draft_of(load(), {width, height}, 1);
    scene.settings.bounces = 0;
    scene.settings.passes = {Pass::kDepth};
    if (const auto frame = take(scene)) send({{"depth", json::number((*frame)[Pass::kDepth].floats()[pixel])}});
  }

  void pattern() { send({}, {png_of(draw_pattern(load().settings.sampler, kPatternPoints, kPatternSide), kAsItIs)}); }

  void edition() {
    const int seen = number("after", -1, INT_MAX);
    for (; exchange_.is_wanted(); std::this_thread::sleep_for(kBetweenLooksAtFiles)) {
      const Edition latest = session_.refresh();
      if (latest.number == seen) continue;
      return send({{"number", fmt::to_string(latest.number)}, {"fault", json::string(latest.fault)}});
    }
  }

  void give(void (Answer::*route)()) {
    try {
      (this->*route)();
    } catch (...) {
      send({{"error", json::string(cli::current_failure(session_.input()).message)}});
    }
  }

 private:
  [[nodiscard]] int number(const std::string& name, int least, int most) const {
    const auto found = exchange_.query.find(name);
    const std::string word = found == exchange_.query.end() ? "" : found->second;
    int value = 0;
    const auto [end, fault] = std::from_chars(word.data(), word.data() + word.size(), value);
    if (fault == std::errc{} && *end == '\0' && value >= least && value <= most) return value;
    throw UsageError{{.problem = fmt::format("'{}' must be a whole number from {} to {}", name, least, most)}};
  }

  [[nodiscard]] Size size() const { return {number("width", 1, kMostSide), number("height", 1, kMostSide)}; }
  [[nodiscard]] Overrides changes() const { return parse_changes(exchange_.body); }

  Scene load() {
    Scene scene = session_.scene(changes(), note_warning_);
    scene.settings.passes.clear();
    return scene;
  }

  std::optional<Frame> take(const Scene& scene) {
    double reported = 0;
    const auto on_progress = [&](double done) {
      if (done >= reported + kProgressStep && !exchange_.query.contains("draft")) {
        reported = done;
        exchange_.send(json::object({{"progress", json::number(done)}}) + '\n');
      }
      return exchange_.is_wanted();
    };
    return renderer_.take(scene, {on_progress, note_warning_});
  }

  void send(json::Members message, const std::vector<std::string>& files = {}) const {
    std::vector<std::string> lengths;
    std::string bytes;
    for (const std::string& file : files) {
      lengths.push_back(fmt::to_string(file.size()));
      bytes += file;
    }
    message.emplace_back("files", json::array(lengths));
    message.emplace_back("warnings", json::array(warnings_));
    exchange_.send(json::object(message) + '\n' + bytes);
  }

  const Exchange& exchange_;
  Session& session_;
  PreviewRenderer& renderer_;
  std::vector<std::string> warnings_;
  WarningHandler note_warning_ = [this](const Diagnostic& warning) {
    warnings_.push_back(json::string(to_string(warning, "warning")));
  };
};

}  // namespace

Routes routes_for(Session& session, PreviewRenderer& renderer) {
  const auto by = [&](void (Answer::*route)()) {
    return [&, route](const Exchange& exchange) { Answer{exchange, session, renderer}.give(route); };
  };
  return {{"/options", by(&Answer::options)}, {"/scene", by(&Answer::scene)}, {"/scene-file", by(&Answer::scene_file)},
          {"/picture", by(&Answer::picture)}, {"/depth", by(&Answer::depth)}, {"/pattern", by(&Answer::pattern)},
          {"/edition", by(&Answer::edition)}};
}

}  // namespace sfumato::viewer
