#include "sfumato/pattern.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "commands.hpp"
#include "sfumato/names.hpp"

namespace sfumato::cli {

void run_pattern(const PatternRequest& request) {
  const Names names = choices_of(Sampler{});
  const auto sampler = static_cast<Sampler>(std::ranges::find(names, request.name) - names.begin());
  const std::string file = request.output.empty() ? request.name + ".png" : request.output;
  check_image_path(file);
  write_image(file, draw_pattern(sampler, request.count, request.size, request.seed), {.tonemap = Tonemap::kNone});
  fmt::print(stderr, "Wrote {}: {} points, their power spectrum, and a zone plate sampled with them\n", file,
             request.count);
}

}  // namespace sfumato::cli
