#include "io/gltf/textures.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <cmath>
#include <string>

#include "io/gltf/uri.hpp"
#include "io/image/decode.hpp"

namespace sfumato::gltf {
namespace {

// OpenGL's numbers, which glTF's samplers use.
constexpr std::size_t kNearest = 9728;
constexpr std::size_t kClampToEdge = 33071;
constexpr std::size_t kMirroredRepeat = 33648;

Wrap wrap_of(const Json& mode) {
  if (mode.whole(0) == kClampToEdge) return Wrap::kClamp;
  return mode.whole(0) == kMirroredRepeat ? Wrap::kMirror : Wrap::kRepeat;
}

/// Scale, then a turn that is anticlockwise with v pointing down, then the offset.
std::array<Float3, 2> uv_transform_of(const Json& transform) {
  const Float2 scale = transform["scale"].numbers(Float2{1, 1});
  const Float2 offset = transform["offset"].numbers(Float2{0, 0});
  const auto sine = static_cast<float>(std::sin(transform["rotation"].number(0)));
  const auto cosine = static_cast<float>(std::cos(transform["rotation"].number(0)));
  return {Float3{cosine * scale[0], sine * scale[1], offset[0]},
          Float3{-sine * scale[0], cosine * scale[1], offset[1]}};
}

std::shared_ptr<const Bitmap> decode_image(Document& document, const Json& image) {
  const Json uri = image["uri"];
  const auto file = uri ? file_of(uri, document.file().parent_path()) : std::nullopt;
  const std::string data = uri && !file ? data_of(uri) : "";
  const std::string_view embedded = uri ? data : document.view_bytes(image["bufferView"].in("bufferViews"));
  try {
    return std::make_shared<const Bitmap>(file ? read_bitmap(*file) : decode_bitmap(embedded, document.file()));
  } catch (const Error& error) {
    const std::string name = file ? fmt::format("('{}') ", file->string()) : "";
    document.warn(image.diagnose(name + "is left out: " + error.diagnostic().problem, error.diagnostic().remedy));
    return nullptr;
  }
}

}  // namespace

std::optional<Texture> Textures::find(const Json& info) {
  if (!info) return std::nullopt;
  const Json texture = info["index"].in("textures");
  const Json webp = texture.extension("EXT_texture_webp")["source"];
  const Json source = webp ? webp : texture["source"];
  if (!source) {
    document_.warn(texture.diagnose("has no image that Sfumato can read, and is left out", "use PNG, JPEG or WebP"));
    return std::nullopt;
  }
  const Json transform = info.extension("KHR_texture_transform");
  const std::size_t uv_set = transform["texCoord"].whole(info["texCoord"].whole(0));
  if (uv_set > 1) {
    document_.warn(info.diagnose(fmt::format("uses TEXCOORD_{}, and is left out", uv_set), "use UV set 0 or 1"));
    return std::nullopt;
  }
  const std::size_t image = wanted_.number_of(source.in("images"));
  if (image >= bitmaps_.size() || !bitmaps_[image]) return std::nullopt;

  const Json sampler = texture["sampler"].maybe_in("samplers");
  return Texture{.bitmap = bitmaps_[image],
                 .uv_set = static_cast<int>(uv_set),
                 .uv_transform = uv_transform_of(transform),
                 .wrap = {wrap_of(sampler["wrapS"]), wrap_of(sampler["wrapT"])},
                 .nearest = sampler["magFilter"].whole(0) == kNearest};
}

void Textures::decode_wanted() {
  bitmaps_.resize(wanted_.entries().size());
  const auto decode = [&](std::size_t i) { bitmaps_[i] = decode_image(document_, wanted_.entries()[i]); };
  tbb::parallel_for(std::size_t{0}, bitmaps_.size(), decode, tbb::simple_partitioner{});
}

}  // namespace sfumato::gltf
