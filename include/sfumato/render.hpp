#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "sfumato/error.hpp"
#include "sfumato/image.hpp"
#include "sfumato/long_render.hpp"
#include "sfumato/passes.hpp"
#include "sfumato/scene.hpp"

namespace sfumato {

struct Statistics {
  std::uint64_t camera_rays = 0;  ///< Of all passes.
  std::uint64_t rays = 0;         ///< Of all kinds.
  /// With Adaptive::kEdges: the camera rays that full supersampling would have cast.
  std::optional<std::uint64_t> supersampling_rays{};
  std::optional<double> noise{};  ///< Estimated RMS error of displayed values, before denoising.
  bool denoised = false;
  std::string isa{};
  int threads = 0;
  std::vector<std::pair<std::string, double>> seconds{};  ///< By stage, in order.

  // These three are of this run alone, where the rays include those that a checkpoint held.
  int rounds = 0;
  std::uint64_t bytes_shared = 0;  ///< Between the leader of a Communicator and the others, both ways.
  double serial_seconds = 0;       ///< Of tracing, in which the leader planned rounds or shared out work.
};

struct ShardData;

/// A finished picture.
struct Frame {
  Image color{};
  Display display{};                     ///< The scene's tone map, and its exposure with any that was metered.
  std::vector<std::uint32_t> samples{};  ///< Camera rays in each pixel.
  std::vector<bool> edges{};             ///< The edge map of Adaptive::kEdges; otherwise empty.
  float edge_threshold = 0.05f;
  Statistics statistics{};
  bool complete = true;  ///< False if the monitor stopped the render.

  std::map<Pass, Layer> passes{};       ///< Those of Settings::passes, each of the size of `color`.
  std::vector<std::string> id_names{};  ///< By id, if there is that pass. The first is "sky".
  Calibration calibration{};

  std::string stamp{};                       ///< May be set to Renderer::stamp(), for note().
  std::shared_ptr<const ShardData> shard{};  ///< With Settings::shard: what an EXR saves for merge().

  /// The comment in each picture that is saved: the stamp if the frame is complete, or else "Sfumato: unfinished".
  [[nodiscard]] std::string note() const { return complete ? stamp : "Sfumato: unfinished"; }

  /// Throws Error if the pass was not asked for.
  [[nodiscard]] const Layer& operator[](Pass pass) const;

  /// An EXR also takes the passes as layers, and metadata() in its header.
  void save(const std::filesystem::path& file) const;
  /// One pass by itself. Any can be an EXR; `sharp`, `noisy` and `albedo` can be in any format.
  void save_pass(Pass pass, const std::filesystem::path& file) const;
  /// The size, the calibration and the ids' names, as JSON.
  [[nodiscard]] std::string metadata() const;
  /// White at edges. Other adaptive modes have no map of their own, and save the edges of the finished picture.
  void save_edge_map(const std::filesystem::path& file) const;
  /// Grey in proportion to the camera rays of each pixel.
  void save_sample_map(const std::filesystem::path& file) const;
  /// What those two save, with Tonemap::kNone.
  [[nodiscard]] Image edge_map() const;
  [[nodiscard]] Image sample_map() const;
};

/// Watches a render.
struct Monitor {
  /// Called often, from one thread at a time, with the share of the rays that is done. Returning false ends the
  /// render with the picture so far.
  std::function<bool(double done)> on_progress{};
  WarningHandler on_warning = print_warning;
  /// Called often while a picture is denoised, from one thread at a time. Returning false leaves its noise in.
  std::function<bool()> while_denoising{};
  /// Can stop the framing, posing and building that come before the first ray. The Renderer can be used again.
  CarryOn while_preparing{};
};

/// Renders the frames of one scene, with steady framing and exposure, and keeps what does not move between them.
class Renderer {
 public:
  /// Throws Error if the scene makes no sense. This, update() and render() also throw Error if Settings::time and
  /// limits::kGraceSeconds pass before the first ray. `seconds_spent` of that time went on loading.
  explicit Renderer(const Scene& scene, Monitor monitor = {}, double seconds_spent = 0);
  Renderer(Renderer&&) noexcept;
  Renderer& operator=(Renderer&&) noexcept;
  ~Renderer();

  /// Goes on with another scene, as a new Renderer would, but keeps the work that the two have in common. Models,
  /// meshes and bitmaps are known by their addresses: to change one, make a new one. If it throws Error, the earlier
  /// scene stays.
  void update(const Scene& scene);

  /// `frame` is one of frame_numbers().
  Frame render(int frame, const LongRender& how = {});

  /// A line of text that changes with anything that would change this frame: scene, assets, settings or budget.
  std::string stamp(int frame);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// The frames that `frames` or `turntable` ask for; for a single picture, just 0.
std::vector<int> frame_numbers(const Settings& settings);

/// Renders the scene's first or only frame.
Frame render(const Scene& scene, Monitor monitor = {});

}  // namespace sfumato
