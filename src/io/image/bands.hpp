#pragma once

#include <functional>
#include <string>

namespace sfumato {

/// Cuts a picture's rows into bands, encodes those side by side, and hands each to `append` in order. Only a few are
/// held at a time. `encode` takes a band's first row, and the one after its last.
void encode_in_bands(int height, int rows_in_band, const std::function<std::string(int, int)>& encode,
                     const std::function<void(const std::string&)>& append);

}  // namespace sfumato
