#include "sfumato/read_model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <new>

#include "io/file.hpp"
#include "io/model/formats.hpp"
#include "io/parse.hpp"
#include "sfumato/limits.hpp"
#include "util/require.hpp"

namespace sfumato {
namespace {

constexpr std::size_t kMostWarnings = 100;

/// What reading has in common for all formats: checks of the first bytes, a cap on warnings, and lack of memory.
template <class Result>
Result read_with(FormatReader<Result>* reader, const ModelFiles& files, const WarningHandler& warn) try {
  const std::filesystem::path& file = files.model();
  const std::string bytes = read_file(file);
  require_content(bytes, file);
  // The header of a binary STL may hold anything, so it tells of another format only if the file cannot be read.
  if (extension_of(file) != ".stl") refuse_other_formats(bytes, file);
  try {
    std::size_t warnings = 0;
    Result result = reader(bytes, files, [&](const Diagnostic& warning) {
      if (++warnings <= kMostWarnings) warn(warning);
    });
    if (warnings > kMostWarnings) {
      warn({{file}, fmt::format("{} more warnings are not shown", warnings - kMostWarnings)});
    }
    return result;
  } catch (const Error&) {
    refuse_other_formats(bytes, file);
    throw;
  }
} catch (const std::bad_alloc&) {
  throw Error{{{files.model()},
               "there is not enough memory for this model",
               "make it smaller, or allow the process more memory"}};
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

std::vector<FileFormat>& file_formats() {
  static std::vector<FileFormat> formats{
      {".gltf", read_gltf, find_gltf_sidecars},
      {".glb", read_gltf, find_gltf_sidecars},
      {".obj", read_obj, find_obj_sidecars},
      {".ply", read_ply, find_ply_sidecars},
      {".stl", read_stl},
      {".fbx", read_with_assimp, find_fbx_sidecars},
      {".dae", read_with_assimp, find_collada_sidecars},
      {".3mf", read_3mf},
      {".off", read_off},
  };
  return formats;
}

const FileFormat& file_format_of(const std::filesystem::path& file) {
  const std::string extension = extension_of(file);
  std::string known;
  for (const FileFormat& format : file_formats()) {
    if (format.extension == extension) return format;
    if (!known.empty()) known += &format == &file_formats().back() ? " and " : ", ";
    known += format.extension;
  }
  throw Error{{{file},
               extension.empty() ? "the name has no extension to tell the format by"
                                 : fmt::format("cannot read '{}' models", extension),
               "the formats are " + known}};
}

bool holds_whole_scene(const std::filesystem::path& file) {
  const auto format = std::ranges::find(file_formats(), extension_of(file), &FileFormat::extension);
  return format != file_formats().end() && std::holds_alternative<FormatReader<Scene>*>(format->read);
}

Scene read_whole_scene(const std::filesystem::path& file, const WarningHandler& warn,
                       const std::vector<std::filesystem::path>& allowed) {
  return read_with(std::get<FormatReader<Scene>*>(file_format_of(file).read), ModelFiles{file, allowed}, warn);
}

std::shared_ptr<const Model> read_model(const std::filesystem::path& file, const WarningHandler& warn,
                                        const std::vector<std::filesystem::path>& allowed) {
  if (holds_whole_scene(file)) {
    throw Error{{{file}, "this is a whole scene, and cannot be a model in another", "render or load it by itself"}};
  }
  Model model = read_with(std::get<FormatReader<Model>*>(file_format_of(file).read), ModelFiles{file, allowed}, warn);
  require_something(model, warn);
  check_nodes(model);
  return std::make_shared<const Model>(std::move(model));
}

}  // namespace sfumato
