// From the user's Settings to the integrator's settings and the budget, with the defaults filled in.
#pragma once

#include "kernel/tracer.hpp"
#include "render/scheduler/budget.hpp"
#include "sfumato/settings.hpp"

namespace sfumato {

IntegratorSettings integrator_settings_of(const Settings& settings);

bool wants_denoising(const Settings& settings);

Budget budget_of(const Settings& settings, bool denoised);

/// A guess at the rays of all kinds in one frame, for deciding how much care the BVHs are worth.
double expected_rays(const Settings& settings, bool denoised);

}  // namespace sfumato
