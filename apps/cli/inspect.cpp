#include "inspect.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "sfumato/output.hpp"

namespace sfumato::cli {

std::optional<Diagnostic> inspect(const Frame& frame) {
  Float4 greatest{};
  float least_alpha = 1;
  std::size_t broken = 0;
  for (const Float4& pixel : frame.color.pixels) {
    if (!std::isfinite(pixel[0] + pixel[1] + pixel[2] + pixel[3])) ++broken;
    for (std::size_t i = 0; i < pixel.size(); ++i) greatest[i] = std::max(greatest[i], pixel[i]);
    least_alpha = std::min(least_alpha, pixel[3]);
  }
  if (broken > 0) {
    return Diagnostic{.problem = fmt::format("{} of the picture's pixels are not finite", broken),
                      .remedy = "look for sizes, distances or strengths that are extremely large or small"};
  }

  const Bitmap brightest = to_bitmap({{1, 1}, {{greatest[0], greatest[1], greatest[2], 1}}}, frame.display, 3);
  const bool has_outline = greatest[3] - least_alpha > 0.01f;
  if (has_outline || std::ranges::max(brightest.texels) > std::byte{1}) return std::nullopt;
  if (least_alpha < 0.5f) return Diagnostic{.problem = "the picture is empty", .remedy = "aim the camera at something"};
  return Diagnostic{.problem = "the picture is black",
                    .remedy =
                        "check that the camera faces something and is not inside it, that light reaches that, "
                        "and the exposure"};
}

}  // namespace sfumato::cli
