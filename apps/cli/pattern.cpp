#include "sfumato/pattern.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/output/output_guard.hpp"
#include "commands.hpp"
#include "sfumato/names.hpp"
#include "sfumato/output.hpp"

namespace sfumato::cli {

void run_pattern(const PatternRequest& request) {
  const Names names = choices_of(Sampler{});
  const auto sampler = static_cast<Sampler>(std::ranges::find(names, request.name) - names.begin());
  std::string file = request.output;
  if (file.empty()) {
    const auto name_with = [&](const std::string& suffix) { return request.name + suffix + ".png"; };
    file = name_with(OutputGuard{}.claim_with_suffix(
        [&](const std::string& suffix) { return std::vector<std::filesystem::path>{name_with(suffix)}; }));
  }
  check_image_path(file);
  write_image(file, draw_pattern(sampler, request.count, request.size, request.seed), {.tonemap = Tonemap::kNone},
              kFinishedNote);
  fmt::print(stderr, "Wrote {}: {} points, their power spectrum, and a zone plate sampled with them\n", file,
             request.count);
}

}  // namespace sfumato::cli
