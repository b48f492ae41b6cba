#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "io/gltf/document.hpp"
#include "io/gltf/json.hpp"
#include "sfumato/material.hpp"

namespace sfumato::gltf {

/// Makes textures, and decodes only the images that were asked for, each once.
class Textures {
 public:
  explicit Textures(Document& document) : document_(document) {}

  /// The texture that a `textureInfo` object describes, laid out but with no meaning given to its texels.
  /// Nothing if its image is not decoded yet, or could not be.
  std::optional<Texture> find(const Json& info);

  /// Decodes, in parallel, the images that find() has been asked for. One that cannot be read is a warning.
  void decode_wanted();

 private:
  Document& document_;
  UsedEntries wanted_;
  std::vector<std::shared_ptr<const Bitmap>> bitmaps_;
};

}  // namespace sfumato::gltf
