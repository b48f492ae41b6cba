#include "io/gltf/textures.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for_each.h>

#include <cmath>
#include <map>
#include <string>
#include <tuple>

#include "io/gltf/document.hpp"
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

/// KHR_texture_transform as a matrix: scale, then a turn that is anticlockwise with v pointing down, then the offset.
std::array<Float3, 2> uv_transform_of(const Json& transform) {
  const Float2 scale = transform["scale"].numbers(Float2{1, 1});
  const Float2 offset = transform["offset"].numbers(Float2{0, 0});
  const auto sine = static_cast<float>(std::sin(transform["rotation"].number(0)));
  const auto cosine = static_cast<float>(std::cos(transform["rotation"].number(0)));
  return {Float3{cosine * scale[0], sine * scale[1], offset[0]},
          Float3{-sine * scale[0], cosine * scale[1], offset[1]}};
}

/// What an image's bytes come from: a file, or else an entry of `bufferViews` or of `images`, which has a data URI.
using Origin = std::tuple<std::filesystem::path, bool, std::size_t>;

void warn_left_out(Document& document, const Json& image, const Error& error) {
  const Diagnostic& fault = error.diagnostic();
  const std::string name = fault.where.file == document.file() ? "" : fmt::format("('{}') ", fault.where.file.string());
  document.warn(image.diagnose(name + "is left out: " + fault.problem, fault.remedy));
}

std::optional<Origin> origin_of(Document& document, const Json& image) {
  if (!image["uri"]) return Origin{{}, true, image["bufferView"].in("bufferViews").position()};
  if (!names_file(image["uri"])) return Origin{{}, false, image.position()};
  try {
    return Origin{document.files().find(image["uri"].text(), document.file()), false, 0};
  } catch (const Error& error) {
    warn_left_out(document, image, error);
    return std::nullopt;
  }
}

std::shared_ptr<const Bitmap> decode_image(Document& document, const Json& image, const std::filesystem::path& file,
                                           MemoryGuard& memory) {
  const Json uri = image["uri"];
  const std::string data = uri && file.empty() ? data_of(uri) : "";
  const std::string_view embedded = uri ? data : document.view_bytes(image["bufferView"].in("bufferViews"));
  return decode_texture([&] { return file.empty() ? decode_bitmap(embedded, document.file()) : read_bitmap(file); },
                        [&](const Error& error) { warn_left_out(document, image, error); }, memory, document.file());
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
  std::map<Origin, std::vector<std::size_t>> images_by_origin;
  for (std::size_t i = 0; i < bitmaps_.size(); ++i) {
    if (const auto origin = origin_of(document_, wanted_.entries()[i])) images_by_origin[*origin].push_back(i);
  }
  MemoryGuard memory;
  tbb::parallel_for_each(images_by_origin, [&](const auto& entry) {
    const auto& [origin, images] = entry;
    const auto bitmap = decode_image(document_, wanted_.entries()[images.front()], std::get<0>(origin), memory);
    for (const std::size_t i : images) bitmaps_[i] = bitmap;
  });
}

}  // namespace sfumato::gltf
