#include "io/image/exr.hpp"

#include <IexBaseExc.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfRgbaFile.h>
#include <ImfStdIO.h>
#include <ImfStringAttribute.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "io/image/codecs.hpp"

namespace sfumato {
namespace {

/// OpenEXR's own pool of threads would not survive a fork.
constexpr int kNoThreads = 0;

Size size_of(const Imath::Box2i& window, const std::filesystem::path& file) {
  return checked_size(std::int64_t{window.max.x} - window.min.x + 1, std::int64_t{window.max.y} - window.min.y + 1,
                      file);
}

/// The names of the channels that make the picture: colour or else grey, and alpha. Those outside any layer come first,
/// then Blender's combined pass, then the first layer with colour.
std::vector<std::string> picture_channels(const Imf::ChannelList& channels, const std::filesystem::path& file) {
  std::vector<std::string> all;
  std::vector<std::string> layers;
  for (auto channel = channels.begin(); channel != channels.end(); ++channel) {
    const std::string& name = all.emplace_back(channel.name());
    if (!name.ends_with(".R")) continue;
    layers.insert(name.ends_with("Combined.R") ? layers.begin() : layers.end(), name.substr(0, name.size() - 1));
  }
  layers.insert(layers.begin(), "");

  const auto has = [&](const std::string& name) { return channels.findChannel(name) != nullptr; };
  for (const std::string& layer : layers) {
    std::vector<std::string> names{layer + "R", layer + "G", layer + "B"};
    if (std::ranges::count_if(names, has) < 2) names = {layer + "Y"};
    if (std::ranges::none_of(names, has)) continue;
    if (has(layer + "A")) names.push_back(layer + "A");
    return names;
  }
  if (all.size() == 1) return all;
  throw Error{{{file}, "this EXR file has neither R, G and B channels nor Y", "save it as RGB"}};
}

bool are_half(const Imf::ChannelList& channels, const std::vector<std::string>& names) {
  return std::ranges::all_of(names, [&](const std::string& name) {
    return channels.findChannel(name) == nullptr || channels[name].type == Imf::HALF;
  });
}

Bitmap read_channels(Imf::InputFile& input, const std::vector<std::string>& names, bool half,
                     const std::filesystem::path& file) {
  const Imath::Box2i window = input.header().dataWindow();
  Bitmap bitmap = blank_bitmap(size_of(window, file), int(names.size()), half ? Precision::kHalf : Precision::kFloat);

  Imf::FrameBuffer frame;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::byte* first = bitmap.texels.data() + i * channel_bytes(bitmap.precision);
    frame.insert(names[i], Imf::Slice::Make(half ? Imf::HALF : Imf::FLOAT, first, window, texel_bytes(bitmap),
                                            row_bytes(bitmap)));
  }
  input.setFrameBuffer(frame);
  input.readPixels(window.min.y, window.max.y);
  return bitmap;
}

/// Only the RGBA interface turns luminance and subsampled chroma back into colour.
Bitmap read_luminance_and_chroma(Imf::IStream& stream, const std::filesystem::path& file) {
  stream.clear();
  stream.seekg(0);
  Imf::RgbaInputFile input{stream, kNoThreads};
  const Imath::Box2i window = input.dataWindow();
  Bitmap bitmap = blank_bitmap(size_of(window, file), 4, Precision::kHalf);
  input.setFrameBuffer(Imf::ComputeBasePointer(row_of<Imf::Rgba>(bitmap, 0), window), 1, bitmap.size.width);
  input.readPixels(window.min.y, window.max.y);
  return bitmap;
}

/// The picture is the display window. The stored pixels may cover less of it, or reach beyond it.
Bitmap in_display_window(Bitmap stored, const Imf::Header& header, const std::filesystem::path& file) {
  const Imath::Box2i& data = header.dataWindow();
  const Imath::Box2i& shown = header.displayWindow();
  if (data == shown) return stored;

  Bitmap bitmap = blank_bitmap(size_of(shown, file), stored.channels, stored.precision);
  const int left = std::max(data.min.x, shown.min.x);
  const int right = std::min(data.max.x, shown.max.x);
  for (int y = std::max(data.min.y, shown.min.y); left <= right && y <= std::min(data.max.y, shown.max.y); ++y) {
    std::memcpy(row_of<char>(bitmap, y - shown.min.y) + (left - shown.min.x) * texel_bytes(bitmap),
                row_of<char>(stored, y - data.min.y) + (left - data.min.x) * texel_bytes(bitmap),
                (right - left + 1) * texel_bytes(bitmap));
  }
  return bitmap;
}

/// Gives `read` the opened file and its stream.
template <class Read>
auto with_exr(std::string_view bytes, const std::filesystem::path& file, Read read) {
  try {
    Imf::StdISStream stream;
    stream.str(std::string{bytes});
    Imf::InputFile input{stream, kNoThreads};
    return read(input, stream);
  } catch (const Iex::BaseExc& fault) {
    throw damaged(file, "EXR", fault.what());
  }
}

}  // namespace

Bitmap decode_exr(std::string_view bytes, const std::filesystem::path& file) {
  return with_exr(bytes, file, [&](Imf::InputFile& input, Imf::IStream& stream) {
    const Imf::Header& header = input.header();
    if (header.channels().findChannel("RY") != nullptr) {
      return in_display_window(read_luminance_and_chroma(stream, file), header, file);
    }
    const std::vector<std::string> names = picture_channels(header.channels(), file);
    return in_display_window(read_channels(input, names, are_half(header.channels(), names), file), header, file);
  });
}

Bitmap decode_exr_floats(std::string_view bytes, const std::vector<std::string>& names,
                         const std::filesystem::path& file) {
  return with_exr(bytes, file, [&](Imf::InputFile& input, Imf::IStream& /*stream*/) {
    for (const std::string& name : names) {
      if (input.header().channels().findChannel(name) == nullptr) throw damaged(file, "EXR", "it lacks " + name);
    }
    return read_channels(input, names, false, file);
  });
}

std::string exr_attribute(std::string_view bytes, const char* name, const std::filesystem::path& file) {
  return with_exr(bytes, file, [&](Imf::InputFile& input, Imf::IStream& /*stream*/) {
    const auto* attribute = input.header().findTypedAttribute<Imf::StringAttribute>(name);
    return attribute != nullptr ? attribute->value() : "";
  });
}

std::string encode_exr(const Size& size, std::span<const ExrChannel> channels,
                       const std::map<std::string, std::string>& attributes) {
  Imf::Header header{size.width, size.height};
  header.zipCompressionLevel() = 1;
  for (const auto& [name, text] : attributes) {
    if (!text.empty()) header.insert(name, Imf::StringAttribute{text});
  }
  Imf::FrameBuffer frame;
  for (const auto& [name, first, stride] : channels) {
    header.channels().insert(name, Imf::Channel{Imf::FLOAT});
    frame.insert(name, Imf::Slice::Make(Imf::FLOAT, first, header.dataWindow(), stride * sizeof(float)));
  }

  Imf::StdOSStream stream;
  {
    Imf::OutputFile output{stream, header, kNoThreads};  // its table of rows is written as it closes
    output.setFrameBuffer(frame);
    output.writePixels(size.height);
  }
  return stream.str();
}

std::string encode_exr(const Image& image, const std::string& note) {
  const float* first = image.pixels.front().data();
  const std::array<ExrChannel, 4> rgba{
      {{"R", first, 4}, {"G", first + 1, 4}, {"B", first + 2, 4}, {"A", first + 3, 4}}};
  return encode_exr(image.size, rgba, {{kExrNote, note}});
}

}  // namespace sfumato
