#include "io/gltf/read_gltf.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string_view>

#include "io/gltf/animation.hpp"
#include "io/gltf/document.hpp"
#include "io/gltf/footprint.hpp"
#include "io/gltf/hierarchy.hpp"
#include "io/gltf/nodes.hpp"
#include "io/gltf/parts.hpp"

namespace sfumato {
namespace gltf {
namespace {

constexpr auto kKnownExtensions = std::to_array<std::string_view>({
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_texture_transform",
    // These change nothing that is drawn.
    "FB_ngon_encoding",
    "KHR_xmp",
    "KHR_xmp_json_ld",
});

void check_extensions(Document& document) {
  const auto is_unknown = [](const Json& name) { return std::ranges::count(kKnownExtensions, name.text()) == 0; };
  const auto problem = [](const Json& name) { return fmt::format("is {}, which Sfumato does not have", name.text()); };
  for (const Json& name : document.root()["extensionsRequired"].items()) {
    if (!is_unknown(name)) continue;
    name.fail(problem(name), name.text() == "KHR_texture_basisu"
                                 ? "export the model with PNG, JPEG or WebP textures in place of KTX2"
                                 : "export the model without that extension");
  }
  for (const Json& name : document.root()["extensionsUsed"].items()) {
    if (is_unknown(name)) document.warn(name.diagnose(problem(name) + "; the file's fallback is used", ""));
  }
}

}  // namespace
}  // namespace gltf

Model read_gltf(std::string_view bytes, const ModelFiles& files, const WarningHandler& warn) {
  gltf::Document document{bytes, files};
  gltf::check_extensions(document);
  const gltf::Hierarchy hierarchy{document.root()};
  require_room(document, hierarchy);

  Model model{.file = files.model(), .nodes = read_nodes(document, hierarchy)};
  add_parts(document, hierarchy, model);
  add_skins(document, hierarchy, model);
  add_clips(document, hierarchy, model);
  document.report_warnings(warn);
  return model;
}

}  // namespace sfumato
