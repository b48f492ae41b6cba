// Each band of rows is written as a file of its own, side by side, and their blocks are put behind one header.
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>
#include <ImfStringAttribute.h>

#include <array>

#include "io/image/codecs.hpp"
#include "io/image/exr.hpp"

namespace sfumato {
namespace {

constexpr int kRowsInBlock = 16;  // of ZIP compression
constexpr int kPixelsInBand = 1 << 16;
constexpr std::size_t kOffsetBytes = 8;
/// A block starts with its row and the length of the rest, of four bytes each.
constexpr std::size_t kBlockHeadBytes = 8;

/// The header, and a table that is to hold where each block starts.
std::string empty_file(const Imf::Header& header) {
  Imf::StdOSStream stream;
  const Imf::OutputFile output{stream, header, kNoExrThreads};
  return stream.str();
}

std::string blocks_of(Imf::Header header, const Imf::FrameBuffer& frame, int first, int end) {
  header.dataWindow().min.y = first;
  header.dataWindow().max.y = end - 1;
  Imf::StdOSStream stream;
  Imf::OutputFile output{stream, header, kNoExrThreads};
  const std::size_t start = stream.tellp();
  output.setFrameBuffer(frame);
  output.writePixels(end - first);
  return stream.str().substr(start);
}

}  // namespace

std::string encode_exr(const Size& size, std::span<const ExrChannel> channels,
                       const std::map<std::string, std::string>& attributes) {
  Imf::Header bare{size.width, size.height};
  bare.zipCompressionLevel() = 1;
  Imf::FrameBuffer frame;
  for (const auto& [name, first, stride] : channels) {
    bare.channels().insert(name, Imf::Channel{Imf::FLOAT});
    frame.insert(name, Imf::Slice::Make(Imf::FLOAT, first, bare.dataWindow(), stride * sizeof(float)));
  }
  Imf::Header header = bare;
  for (const auto& [name, text] : attributes) {
    if (!text.empty()) header.insert(name, Imf::StringAttribute{text});
  }

  std::string bytes = empty_file(header);
  const std::size_t blocks = (size.height - 1) / kRowsInBlock + 1;
  const std::size_t table_end = bytes.size();
  // A block that would not shrink is stored as it is.
  bytes.reserve(table_end + blocks * kBlockHeadBytes + pixel_count(size) * channels.size() * sizeof(float));
  encode_in_bands(
      size.height, kRowsInBlock * (kPixelsInBand / kRowsInBlock / size.width + 1),
      [&](int first, int end) { return blocks_of(bare, frame, first, end); },
      [&](const std::string& band) { bytes += band; });

  std::size_t block = table_end;
  for (std::size_t entry = table_end - blocks * kOffsetBytes; entry < table_end; entry += kOffsetBytes) {
    for (std::size_t i = 0; i < kOffsetBytes; ++i) bytes[entry + i] = static_cast<char>(block >> 8 * i);
    block += kBlockHeadBytes + load<std::uint32_t>(&bytes[block + 4], std::endian::little);
  }
  return bytes;
}

std::string encode_exr(const Image& image, const std::string& note) {
  const float* first = image.pixels.front().data();
  const std::array<ExrChannel, 4> rgba{
      {{"R", first, 4}, {"G", first + 1, 4}, {"B", first + 2, 4}, {"A", first + 3, 4}}};
  return encode_exr(image.size, rgba, {{kExrNote, note}});
}

}  // namespace sfumato
