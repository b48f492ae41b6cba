#include "sfumato/read_model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <new>

#include "io/file.hpp"
#include "io/gltf/read_gltf.hpp"
#include "io/mesh/readers.hpp"
#include "io/mesh/signatures.hpp"
#include "io/parse.hpp"
#include "sfumato/limits.hpp"
#include "util/require.hpp"

namespace sfumato {
namespace {

constexpr std::size_t kMostWarnings = 100;

/// The header of a binary STL may hold anything, so it tells of another format only if the file cannot be read.
Model read_as_stl(std::string_view bytes, const std::filesystem::path& file, const WarningHandler& warn) {
  try {
    return read_stl(bytes, file, warn);
  } catch (const Error&) {
    refuse_other_formats(bytes, file);
    throw;
  }
}

Model read_by_extension(const ModelFiles& files, const WarningHandler& warn) {
  const std::filesystem::path& file = files.model();
  const std::string extension = extension_of(file);
  const auto content = [&] {
    std::string bytes = read_file(file);
    require_content(bytes, file);
    if (extension != ".stl") refuse_other_formats(bytes, file);
    return bytes;
  };
  if (extension == ".gltf" || extension == ".glb") return read_gltf(content(), files, warn);
  if (extension == ".obj") return read_obj(content(), files, warn);
  if (extension == ".ply") return read_ply(content(), files, warn);
  if (extension == ".stl") return read_as_stl(content(), file, warn);
  if (extension == ".off") return read_off(content(), file);
  if (extension == ".3mf") return read_3mf(content(), file, warn);
  if (extension == ".fbx" || extension == ".dae") return read_with_assimp(content(), files, warn);
  throw Error{{{file},
               extension.empty() ? "the name has no extension to tell the format by"
                                 : fmt::format("cannot read '{}' models", extension),
               "the formats are .gltf, .glb, .obj, .ply, .stl, .fbx, .dae, .3mf and .off"}};
}

void check_nodes(const Model& model) {
  const auto is_finite = [](const auto& row) { return std::isfinite(row[0] + row[1] + row[2] + row[3]); };
  std::vector<int> levels;
  levels.reserve(model.nodes.size());
  for (const Node& node : model.nodes) {
    levels.push_back(node.parent ? levels[*node.parent] + 1 : 1);
    if (node.matrix && !std::ranges::all_of(*node.matrix, is_finite)) {
      throw Error{{{model.file},
                   fmt::format("the transform of '{}' holds a number that is NaN or infinite", node.name),
                   "reset that transform, and export it again"}};
    }
  }
  require_at_most(std::ranges::max(levels), limits::kNesting, "levels of nodes", {model.file});
}

/// A model of only cameras or lamps can still serve in a scene file.
void require_something(const Model& model, const WarningHandler& warn) {
  if (std::ranges::any_of(model.nodes, [](const Node& node) { return !node.parts.empty(); })) return;
  const Diagnostic emptiness{
      {model.file},
      "the file holds no faces and no points to draw",
      "check that it is in the format that its extension names, and that the export had something selected"};
  if (std::ranges::none_of(model.nodes, [](const Node& node) { return node.camera || node.lamp; })) {
    throw Error{emptiness};
  }
  warn(emptiness);
}

}  // namespace

std::shared_ptr<const Model> read_model(const std::filesystem::path& file, const WarningHandler& warn,
                                        const std::vector<std::filesystem::path>& allowed) {
  std::size_t warnings = 0;
  const WarningHandler warn_of_the_first = [&](const Diagnostic& warning) {
    if (++warnings <= kMostWarnings) warn(warning);
  };
  try {
    Model model = read_by_extension(ModelFiles{file, allowed}, warn_of_the_first);
    if (warnings > kMostWarnings)
      warn({{file}, fmt::format("{} more warnings are not shown", warnings - kMostWarnings)});
    require_something(model, warn);
    check_nodes(model);
    return std::make_shared<const Model>(std::move(model));
  } catch (const std::bad_alloc&) {
    throw Error{
        {{file}, "there is not enough memory for this model", "make it smaller, or allow the process more memory"}};
  }
}

}  // namespace sfumato
