#include "cli/output/outputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <system_error>

#include "cli/output/video.hpp"
#include "sfumato/names.hpp"
#include "sfumato/output.hpp"
#include "sfumato/render.hpp"

namespace sfumato::cli {
namespace {

namespace fs = std::filesystem;
using Kind = Output::Kind;

constexpr std::string_view kNameMark = "{name}";

bool has_name_mark(const fs::path& path) { return path.native().find(kNameMark) != std::string::npos; }

/// Fills the last run of `#` in the file's name, or adds four digits.
fs::path numbered(fs::path file, int frame) {
  std::string name = file.filename().string();
  const std::size_t last = name.rfind('#');
  if (last == std::string::npos) return with_suffix(file, fmt::format("_{:04}", frame));
  const std::size_t first = name.find_last_not_of('#', last) + 1;
  const std::size_t digits = last + 1 - first;
  return file.replace_filename(name.replace(first, digits, fmt::format("{:0{}}", frame, digits)));
}

/// Each input's stem, with a number after it if an earlier input has the same.
std::vector<std::string> distinct_names(const std::vector<std::string>& inputs) {
  std::set<std::string> stems;
  for (const std::string& input : inputs) stems.insert(fs::path{input}.stem().string());
  std::set<std::string> taken;
  std::vector<std::string> names;
  for (const std::string& input : inputs) {
    const std::string stem = fs::path{input}.stem().string();
    std::string name = stem;
    for (int n = 2; taken.contains(name) || (name != stem && stems.contains(name)); ++n) {
      name = fmt::format("{}-{}", stem, n);
    }
    taken.insert(name);
    names.push_back(name);
  }
  return names;
}

bool is_exr(const Output& output) {
  const auto same_letter = [](char given, char small) { return (given | ' ') == small; };
  return output.kind == Kind::kPicture &&
         std::ranges::equal(output.pattern.extension().string(), std::string_view{".exr"}, same_letter);
}

void check_path(const Output& output, const fs::path& file) {
  if (output.kind == Kind::kVideo) return check_video_path(file);
  if (output.kind == Kind::kStatistics || output.kind == Kind::kMetadata || output.kind == Kind::kCheckpoint) {
    return check_output_path(file);
  }
  check_image_path(file);
}

/// `given` is a file, or a folder in which the file is called `{name}` and then `ending`.
Output plan_output(Kind kind, const fs::path& given, std::string_view ending, const std::string& name, bool is_batch) {
  std::error_code fault;
  const bool lacks_name = is_batch && !has_name_mark(given);
  const bool is_folder =
      !given.has_filename() || fs::is_directory(given, fault) || (lacks_name && !given.has_extension());
  if (lacks_name && !is_folder) {
    throw UsageError{{{given},
                      "many inputs cannot all be written to one file",
                      "name a folder, such as 'pictures/', or put {name} in the path"}};
  }

  Output output{kind, is_folder ? given / fmt::format("{}{}", kNameMark, ending) : given, name, !is_folder};
  if (kind == Kind::kPicture && is_video(output.pattern)) output.kind = Kind::kVideo;
  // If this fails, a later check says that there is no such folder.
  if (is_folder || has_name_mark(given)) fs::create_directories(output.file().parent_path(), fault);
  return output;
}

/// All the shards of a job may be given one folder.
void fit_to_shard(Output& output, int shard) {
  if (!output.is_named_by_user) {
    output.pattern = with_suffix(output.pattern, fmt::format("-part{}", shard));
    if (output.kind != Kind::kPicture) return;
    output.pattern.replace_extension(".exr");
    output.kind = Kind::kLayers;
  }
  if (output.kind == Kind::kPicture || output.kind == Kind::kVideo) {
    throw UsageError{
        {{output.file()}, "a shard is written as an EXR", "end the name in .exr; merge writes any format"}};
  }
}

std::vector<fs::path> files_of(const Output& output, const Scene& scene) {
  if (!output.is_per_frame()) return {output.file()};
  std::vector<fs::path> files;
  for (const std::optional<int> frame : frames_of(scene)) files.push_back(output.file(frame));
  return files;
}

/// Whether the user gave the whole name, or a pattern for it, so that Sfumato adds no ending and no number of its own.
bool is_named_in_full(const Output& output, bool is_sequence) {
  const bool gains_number = is_sequence && output.is_per_frame() && !output.has_frame_mark();
  return output.is_named_by_user && output.ending.empty() && !gains_number;
}

}  // namespace

fs::path Output::file(std::optional<int> frame) const {
  std::string path = (frame && is_per_frame() ? numbered(pattern, *frame) : pattern).string();
  for (std::size_t at = 0; (at = path.find(kNameMark, at)) != std::string::npos; at += name.size()) {
    path.replace(at, kNameMark.size(), name);
  }
  return ending.empty() ? fs::path{path} : fs::path{path}.replace_extension(ending);
}

std::vector<RenderTask> plan_tasks(const RenderRequest& request) {
  const std::vector<std::string> names = distinct_names(request.inputs);
  std::vector<RenderTask> tasks;
  for (std::size_t i = 0; i < names.size(); ++i) {
    RenderTask task{request.inputs[i]};
    const auto add = [&](Kind kind, const fs::path& given, std::string_view ending) {
      const Output& output = task.outputs.emplace_back(plan_output(kind, given, ending, names[i], names.size() > 1));
      // A name that Sfumato chose gives way to whatever is in its place.
      const bool may_give_way = !output.is_named_by_user && fs::exists(output.file());
      if (request.leads() && !may_give_way) check_path(output, output.file());
    };
    if (request.outputs.empty()) add(Kind::kPicture, "", ".png");
    for (const std::string& given : request.outputs) add(Kind::kPicture, given, ".png");
    if (!request.edge_map.empty()) add(Kind::kEdgeMap, request.edge_map, "-edges.png");
    if (!request.sample_map.empty()) add(Kind::kSampleMap, request.sample_map, "-samples.png");
    if (!request.metadata.empty()) add(Kind::kMetadata, request.metadata, ".metadata.json");
    if (!request.stats.empty()) add(Kind::kStatistics, request.stats, ".json");
    if (!request.checkpoint.empty()) add(Kind::kCheckpoint, request.checkpoint, ".checkpoint");
    tasks.push_back(task);
  }
  return tasks;
}

std::vector<std::optional<int>> frames_of(const Scene& scene) {
  if (!scene.settings.frames && !scene.settings.turntable) return {std::nullopt};
  const std::vector<int> numbers = frame_numbers(scene.settings);
  return {numbers.begin(), numbers.end()};
}

void fit_outputs(std::vector<Output>& outputs, const Scene& scene) {
  const std::optional<int> first_frame = frames_of(scene).front();
  for (Output& output : outputs) {
    if (output.kind == Kind::kVideo && !first_frame) {
      throw UsageError{{{output.file()}, "a video needs a sequence", "add --frames A:B or --turntable N"}};
    }
    if (scene.settings.shard) fit_to_shard(output, scene.settings.shard->front());
  }
  // Beside the video, where a render that starts again finds them.
  if (const auto video = std::ranges::find(outputs, Kind::kVideo, &Output::kind); video != outputs.end()) {
    outputs.push_back({Kind::kVideoFrame, video->pattern.string() + ".frames/#.png", video->name, false});
  }
}

void claim_outputs(std::vector<Output>& outputs, const Scene& scene, OutputGuard& guard, const WarningHandler& warn) {
  const bool is_sequence = frames_of(scene).front().has_value();
  for (const Output& output : outputs) {
    if (!is_named_in_full(output, is_sequence)) continue;
    for (const fs::path& file : files_of(output, scene)) guard.claim(file);
  }
  for (Output& output : outputs) {
    if (is_named_in_full(output, is_sequence)) continue;
    // A file that goes beside the first picture follows it to its new name.
    const fs::path pattern = (output.ending.empty() ? output : outputs.front()).pattern;
    const auto files_with = [&](const std::string& suffix) {
      Output renamed = output;
      renamed.pattern = with_suffix(pattern, suffix);
      return files_of(renamed, scene);
    };
    output.pattern = with_suffix(pattern, guard.claim_with_suffix(files_with, warn));
  }
}

void check_outputs(const std::vector<Output>& outputs, const Scene& scene) {
  for (const Output& output : outputs) {
    if (output.kind == Kind::kVideoFrame) continue;
    for (const fs::path& file : files_of(output, scene)) check_path(output, file);
  }
}

void place_passes(std::vector<Output>& outputs, const Scene& scene, bool separate) {
  for (Output& output : outputs) {
    if (is_exr(output) && (!separate || scene.settings.passes.empty())) output.kind = Kind::kLayers;
  }
  const auto has = [&](Kind kind) { return std::ranges::count(outputs, kind, &Output::kind) > 0; };
  if (scene.settings.passes.empty() || has(Kind::kLayers)) return;

  const Output picture = outputs.front();
  const std::optional<int> first_frame = frames_of(scene).front();
  OutputGuard clashes;
  for (const Output& output : outputs) clashes.claim(output.file(first_frame));
  const auto add = [&](Kind kind, const std::string& ending, Pass pass) {
    outputs.push_back({kind, picture.pattern, picture.name, picture.is_named_by_user, ending, pass});
    clashes.claim(outputs.back().file(first_frame));
  };
  const std::string format = picture.kind == Kind::kVideo ? ".png" : picture.pattern.extension().string();
  for (const Pass pass : scene.settings.passes) {
    add(Kind::kPass, name_of(pass) + (pass == Pass::kSharp || pass == Pass::kNoisy ? format : ".exr"), pass);
  }
  if (!has(Kind::kMetadata)) add(Kind::kMetadata, "metadata.json", {});
}

}  // namespace sfumato::cli
