// Settings, with the choices that they leave open made.
#pragma once

#include <optional>

#include "kernel/tracer.hpp"
#include "sfumato/settings.hpp"

namespace sfumato {

IntegratorSettings integrator_settings_of(const Settings& settings);

bool wants_denoising(const Settings& settings);

/// The first of these that is reached ends a render. There is always at least one.
struct Budget {
  std::optional<double> samples;  ///< Camera rays a pixel.
  std::optional<double> noise;
  std::optional<double> seconds;
  double least_samples = 2;  ///< Before the noise is judged.
};

Budget budget_of(const Settings& settings, bool denoised);

/// A guess at the rays of all kinds in one frame, for deciding how much care the BVHs are worth.
double expected_rays(const Settings& settings, bool denoised);

}  // namespace sfumato
