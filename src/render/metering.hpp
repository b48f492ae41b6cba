#pragma once

#include "kernel/tracer.hpp"

namespace sfumato {

/// The stops that make a scene look well exposed, whatever the units of its lights, from a small render of it.
float meter_exposure(SceneView scene, const Isa& isa, IntegratorSettings integrator);

}  // namespace sfumato
