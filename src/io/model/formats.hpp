// The formats of models and of other programs' scenes. Each has a folder in src/io, and a row in read_model.cpp.
#pragma once

#include <filesystem>
#include <string_view>
#include <variant>
#include <vector>

#include "io/model/sidecars.hpp"
#include "sfumato/scene.hpp"

namespace sfumato {

/// A reader gets the whole of the file as `bytes`, and opens any others through `files`. It checks every index and
/// length in its result.
template <class Result>
using FormatReader = Result(std::string_view bytes, const ModelFiles& files, const WarningHandler& warn);

/// Adds the names of the files that `files.model()` refers to, without loading it.
using SidecarFinder = void(const ModelFiles& files, Sidecars& sidecars);

struct FileFormat {
  std::string_view extension;  ///< In lower case, with its dot.
  /// A Model can be an object of any scene. A whole Scene, with its camera, lights and settings, only load() can use.
  std::variant<FormatReader<Model>*, FormatReader<Scene>*> read;
  SidecarFinder* find_sidecars = nullptr;  ///< Null if the format names no other files.
};

/// All the formats. It must not change while a file is being read.
std::vector<FileFormat>& file_formats();

/// The format that a file's extension stands for. Throws Error if there is none.
const FileFormat& file_format_of(const std::filesystem::path& file);

/// Whether the file is in a format whose reader returns a Scene.
bool holds_whole_scene(const std::filesystem::path& file);

/// As read_model(), for such a file.
Scene read_whole_scene(const std::filesystem::path& file, const WarningHandler& warn,
                       const std::vector<std::filesystem::path>& allowed);

FormatReader<Model> read_gltf, read_obj, read_ply, read_stl, read_off, read_3mf, read_with_assimp;
SidecarFinder find_gltf_sidecars, find_obj_sidecars, find_ply_sidecars, find_fbx_sidecars, find_collada_sidecars;

/// Throws if the first bytes show that the file is not what its extension says, but an archive, a web page or another
/// kind of model.
void refuse_other_formats(std::string_view bytes, const std::filesystem::path& file);

}  // namespace sfumato
