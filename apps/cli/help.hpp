// The words of --help, apart from those of the settings table.
#pragma once

#include <string>
#include <string_view>

#include "sfumato/options.hpp"

namespace sfumato::cli {

inline constexpr const char* kProgramFooter = R"(Start with:
  sfumato render model.glb      a photograph of any model, in an automatic studio
  sfumato render --help         the effects, the options and more examples

Exit status: 0 done, 1 a fault in the input or in writing, 2 wrong usage, 130 interrupted.)";

inline constexpr const char* kRenderFooter =
    R"(Effects: a pixel's rays are spread over more than its area, and each spread is one effect.
  antialias      over the pixel              smooth edges          always on
  gloss          about the mirror ray        blurred reflections   a material's roughness
  translucency   about the refracted ray     frosted glass         roughness with transmission
  penumbra       over the area of a light    soft shadows          a light's size
  defocus        over the lens               depth of field        --f-stop, --focus
  motion         over the shutter's time     motion blur           --shutter

Examples:
  sfumato render model.glb
  sfumato render part.stl --look white --view 30,20 --size 2000x1500 -o figure.png
  sfumato render model.glb --environment sky.hdr --f-stop 2 --transparent
  sfumato render fox.glb --clip Run --at 0.3 --shutter 1/50
  sfumato render model.glb --turntable 96 -o turn.mp4
  sfumato render models/*.glb -o pictures/
  sfumato render scene.toml --set material.felt.color=#a02020 --noise 0.01 -o scene.exr
  sfumato render scene.toml --adaptive edges --edge-map edges.png)";

inline constexpr const char* kMergeFooter =
    R"(The parts are averaged, and then denoised. One that is doubled, unfinished or from another job is
refused. One that is missing only leaves more noise, and a warning says how much.

Example:
  sfumato render scene.toml --samples 4096 --shard 0/2 -o part0.exr
  sfumato render scene.toml --samples 4096 --shard 1/2 -o part1.exr
  sfumato merge part*.exr -o scene.png)";

inline constexpr const char* kInfoFooter =
    R"(Cameras, clips and variants are picked for `render` by these names or numbers.

Example:
  sfumato info model.glb --json)";

inline constexpr const char* kCompareFooter =
    R"(RMS error, PSNR and the largest error are of displayed values, from 0 to 1. At 40 dB two pictures
are hard to tell apart. Relative MSE and the mean ratio are of linear values.

Example:
  sfumato compare quick.exr reference.exr -o error.png)";

inline constexpr const char* kPatternFooter =
    R"(A zone plate has rings that grow ever finer. A grid turns those that are too fine into false rings;
the irregular patterns turn them into noise, which the eye forgives.

Example:
  sfumato pattern grid && sfumato pattern poisson)";

/// The option's help, with its choices and its default.
std::string help_for(const Option& option);

/// A term, and beside it a description that is wrapped to the width of the page.
std::string help_entry(std::string_view term, std::string_view description);

}  // namespace sfumato::cli
