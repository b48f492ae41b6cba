#include <IexBaseExc.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputFile.h>
#include <ImfPartType.h>
#include <ImfRgbaFile.h>
#include <ImfStringAttribute.h>
#include <ImfVersion.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "io/image/codecs.hpp"
#include "io/image/exr.hpp"
#include "util/require.hpp"
#include "util/stop.hpp"

namespace sfumato {
namespace {

/// The most rows that any compression puts in one block. Threads take bands of this many, and so share no block.
constexpr int kRowsInBand = 256;

/// An OpenEXR input stream over bytes in memory, which it does not copy.
class Stream : public Imf::IStream {
 public:
  explicit Stream(std::string_view bytes) : Imf::IStream("EXR"), bytes_(bytes) {}

  bool read(char* into, int count) override {
    const std::size_t copied = copy(into, count, place_);
    place_ += copied;
    if (copied != static_cast<std::size_t>(count)) throw Iex::InputExc{"it ends early"};
    return place_ < bytes_.size();
  }
  std::uint64_t tellg() override { return place_; }
  void seekg(std::uint64_t place) override { place_ = place; }

#if OPENEXR_VERSION_MAJOR * 100 + OPENEXR_VERSION_MINOR >= 303
  std::int64_t size() override { return std::ssize(bytes_); }
  [[nodiscard]] bool isStatelessRead() const override { return true; }
  std::int64_t read(void* into, std::uint64_t count, std::uint64_t place) override { return copy(into, count, place); }
#endif

 private:
  std::size_t copy(void* into, std::size_t count, std::size_t place) const {
    return place < bytes_.size() ? bytes_.copy(static_cast<char*>(into), count, place) : 0;
  }

  std::string_view bytes_;
  std::uint64_t place_ = 0;
};

Size size_of(const Imath::Box2i& window, const std::filesystem::path& file) {
  return checked_size(std::int64_t{window.max.x} - window.min.x + 1, std::int64_t{window.max.y} - window.min.y + 1,
                      file);
}

/// The header is a list of attributes: a name, a type, a length and a value. OpenEXR allocates what a length claims.
void require_whole_header(std::string_view bytes, const std::filesystem::path& file) {
  std::size_t place = 8;
  const auto skip_name = [&] { place = std::min(bytes.find('\0', place), bytes.size()) + 1; };
  for (require_length(bytes, place + 1, file); bytes[place] != '\0'; require_length(bytes, place + 1, file)) {
    skip_name();
    skip_name();
    require_length(bytes, place + 4, file);
    place += 4 + std::size_t{load<std::uint32_t>(&bytes[place], std::endian::little)};
  }
}

/// The header of the file's first part. It is checked before OpenEXR opens the file and allocates by it.
Imf::Header checked_header(std::string_view bytes, const std::filesystem::path& file) {
  if (!bytes.starts_with(kExrSignature)) throw Error{{{file}, "this is not an EXR file", "check its name"}};
  require_whole_header(bytes, file);
  int version = load<int>(&bytes[4], std::endian::little);
  Stream stream{bytes.substr(8)};
  Imf::Header header;
  header.readFrom(stream, version);
  if (header.hasType() && Imf::isDeepData(header.type())) throw unsupported(file, "a deep EXR file");

  const Size size = size_of(header.dataWindow(), file);
  size_of(header.displayWindow(), file);
  Size block{size.width, std::min(size.height, kRowsInBand)};
  if (header.hasTileDescription())
    block = checked_size(header.tileDescription().xSize, header.tileDescription().ySize, file);
  const std::size_t blocks = pixel_count(size) / pixel_count(block);
  require_length(bytes, blocks * sizeof(std::uint64_t), file);  // each has its place in a table

  double channels = 0;
  for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel) ++channels;
  require_memory(channels * sizeof(float) * std::max(block.width, size.width) * block.height, "a block of this picture",
                 {file});
  return header;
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

/// Fills the bitmap's rows, from its row `start` on, with these rows of the file.
void read_rows(Imf::InputFile& input, const std::vector<std::string>& names, int first, int last, Bitmap& bitmap,
               int start) {
  check_stop();
  const Imath::Box2i& window = input.header().dataWindow();
  const Imath::Box2i rows{{window.min.x, first}, {window.max.x, last}};
  const Imf::PixelType type = bitmap.precision == Precision::kHalf ? Imf::HALF : Imf::FLOAT;
  Imf::FrameBuffer frame;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const char* channel = row_of<char>(bitmap, start) + i * channel_bytes(bitmap.precision);
    frame.insert(names[i], Imf::Slice::Make(type, channel, rows, texel_bytes(bitmap), row_bytes(bitmap)));
  }
  input.setFrameBuffer(frame);
  input.readPixels(first, last);
}

/// Some compressions have no bound. So a large picture must show its first and last rows before it is given memory.
void try_ends(std::string_view bytes, const Imf::Header& header, const std::filesystem::path& file) {
  const Imath::Box2i& window = header.dataWindow();
  const Size size = size_of(window, file);
  if (pixel_count(size) <= bytes.size()) return;
  Stream stream{bytes};
  Imf::InputFile input{stream, kNoExrThreads};
  Bitmap row = blank_bitmap({size.width, 1}, 1, Precision::kFloat, file);
  std::string name = "Y";
  for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel) {
    if (channel.channel().xSampling == 1 && channel.channel().ySampling == 1) name = channel.name();
  }
  for (const int y : {window.min.y, window.max.y}) read_rows(input, {name}, y, y, row, 0);
}

