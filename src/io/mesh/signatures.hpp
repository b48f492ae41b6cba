#pragma once

#include <filesystem>
#include <string_view>

namespace sfumato {

/// Throws if the first bytes show that the file is not what its extension says, but an archive, a web page or another
/// kind of model.
void refuse_other_formats(std::string_view bytes, const std::filesystem::path& file);

}  // namespace sfumato
