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
constexpr std::string_view kOptionalLine = "revisions";  // a label that ends before it is of the first revisions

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

/// The label has a line for each: its name, then its numbers.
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

template <class T>
constexpr bool kIsSmallInteger = std::is_enum_v<T> || std::is_same_v<T, bool>;

/// An optional is 0, or 1 and its value.
template <class T>
void print(std::string& text, const T& value) {
  if constexpr (kIsSmallInteger<T>) {
    print(text, static_cast<int>(value));
  } else if constexpr (std::is_arithmetic_v<T>) {
    text += fmt::format(" {}", value);
  } else if constexpr (std::ranges::range<T> && !requires { value.has_value(); }) {
    for (const auto& item : value) print(text, item);
  } else {
    print(text, value.has_value());
    if (value) print(text, *value);
  }
}

/// Takes what print() wrote off `text`. Returns whether it was there.
template <class T>
bool scan(std::string_view& text, T& value) {
  if constexpr (kIsSmallInteger<T> || std::is_arithmetic_v<T>) {
    const auto number = to_number<std::conditional_t<kIsSmallInteger<T>, std::uint8_t, T>>(take_word(text));
    value = static_cast<T>(number.value_or(0));
    return number.has_value();
  } else if constexpr (std::ranges::range<T> && !requires { value.has_value(); }) {
    return std::ranges::all_of(value, [&](auto& item) { return scan(text, item); });
  } else {
    bool is_there = false;
    return scan(text, is_there) && (!is_there || scan(text, value.emplace()));
  }
}

void take_label(std::string_view bytes, const fs::path& file, Frame& frame, ShardData& data) {
  const std::string label = exr_attribute(bytes, kLabelAttribute, file);
  if (label.empty()) throw Error{{{file}, "this is not a part that --shard wrote", "leave it out"}};
  if (!label.starts_with(kFirstLine)) {
    throw Error{{{file}, "this part is of a later format", "merge it with the release of Sfumato that wrote it"}};
  }
  std::string_view rest = std::string_view{label}.substr(kFirstLine.size());
  for_each_line(frame, data, [&](std::string_view name, auto&... values) {
    const std::string_view word = take_word(rest);
    if (word.empty() && name == kOptionalLine) return;
    if (word != name || !(scan(rest, values) && ...)) throw damaged(file, "EXR", "its label is cut short");
  });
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
  for_each_line(frame, data, [&](std::string_view name, const auto&... values) {
    label += name;
    (print(label, values), ...);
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
  const auto data = std::make_shared<ShardData>();
  Frame frame{.shard = data};
  take_label(read_file(file), file, frame, *data);
  return frame;
}

Frame read_shard(const fs::path& file) {
  const std::string bytes = read_file(file);
  const auto data = std::make_shared<ShardData>();
  Frame frame{.shard = data};
  take_label(bytes, file, frame, *data);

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