Bitmap read_channels(std::string_view bytes, const Imf::Header& header, const std::vector<std::string>& names,
                     Precision precision, const std::filesystem::path& file) {
  const Size size = size_of(header.dataWindow(), file);
  const int top = header.dataWindow().min.y;
  Bitmap bitmap = blank_bitmap(size, int(names.size()), precision, file);
  tbb::parallel_for(0, size.height, kRowsInBand, [&](int start) {
    Stream stream{bytes};
    Imf::InputFile input{stream, kNoExrThreads};
    read_rows(input, names, top + start, top + (std::min(start + kRowsInBand, size.height) - 1), bitmap, start);
  });
  return bitmap;
}

/// Only the RGBA interface turns luminance and subsampled chroma back into colour.
Bitmap read_luminance_and_chroma(std::string_view bytes, const std::filesystem::path& file) {
  Stream stream{bytes};
  Imf::RgbaInputFile input{stream, kNoExrThreads};
  const Imath::Box2i window = input.dataWindow();
  Bitmap bitmap = blank_bitmap(size_of(window, file), 4, Precision::kHalf, file);
  input.setFrameBuffer(Imf::ComputeBasePointer(row_of<Imf::Rgba>(bitmap, 0), window), 1, bitmap.size.width);
  for (int y = 0; y < bitmap.size.height; ++y) {
    check_stop();
    input.readPixels(window.min.y + y);
  }
  return bitmap;
}

/// The picture is the display window. The stored pixels may cover less of it, or reach beyond it.
Bitmap in_display_window(Bitmap stored, const Imf::Header& header, const std::filesystem::path& file) {
  const Imath::Box2i& data = header.dataWindow();
  const Imath::Box2i& shown = header.displayWindow();
  if (data == shown) return stored;

  Bitmap bitmap = blank_bitmap(size_of(shown, file), stored.channels, stored.precision, file);
  const int left = std::max(data.min.x, shown.min.x);
  const int right = std::min(data.max.x, shown.max.x);
  for (std::int64_t y = std::max(data.min.y, shown.min.y); left <= right && y <= std::min(data.max.y, shown.max.y);
       ++y) {
    std::memcpy(row_of<char>(bitmap, y - shown.min.y) + (left - shown.min.x) * texel_bytes(bitmap),
                row_of<char>(stored, y - data.min.y) + (left - data.min.x) * texel_bytes(bitmap),
                (right - left + 1) * texel_bytes(bitmap));
  }
  return bitmap;
}

/// Gives `read` the file's header, and puts OpenEXR's faults in our words.
template <class Read>
auto with_exr(std::string_view bytes, const std::filesystem::path& file, Read read) {
  try {
    const Imf::Header header = checked_header(bytes, file);
    try_ends(bytes, header, file);
    return read(header);
  } catch (const Iex::BaseExc& fault) {
    throw damaged(file, "EXR", fault.what());
  }
}

}  // namespace

Bitmap decode_exr(std::string_view bytes, const std::filesystem::path& file) {
  return with_exr(bytes, file, [&](const Imf::Header& header) {
    if (header.channels().findChannel("RY") != nullptr) {
      return in_display_window(read_luminance_and_chroma(bytes, file), header, file);
    }
    const std::vector<std::string> names = picture_channels(header.channels(), file);
    const Precision precision = are_half(header.channels(), names) ? Precision::kHalf : Precision::kFloat;
    return in_display_window(read_channels(bytes, header, names, precision, file), header, file);
  });
}

Bitmap decode_exr_floats(std::string_view bytes, const std::vector<std::string>& names,
                         const std::filesystem::path& file) {
  return with_exr(bytes, file, [&](const Imf::Header& header) {
    for (const std::string& name : names) {
      if (header.channels().findChannel(name) == nullptr) throw damaged(file, "EXR", "it lacks " + name);
    }
    return read_channels(bytes, header, names, Precision::kFloat, file);
  });
}

std::string exr_attribute(std::string_view bytes, const char* name, const std::filesystem::path& file) {
  return with_exr(bytes, file, [&](const Imf::Header& header) {
    const auto* attribute = header.findTypedAttribute<Imf::StringAttribute>(name);
    return attribute != nullptr ? attribute->value() : "";
  });
}

}  // namespace sfumato
