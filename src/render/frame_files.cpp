// A frame's passes and calibration as files.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <deque>

#include "distributed/shard_file.hpp"
#include "io/file.hpp"
#include "io/image/exr.hpp"
#include "sfumato/json.hpp"
#include "sfumato/names.hpp"
#include "sfumato/output.hpp"
#include "sfumato/render.hpp"

namespace sfumato {
namespace {

/// A pass's channel names in an EXR that also holds the picture.
Names layer_names(Pass pass) {
  switch (pass) {
    case Pass::kDepth:
      return {"depth.Z"};
    case Pass::kDistance:
      return {"distance.Z"};
    case Pass::kNormal:
      return {"normal.X", "normal.Y", "normal.Z"};
    case Pass::kFlow:
      return {"flow.X", "flow.Y"};
    case Pass::kMotion:
      return {"backward.u", "backward.v", "forward.u", "forward.v"};
    case Pass::kId:
    case Pass::kSamples:
      return {name_of(pass) + ".X"};
    default:
      return {name_of(pass) + ".R", name_of(pass) + ".G", name_of(pass) + ".B", name_of(pass) + ".A"};
  }
}

/// A pass's channel names in an EXR of its own: those that every reader knows.
Names plain_names(int channels) { return channels == 1 ? Names{"Y"} : Names{"R", "G", "B", "A"}; }

class ExrFile {
 public:
  void add(const Names& names, const float* values, int channels) {
    for (int i = 0; i < channels; ++i) channels_.push_back({names[i], values + i, channels});
  }

  /// Compositors read only floats, which hold whole numbers up to 2^24.
  void add(const Names& names, const Layer& layer) {
    const auto* integers = std::get_if<std::vector<std::uint32_t>>(&layer.values);
    const auto& values =
        integers != nullptr ? copies_.emplace_back(integers->begin(), integers->end()) : layer.floats();
    add(names, values.data(), layer.channels);
  }

  /// Nuke's motion vectors point right and up.
  void add_with_y_up(const Names& names, const Layer& layer) {
    std::vector<float>& values = copies_.emplace_back(layer.floats());
    for (std::size_t i = 1; i < values.size(); i += 2) values[i] = -values[i];
    add(names, values.data(), layer.channels);
  }

  void write(const std::filesystem::path& file, const Frame& frame) const {
    write_file(file,
               encode_exr(frame.color.size, channels_, {{"sfumato", frame.metadata()}, {kExrNote, frame.note()}}));
  }

 private:
  std::vector<ExrChannel> channels_;
  std::deque<std::vector<float>> copies_;
};

Image image_of(const Layer& layer, const Size& size) {
  Image image{size, std::vector(layer.floats().size() / layer.channels, Float4{0, 0, 0, 1})};
  for (std::size_t pixel = 0; pixel < image.pixels.size(); ++pixel) {
    std::copy_n(&layer.floats()[pixel * layer.channels], layer.channels, image.pixels[pixel].begin());
  }
  return image;
}

/// A JSON array with every digit, which json::number() does not keep.
template <std::size_t N>
std::string exact(const std::array<double, N>& numbers) {
  return fmt::format("[{}]", fmt::join(numbers, ", "));
}

std::string to_json(const Extrinsics& pose) {
  const Matrix& rows = pose.matrix;
  return json::object({{"rvec", exact(pose.rvec)},
                       {"tvec", exact(pose.tvec)},
                       {"matrix", json::array({exact(rows[0]), exact(rows[1]), exact(rows[2])})}});
}

}  // namespace

void Frame::save(const std::filesystem::path& file) const {
  if (extension_of(file) != ".exr" || color.pixels.empty()) return write_image(file, color, display, note());
  if (shard) return write_shard(file, *this);
  ExrFile exr;
  exr.add(plain_names(4), color.pixels.front().data(), 4);
  for (const auto& [pass, layer] : passes) {
    if (pass == Pass::kMotion) {
      exr.add_with_y_up(layer_names(pass), layer);
    } else {
      exr.add(layer_names(pass), layer);
    }
  }
  exr.write(file, *this);
}

void Frame::save_pass(Pass pass, const std::filesystem::path& file) const {
  const Layer& layer = (*this)[pass];
  if (extension_of(file) == ".exr") {
    ExrFile exr;
    exr.add(plain_names(layer.channels), layer);
    return exr.write(file, *this);
  }
  if (pass != Pass::kSharp && pass != Pass::kNoisy && pass != Pass::kAlbedo) {
    throw Error{{{file}, fmt::format("only an EXR can hold the pass '{}'", name_of(pass)), "end the name in .exr"}};
  }
  write_image(file, image_of(layer, color.size), pass == Pass::kAlbedo ? Display{Tonemap::kNone} : display, note());
}

std::string Frame::metadata() const {
  std::vector<std::string> names(id_names.size());
  std::ranges::transform(id_names, names.begin(), json::string);
  return json::document({{"size", fmt::format("[{}, {}]", color.size.width, color.size.height)},
                         {"intrinsics", calibration.intrinsics ? exact(*calibration.intrinsics) : "null"},
                         {"distortion", exact(calibration.distortion)},
                         {"pose", to_json(calibration.pose)},
                         {"pose_at_open", to_json(calibration.pose_at_open)},
                         {"pose_at_close", to_json(calibration.pose_at_close)},
                         {"id_names", json::array(names)}});
}

}  // namespace sfumato
