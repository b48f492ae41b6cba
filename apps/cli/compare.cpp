#include "sfumato/compare.hpp"

#include <fmt/format.h>

#include "cli/output/output_guard.hpp"
#include "commands.hpp"
#include "sfumato/json.hpp"
#include "sfumato/output.hpp"

namespace sfumato::cli {

void run_compare(const CompareRequest& request) {
  if (!request.map.empty()) {
    InputFiles inputs;
    inputs.add(request.picture);
    inputs.add(request.reference);
    OutputGuard{inputs}.claim(request.map);
    check_image_path(request.map);
  }
  const Image picture = to_image(read_bitmap(request.picture));
  const Image reference = to_image(read_bitmap(request.reference));
  const Difference difference = compare(picture, reference);
  if (!request.map.empty()) write_image(request.map, difference_map(picture, reference), kPlainDisplay, kFinishedNote);

  if (request.json) {
    fmt::print("{}", json::document({{"rms", json::number(difference.rms)},
                                     {"psnr", json::number(difference.psnr)},
                                     {"largest", json::number(difference.largest)},
                                     {"relative_mse", json::number(difference.relative_mse)},
                                     {"mean_ratio", json::number(difference.mean_ratio)}}));
    return;
  }
  fmt::print("RMS error     {:.5f}\n", difference.rms);
  fmt::print("PSNR          {:.2f} dB\n", difference.psnr);
  fmt::print("Largest error {:.5f}\n", difference.largest);
  fmt::print("Relative MSE  {:.4g}\n", difference.relative_mse);
  fmt::print("Mean ratio    {:.5f}\n", difference.mean_ratio);
}

}  // namespace sfumato::cli
