// Files are made byte by byte, or by each format's own library.
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfOutputFile.h>
#include <ImfRgbaFile.h>
#include <gtest/gtest.h>
#include <jpeglib.h>
#include <webp/encode.h>
#include <zlib.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "io/file.hpp"
#include "io/image/decode.hpp"
#include "sfumato/compare.hpp"
#include "support/scratch.hpp"

namespace sfumato {
namespace {

using namespace std::string_literals;
using test::fails_with;

Bitmap decode(std::string_view bytes) { return decode_bitmap(bytes, "picture"); }

template <class T = std::uint8_t>
std::vector<int> values(const Bitmap& bitmap) {
  const auto* first = reinterpret_cast<const T*>(bitmap.texels.data());
  return {first, reinterpret_cast<const T*>(bitmap.texels.data() + bitmap.texels.size())};
}

std::string big_endian(std::size_t n) { return {char(n >> 24), char(n >> 16), char(n >> 8), char(n)}; }

std::string chunk(const std::string& kind_and_body) {
  return big_endian(kind_and_body.size() - 4) + kind_and_body +
         big_endian(crc32(0, reinterpret_cast<const Bytef*>(kind_and_body.data()), kind_and_body.size()));
}

/// `kind` is the depth, the colour type, two zeros and the interlacing. Each row starts with its filter.
std::string png(Size size, const std::string& kind, const std::string& rows, const std::string& chunks = "") {
  std::string packed(100, '\0');
  uLongf length = packed.size();
  compress(reinterpret_cast<Bytef*>(packed.data()), &length, reinterpret_cast<const Bytef*>(rows.data()), rows.size());
  return "\x89PNG\r\n\x1a\n" + chunk("IHDR" + big_endian(size.width) + big_endian(size.height) + kind) + chunks +
         chunk("IDAT" + packed.substr(0, length)) + chunk("IEND");
}

std::string progressive_jpeg(J_COLOR_SPACE space, std::vector<JSAMPLE> texel) {
  jpeg_error_mgr faults{};
  jpeg_compress_struct codec{};
  codec.err = jpeg_std_error(&faults);
  jpeg_create_compress(&codec);
  std::string bytes(4096, '\0');
  auto* buffer = reinterpret_cast<unsigned char*>(bytes.data());
  unsigned long length = bytes.size();
  jpeg_mem_dest(&codec, &buffer, &length);
  codec.image_width = codec.image_height = 1;
  codec.input_components = int(texel.size());
  codec.in_color_space = space;
  jpeg_set_defaults(&codec);
  jpeg_set_quality(&codec, 100, TRUE);
  jpeg_simple_progression(&codec);
  jpeg_start_compress(&codec, TRUE);
  JSAMPLE* row = texel.data();
  jpeg_write_scanlines(&codec, &row, 1);
  jpeg_finish_compress(&codec);
  jpeg_destroy_compress(&codec);
  return bytes.substr(0, length);
}

/// Each channel holds one value throughout. The data window lies within columns 0 to 63.
Bitmap exr(Imf::Header header, const std::map<std::string, Imath::half>& channels) {
  const test::Scratch scratch;
  Imf::FrameBuffer frame;
  std::vector<std::vector<Imath::half>> rows;
  for (const auto& [name, value] : channels) {
    header.channels().insert(name, Imf::Channel{Imf::HALF});
    auto& row = rows.emplace_back(64, value);
    frame.insert(name, {Imf::HALF, reinterpret_cast<char*>(row.data()), sizeof(value), 0});
  }
  {
    Imf::OutputFile file{(scratch / "a.exr").c_str(), header};
    file.setFrameBuffer(frame);
    file.writePixels(header.dataWindow().size().y + 1);
  }
  return read_bitmap(scratch / "a.exr");
}

/// Ramps, with a flat stretch in each row.
Image ramps(int width) {
  Image image{{width, 40}};
  for (int y = 0; y < 40; ++y) {
    for (int x = 0; x < width; ++x)
      image.pixels.push_back({float(std::min(x, 150)) / 200 + 0.2f, float(y) / 50 + 0.2f, 0.25f, 1});
  }
  return image;
}

TEST(Png, KeepsDepthAndChannels) {
  EXPECT_EQ(values(decode(png({2, 1}, "\1\0\0\0\0"s, "\0\x40"s))), (std::vector{0, 255}));
  EXPECT_EQ(values<std::uint16_t>(decode(png({1, 1}, "\x10\4\0\0\0"s, "\0\x12\x34\xab\xcd"s))),
            (std::vector{0x1234, 0xabcd}));
  EXPECT_EQ(values(decode(png({2, 1}, "\x08\0\0\0\0"s, "\0\7\5"s, chunk("tRNS\0\7"s)))), (std::vector{7, 0, 5, 255}));
  EXPECT_EQ(values(decode(png({2, 1}, "\x08\3\0\0\0"s, "\0\1\0"s, chunk("PLTE\1\2\3\4\5\6") + chunk("tRNS\x80")))),
            (std::vector{4, 5, 6, 255, 1, 2, 3, 128}));
  EXPECT_EQ(values(decode(png({2, 2}, "\x08\0\0\0\1"s, "\0\1\0\2\0\3\4"s))), (std::vector{1, 2, 3, 4})) << "interlaced";
}

TEST(Jpeg, ReadsProgressiveGreyAndCmykWithTrailingBytes) {
  const std::string grey = progressive_jpeg(JCS_GRAYSCALE, {90});
  EXPECT_EQ(values(decode(grey + "trailing")), std::vector{90});
  EXPECT_EQ(values(decode(progressive_jpeg(JCS_CMYK, {255, 0, 51, 200}))), (std::vector{200, 0, 40}));
  EXPECT_TRUE(fails_with("cut off", [&] { decode(grey.substr(0, grey.rfind("\xff\xda"))); }));
}

TEST(Webp, KeepsAlpha) {
  const std::array<std::uint8_t, 8> texels{1, 2, 3, 4, 5, 6, 7, 255};
  std::uint8_t* data = nullptr;
  const std::size_t length = WebPEncodeLosslessRGBA(texels.data(), 2, 1, 8, &data);
  const std::string bytes(data, data + length);
  WebPFree(data);
  EXPECT_EQ(values(decode(bytes)), (std::vector{1, 2, 3, 4, 5, 6, 7, 255}));
  EXPECT_TRUE(fails_with("cut off", [&] { decode(bytes.substr(0, 28)); }));
}

TEST(Exr, HalfStaysHalfInEveryCompression) {
  for (int method = 0; method <= Imf::DWAB_COMPRESSION; ++method) {
    Imf::Header header{16, 16};
    header.compression() = static_cast<Imf::Compression>(method);
    const Bitmap bitmap = exr(header, {{"R", 4}, {"G", 2}, {"B", 1}});
    EXPECT_EQ(bitmap.precision, Precision::kHalf);
    EXPECT_EQ(bitmap.channels, 3);
    EXPECT_NEAR(to_image(bitmap).pixels.back()[0], 4, 0.05) << method;
  }
}

TEST(Exr, FindsThePictureAmongChannels) {
  const auto pixel = [](const Bitmap& bitmap) { return to_image(bitmap).pixels[0]; };
  EXPECT_EQ(exr({1, 1}, {{"Y", 3}}).channels, 1);
  EXPECT_EQ(pixel(exr({1, 1}, {{"Y", 3}, {"A", 0.5f}})), (Float4{3, 3, 3, 0.5f}));
  EXPECT_EQ(
      pixel(exr({1, 1}, {{"L.AO.R", 9}, {"L.AO.G", 9}, {"L.Combined.R", 1}, {"L.Combined.G", 2}, {"L.Combined.B", 3}})),
      (Float4{1, 2, 3, 1}));
  EXPECT_TRUE(fails_with("neither", [] { exr({1, 1}, {{"u", 1}, {"v", 1}}); }));

  const test::Scratch scratch;
  {
    const Imf::Rgba orange{1, 0.5f, 0.25f};
    Imf::RgbaOutputFile file{(scratch / "a.exr").c_str(), 32, 32, Imf::WRITE_YC};
    file.setFrameBuffer(&orange, 0, 0);
    file.writePixels(32);
  }
  EXPECT_NEAR(pixel(read_bitmap(scratch / "a.exr"))[2], 0.25, 0.02);
}

TEST(Exr, PlacesTheDataWindowInTheDisplayWindow) {
  const Imath::Box2i shown{{0, 0}, {1, 1}};
  const Imath::Box2i data{{1, -3}, {5, 0}};
  const Bitmap bitmap = exr({shown, data}, {{"Y", 1}});
  EXPECT_EQ(values<std::uint16_t>(bitmap), (std::vector{0, 0x3c00, 0, 0}));
}

TEST(Pfm, RowsRunFromTheBottomInEitherByteOrder) {
  EXPECT_EQ(values<float>(decode("Pf\n1 2\n1.0\n\x3f\x80\0\0\x40\0\0\0"s)), (std::vector{2, 1}));
  EXPECT_EQ(values<float>(decode("Pf\r\n1 2\r\n-1\r\n\0\0\x80\x3f\0\0\0\x40"s)), (std::vector{2, 1}));
  EXPECT_TRUE(fails_with("at least 58 bytes, and has 13", [] { decode("PF\n2 2\n-1\nabc"); }));
}

TEST(Hdr, ReadsFlatRowsAndBothKindsOfRun) {
  const std::string header = "#?RADIANCE\n# note\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 8\n";
  std::string flat;
  for (int i = 0; i < 8; ++i) flat += "\x80\x40\x20\x83";
  for (const std::string& row :
       {flat, "\x80\x40\x20\x83\1\1\1\7"s, "\2\2\0\x08\x88\x80\x88\x40\2\x20\x20\x86\x20\x88\x83"s}) {
    EXPECT_EQ(to_image(decode(header + row)).pixels, std::vector(8, Float4{4, 2, 1, 1}));
  }
  EXPECT_TRUE(fails_with("does not fit", [&] { decode(header + "\2\2\0\x08\x89\x80"s); }));
}

TEST(Pictures, SurviveWritingAndAreRefusedWhenCutOff) {
  const test::Scratch scratch;
  const std::map<std::string, double> tolerances{
      {"a.exr", 0}, {"a.pfm", 0}, {"a.hdr", 0.004}, {"a.png", 0.004}, {"a.JPEG", 0.02}};
  for (const auto& [name, tolerance] : tolerances) {
    for (const Image& image : {ramps(3), ramps(300)}) {
      write_image(scratch / name, image, kPlainDisplay);
      EXPECT_LE(compare(to_image(read_bitmap(scratch / name)), image).largest, tolerance) << name;
    }
    const std::string bytes = read_file(scratch / name);
    for (std::size_t length = 5; length < bytes.size() - 30; length += length / 2) {
      EXPECT_TRUE(fails_with("cut off", [&] { decode(bytes.substr(0, length)); })) << name << " at " << length;
    }
  }
}

TEST(Pictures, HoldAlphaAsEachFormatExpects) {
  const test::Scratch scratch;
  const auto written = [&](const char* name, const Float4& pixel) {
    write_image(scratch / name, {{1, 1}, {pixel}}, kPlainDisplay);
    return read_bitmap(scratch / name);
  };
  EXPECT_EQ(values(written("a.png", {0.2f, 0, 0, 0.2f})), (std::vector{255, 0, 0, 51}));
  EXPECT_EQ(values(written("a.png", {1, 0, 0, 1})), (std::vector{255, 0, 0}));
  EXPECT_NE(read_file(scratch / "a.png").find("sRGB"), std::string::npos);
  EXPECT_NEAR(values(written("a.jpg", {0, 0, 0, 0.2f}))[0], 204, 1);
  EXPECT_EQ(to_image(written("a.exr", {9, 0, 0, 0.2f})).pixels[0], (Float4{9, 0, 0, 0.2f}));
}

TEST(Pictures, BadFilesSayWhatIsWrong) {
  EXPECT_TRUE(fails_with("empty", [] { decode(""); }));
  EXPECT_TRUE(fails_with("git lfs pull", [] { decode("version https://git-lfs.github.com/spec/v1\n"); }));
  EXPECT_TRUE(fails_with("not a PNG", [] { decode("GIF89a"); }));
  EXPECT_TRUE(fails_with("too large", [] { decode(png({2'000'000, 9}, "\x08\0\0\0\0"s, "")); }));
  EXPECT_TRUE(fails_with("too large", [] { decode("#?RGBE\n\n-Y 60000 +X 60000\n"); }));
  EXPECT_TRUE(fails_with("cannot be -1x2", [] { decode("PF\n-1 2\n-1\n"); }));
}

TEST(Pictures, PublicEnvironmentMapsAreRead) {
  const auto data = test::test_data();
  if (!data) GTEST_SKIP() << "SFUMATO_TEST_DATA is not set";
  for (const auto& entry : std::filesystem::directory_iterator{*data / "hdri"}) {
    const Image map = to_image(read_bitmap(entry.path()));
    EXPECT_EQ(map.size.width, 2 * map.size.height) << entry;
    EXPECT_GT(std::ranges::max(map.pixels)[0], 1) << entry;
  }
}

}  // namespace
}  // namespace sfumato
