#pragma once

#include <filesystem>
#include <vector>

#include "sfumato/image.hpp"

namespace sfumato {

/// Flags both pixels of each neighbouring pair that differ by more than `threshold` in a displayed channel or in alpha.
std::vector<bool> find_edges(const Image& image, const Display& display, float threshold);

/// Flags the pixels of a picture that are nearer white than black. Throws Error if it is of another size.
std::vector<bool> read_mask(const std::filesystem::path& file, const Size& size);

}  // namespace sfumato
