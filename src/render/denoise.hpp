#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "sfumato/image.hpp"
#include "trace/film.hpp"

namespace sfumato {

/// Open Image Denoise, on the processor. It is set up on first use, and kept for the frames that follow.
class Denoiser {
 public:
  /// Whether this build has it. If not, denoise() must not be called.
  static bool is_available();

  explicit Denoiser(int threads);
  ~Denoiser();

  /// What to keep back from a time budget. The first call times a small trial.
  double expected_seconds(const Size& size);

  /// `image` was developed from `film`, which has guides. False if `carry_on` was, and so some noise is left.
  bool denoise(Image& image, Film film, const std::function<bool()>& carry_on = {});

 private:
  struct Device;
  struct Pace {
    double to_start, for_pixel;  ///< Seconds.
  };

  Device& device();

  [[maybe_unused]] std::optional<Pace> pace_;
  [[maybe_unused]] int threads_;
  std::unique_ptr<Device> device_;
};

}  // namespace sfumato
