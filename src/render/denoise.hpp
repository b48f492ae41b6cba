#pragma once

#include <memory>

#include "sfumato/image.hpp"
#include "trace/film.hpp"

namespace sfumato {

/// Open Image Denoise, on the processor. It is set up on first use, and kept for the frames that follow.
class Denoiser {
 public:
  /// Whether this build has it. If not, denoise() must not be called.
  static bool is_available();
  /// A guess, to be left over from a time budget.
  static double expected_seconds(const Size& size, int threads);

  explicit Denoiser(int threads);
  ~Denoiser();

  /// `image` was developed from `film`, which has guides.
  void denoise(Image& image, const Film& film);

 private:
  struct Device;
  [[maybe_unused]] int threads_;
  std::unique_ptr<Device> device_;
};

}  // namespace sfumato
