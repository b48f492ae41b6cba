#include "distributed/shard_file.hpp"

#include <fmt/format.h>

#include <cstring>

#include "io/file.hpp"
#include "io/image/codecs.hpp"
#include "io/image/exr.hpp"
#include "io/parse.hpp"
#include "sfumato/output.hpp"

namespace sfumato {
namespace {

namespace fs = std::filesystem;

constexpr const char* kLabelAttribute = "sfumatoShard";
constexpr std::string_view kFirstLine = "version 1\n";
constexpr std::string_view kOptionalLine = "revisions";  // labels of the first release end before this line

/// One pixel of the file.
struct Texel {
  Float4 color{};
  float samples = 0;
  DenoisingFeatures features{};
};

std::vector<std::string> channel_names(bool has_features) {
  std::vector<std::string> names{"R", "G", "B", "A", "samples.X"};
  if (has_features) names.insert(names.end(), {"albedo.R", "albedo.G", "albedo.B", "normal.X", "normal.Y", "normal.Z"});
  return names;
}

/// Visits the lines of the label in order. Each line is a name and then some numbers.
template <class AnyFrame, class AnyData, class Visit>
void for_each_line(AnyFrame& frame, AnyData& data, Visit visit) {
  visit("shard", data.job.shard);
  visit("frame", data.job.frame);
  visit("fingerprint", data.job.settings, data.job.assets, data.job.scene, data.job.budget);
  visit("complete", frame.complete);
  visit("rays", frame.statistics.camera_rays, frame.statistics.rays);
  visit("noise", frame.statistics.noise);
  visit("display", frame.display.tonemap, frame.display.exposure);
  visit("background", data.background);
  visit("denoise", data.wants_denoising);
  visit("lens", frame.calibration.intrinsics, frame.calibration.distortion);
  for (auto* pose : {&frame.calibration.pose, &frame.calibration.pose_at_open, &frame.calibration.pose_at_close}) {
    visit("pose", pose->rvec, pose->tvec, pose->matrix);
  }
  visit(kOptionalLine, data.job.revisions.transport, data.job.revisions.studio, data.job.given);
}

/// Visits each number of a value in the label's order. An optional is 0, or 1 and then its value.
template <class T>
void for_each_number(T& value, const auto& visit) {
  if constexpr (requires { value.has_value(); }) {
    bool is_there = value.has_value();
    visit(is_there);
    if constexpr (!std::is_const_v<T>) {
      if (is_there && !value) value.emplace();
    }
    if (is_there) for_each_number(*value, visit);
  } else if constexpr (std::ranges::range<T>) {
    for (auto& item : value) for_each_number(item, visit);
  } else {
    visit(value);
  }
}

/// The label holds flags and enumerators as small integers.
template <class T>
using LabelNumber = std::conditional_t<std::is_enum_v<T> || std::is_same_v<T, bool>, std::uint8_t, T>;

/// A frame with no pixels yet, whose shard is `data`.
Frame read_label(std::string_view bytes, const fs::path& file, const std::shared_ptr<ShardData>& data) {
  const std::string label = exr_attribute(bytes, kLabelAttribute, file);
  if (label.empty()) throw Error{{{file}, "this is not a part that --shard wrote", "leave it out"}};
  if (!label.starts_with(kFirstLine)) {
    throw Error{{{file}, "this part is of a later format", "merge it with the release of Sfumato that wrote it"}};
  }
  std::string_view rest = std::string_view{label}.substr(kFirstLine.size());
  const auto cut_short = [&] { return damaged(file, "EXR", "its label is cut short"); };
  const auto scan = [&]<class T>(T& into) {
    const auto number = to_number<LabelNumber<T>>(take_word(rest));
    if (!number) throw cut_short();
    into = static_cast<T>(*number);
  };
  Frame frame{.shard = data};
  for_each_line(frame, *data, [&](std::string_view name, auto&... values) {
    const std::string_view word = take_word(rest);
    if (word.empty() && name == kOptionalLine) return;
    if (word != name) throw cut_short();
    (for_each_number(values, scan), ...);
  });
  return frame;
}

}  // namespace

ShardData shard_data_of(const Film& film, const Fingerprint& job, const Settings& settings) {
  ShardData data{job, settings.background, !film.features.empty(), film.features};
  for (std::size_t pixel = 0; pixel < data.features.size(); ++pixel) {
    const float count = to_float(max(film.pixels[pixel].count, 1));
    data.features[pixel] = {film.features[pixel].albedo / count, film.features[pixel].normal / count};
  }
  return data;
}

void write_shard(const fs::path& file, const Frame& frame) {
  const ShardData& data = *frame.shard;
  std::string label{kFirstLine};
  const auto print = [&]<class T>(T number) { label += fmt::format(" {}", static_cast<LabelNumber<T>>(number)); };
  for_each_line(frame, data, [&](std::string_view name, const auto&... values) {
    label += name;
    (for_each_number(values, print), ...);
    label += '\n';
  });

  std::vector<Texel> texels(frame.color.pixels.size());
  for (std::size_t pixel = 0; pixel < texels.size(); ++pixel) {
    texels[pixel] = {frame.color.pixels[pixel], to_float(frame.samples[pixel]),
                     data.wants_denoising ? data.features[pixel] : DenoisingFeatures{}};
  }
  std::vector<ExrChannel> channels;
  const auto* first = reinterpret_cast<const float*>(texels.data());
  constexpr int kStride = sizeof(Texel) / sizeof(*first);
  for (const std::string& name : channel_names(data.wants_denoising)) channels.push_back({name, first++, kStride});
  write_file(file, encode_exr(frame.color.size, channels, {{kLabelAttribute, label}, {kExrNote, frame.note()}}));
}

Frame read_shard_label(const fs::path& file) {
  return read_label(read_file(file), file, std::make_shared<ShardData>());
}

Frame read_shard(const fs::path& file) {
  const std::string bytes = read_file(file);
  const auto data = std::make_shared<ShardData>();
  Frame frame = read_label(bytes, file, data);

  const Bitmap bitmap = decode_exr_floats(bytes, channel_names(data->wants_denoising), file);
  frame.color.size = bitmap.size;
  for (std::size_t at = 0; at < bitmap.texels.size(); at += texel_bytes(bitmap)) {
    Texel texel;
    std::memcpy(static_cast<void*>(&texel), &bitmap.texels[at], texel_bytes(bitmap));
    frame.color.pixels.push_back(texel.color);
    frame.samples.push_back(to_uint(texel.samples));
    if (data->wants_denoising) data->features.push_back(texel.features);
  }
  return frame;
}

}  // namespace sfumato
