// The whole public API.
#pragma once

#include "sfumato/compare.hpp"
#include "sfumato/error.hpp"
#include "sfumato/image.hpp"
#include "sfumato/info.hpp"
#include "sfumato/keys.hpp"
#include "sfumato/load.hpp"
#include "sfumato/modelling.hpp"
#include "sfumato/passes.hpp"
#include "sfumato/pattern.hpp"
#include "sfumato/read_model.hpp"
#include "sfumato/render.hpp"
#include "sfumato/scene.hpp"
#include "sfumato/scene_source.hpp"
#include "sfumato/threads.hpp"
#include "sfumato/viewpoint.hpp"
