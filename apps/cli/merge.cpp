#include "sfumato/merge.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "attempts.hpp"
#include "cli/output/output_guard.hpp"
#include "commands.hpp"
#include "sfumato/output.hpp"

namespace sfumato::cli {

void run_merge(const MergeRequest& request) {
  const std::vector<std::filesystem::path> parts{request.parts.begin(), request.parts.end()};
  InputFiles inputs;
  for (const std::filesystem::path& part : parts) inputs.add(part);
  OutputGuard guard{inputs};
  for (const std::string& output : request.outputs) {
    check_image_path(output);
    guard.claim(output);
  }

  Frame frame = merge(parts, {.denoise = !request.no_denoise});
  frame.stamp = kFinishedNote;
  Attempts saves;
  for (const std::string& output : request.outputs) saves.run([&] { frame.save(output); });
  saves.rethrow();
  if (request.quiet) return;
  const double samples = static_cast<double>(frame.statistics.camera_rays) / static_cast<double>(frame.samples.size());
  fmt::print(stderr, "Wrote {}: {}x{}, {:.1f} samples a pixel from {} {}\n", fmt::join(request.outputs, ", "),
             frame.color.size.width, frame.color.size.height, samples, parts.size(),
             parts.size() == 1 ? "part" : "parts");
}

}  // namespace sfumato::cli
