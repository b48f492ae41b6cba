#include "sfumato/read_model.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/file.hpp"
#include "io/gltf/read_gltf.hpp"
#include "io/mesh/readers.hpp"
#include "io/parse.hpp"

namespace sfumato {
namespace {

std::string content_of(const std::filesystem::path& file) {
  std::string bytes = read_file(file);
  require_content(bytes, file);
  return bytes;
}

Model read_mesh_file(const std::filesystem::path& file, const WarningHandler& warn) {
  const std::string extension = extension_of(file);
  if (extension == ".obj") return read_obj(content_of(file), file, warn);
  if (extension == ".ply") return read_ply(content_of(file), file, warn);
  if (extension == ".stl") return read_stl(content_of(file), file, warn);
  if (extension == ".off") return read_off(content_of(file), file);
  if (extension == ".fbx" || extension == ".dae" || extension == ".3mf") {
    content_of(file);  // for its messages
    return read_with_assimp(file, warn);
  }
  throw Error{{{file},
               extension.empty() ? "the name has no extension to tell the format by"
                                 : fmt::format("cannot read '{}' models", extension),
               "the formats are .gltf, .glb, .obj, .ply, .stl, .fbx, .dae, .3mf and .off"}};
}

}  // namespace

std::shared_ptr<const Model> read_model(const std::filesystem::path& file, const WarningHandler& warn) {
  if (const std::string extension = extension_of(file); extension == ".gltf" || extension == ".glb") {
    return std::make_shared<const Model>(read_gltf(file, warn));
  }
  Model model = read_mesh_file(file, warn);
  if (std::ranges::all_of(model.nodes, [](const Node& node) { return node.parts.empty(); })) {
    throw Error{
        {{file},
         "the file holds no faces and no points",
         "check that it is in the format that its extension names, and that the export had something selected"}};
  }
  return std::make_shared<const Model>(std::move(model));
}

}  // namespace sfumato
