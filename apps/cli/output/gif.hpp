#pragma once

#include <string>

namespace sfumato::cli {

/// Has a player clear each frame of a GIF before it draws the next. ffmpeg leaves an opaque frame in place, where it
/// would show through the transparent parts of the frame after it.
void clear_between_frames(std::string& gif);

}  // namespace sfumato::cli
