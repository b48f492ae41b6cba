#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string_view>

#include "io/file.hpp"
#include "io/gltf/document.hpp"
#include "io/gltf/steps.hpp"
#include "io/model/formats.hpp"
#include "io/parse.hpp"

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

void find_gltf_sidecars(const ModelFiles& files, Sidecars& sidecars) {
  const std::filesystem::path& file = files.model();
  FileNames& names = sidecars[file];
  constexpr std::size_t kJsonStart = 20;  // in a GLB, whose JSON has its length 8 bytes earlier
  const std::string start = read_file(file, kJsonStart);
  const bool is_glb = start.size() == kJsonStart && start.starts_with("glTF");
  const std::string bytes =
      is_glb ? read_file(file, kJsonStart + load<std::uint32_t>(&start[kJsonStart - 8])).substr(kJsonStart)
             : read_file(file);
  const gltf::JsonFile json{gltf::split_chunks(bytes, file).json, file};
  for (const char* list : {"buffers", "images"}) {
    for (const gltf::Json& item : json.root()[list].items()) {
      despite_faults([&] {
        if (gltf::names_file(item["uri"])) names.emplace(item["uri"].text());
      });
    }
  }
}

}  // namespace sfumato
