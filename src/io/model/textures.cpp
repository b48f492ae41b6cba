#include "io/model/textures.hpp"

#include <tbb/parallel_for_each.h>

#include <optional>

#include "io/image/decode.hpp"

namespace sfumato {
namespace {

namespace fs = std::filesystem;

struct Reading {
  std::shared_ptr<const Bitmap> bitmap{};
  std::optional<Diagnostic> fault{};
};

}  // namespace

Diagnostic texture_left_out(const Error& error) {
  Diagnostic warning = error.diagnostic();
  warning.problem += "; the texture is left out";
  return warning;
}

void read_textures(Bitmaps& bitmaps, const ModelFiles& files, const fs::path& referrer, const WarningHandler& warn) {
  std::map<std::string, fs::path> found;
  std::map<fs::path, Reading> readings;
  for (const auto& [name, bitmap] : bitmaps) {
    if (bitmap) continue;
    try {
      readings.try_emplace(found.emplace(name, files.find(name, referrer)).first->second);
    } catch (const Error& error) {
      warn(texture_left_out(error));
    }
  }
  MemoryGuard memory;
  tbb::parallel_for_each(readings, [&](std::pair<const fs::path, Reading>& entry) {
    const auto leave_out = [&](const Error& error) { entry.second.fault = texture_left_out(error); };
    entry.second.bitmap = decode_texture([&] { return read_bitmap(entry.first); }, leave_out, memory, files.model());
  });
  for (const auto& [file, reading] : readings) {
    if (reading.fault) warn(*reading.fault);
  }
  for (const auto& [name, file] : found) bitmaps[name] = readings[file].bitmap;
}

}  // namespace sfumato
