#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "film/film.hpp"
#include "sfumato/render.hpp"

namespace sfumato {

enum class Denoised : std::uint8_t { kWhole, kStopped, kFailed };

/// Open Image Denoise, on the processor. It is set up on first use, and kept for the frames that follow.
class Denoiser {
 public:
  /// Whether this build has it. If not, denoise() must not be called.
  static bool is_available();

  /// The fewest bytes in which a picture of this size can be denoised, beside its film.
  static double least_memory(const Size& size);

  explicit Denoiser(int threads);
  ~Denoiser();

  /// The seconds that a time budget should keep back for denoising. The first call times a small trial.
  double expected_seconds(const Size& size);

  /// Denoises `image`, which was resolved from `film`; that must have denoising features. Where memory is short it
  /// works in tiles, to the same pixels. If it fails, `monitor` is warned. Unless the result is kWhole, `image` stays
  /// as it was.
  Denoised denoise(Image& image, Film film, const Monitor& monitor);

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
