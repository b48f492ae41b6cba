#include <fmt/format.h>

#include <array>

#include "io/file.hpp"
#include "io/model/formats.hpp"
#include "io/parse.hpp"

namespace sfumato {
namespace {

using namespace std::string_view_literals;

struct Signature {
  std::string_view start;  ///< In lower case.
  std::string_view kind;
  std::string_view remedy;
  std::array<std::string_view, 2> extensions{};  ///< The extensions under which such a file can be read.
};

constexpr std::string_view kUnpack = "unpack it, and name the model that is inside";
constexpr std::string_view kDownload = "the download failed, or fetched a page about the file: get the file itself";
constexpr std::string_view kSaveAsUtf8 = "save it as UTF-8";

constexpr auto kSignatures = std::to_array<Signature>({
    {"pk\x03\x04", "a ZIP archive", "unpack it, or rename it to .3mf if it is one", {".3mf"}},
    {"\x1f\x8b", "compressed with gzip", kUnpack},
    {"7z\xbc\xaf", "a 7-Zip archive", kUnpack},
    {"rar!\x1a", "a RAR archive", kUnpack},
    {"<!doctype html", "a web page", kDownload},
    {"<html", "a web page", kDownload},
    {"\xff\xfe", "text in UTF-16", kSaveAsUtf8, {".dae"}},
    {"\xfe\xff", "text in UTF-16", kSaveAsUtf8, {".dae"}},
    {"\0\x05\x16\x07"sv, "a note that macOS keeps about another file", "use the file whose name lacks the '._'"},
    {"\x64\x86", "compiled code", "leave it out: compilers also name their files .obj"},
    {"blender-v", "a Blender file", "export it from Blender as glTF"},
    {"gltf\x02", "a GLB model", "rename it to .glb", {".glb", ".gltf"}},
    {"kaydara fbx", "an FBX model", "rename it to .fbx", {".fbx"}},
    {"ply\n", "a PLY model", "rename it to .ply", {".ply"}},
    {"ply\r", "a PLY model", "rename it to .ply", {".ply"}},
});

}  // namespace

void refuse_other_formats(std::string_view bytes, const std::filesystem::path& file) {
  const std::string start = lower_case(bytes.substr(0, 256));
  const std::string_view words =
      std::string_view{start}.substr(std::min(start.find_first_not_of(" \t\r\n"), start.size()));
  const std::string extension = extension_of(file);
  for (const Signature& signature : kSignatures) {
    if (!words.starts_with(signature.start) || std::ranges::count(signature.extensions, extension) > 0) continue;
    throw Error{{{file}, fmt::format("this file is {}", signature.kind), std::string{signature.remedy}}};
  }
}

}  // namespace sfumato
