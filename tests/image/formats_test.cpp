// Files are made byte by byte, or by each format's own library.
#include <ImfChannelList.h>
#include <ImfDeepScanLineOutputFile.h>
#include <ImfFrameBuffer.h>
#include <ImfMultiPartOutputFile.h>
#include <ImfOutputFile.h>
#include <ImfOutputPart.h>
#include <ImfPartType.h>
#include <ImfRgbaFile.h>
#include <ImfStdIO.h>
#include <ImfTiledRgbaFile.h>
#include <gtest/gtest.h>
#include <jpeglib.h>
#include <sys/resource.h>
#include <tbb/task_arena.h>
#include <webp/encode.h>
#include <zlib.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "image/bitmaps.hpp"
#include "io/file.hpp"
#include "sfumato/compare.hpp"
#include "sfumato/output.hpp"

namespace sfumato {
namespace {

using namespace std::string_literals;
using test::decode;
using test::fails_with;
using test::kTooShort;
using test::little_endian;
using test::values;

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

std::string progressive_jpeg(J_COLOR_SPACE space, std::vector<JSAMPLE> texel, J_COLOR_SPACE stored = JCS_UNKNOWN) {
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
  if (stored != JCS_UNKNOWN) jpeg_set_colorspace(&codec, stored);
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

TEST(Png, FaultsThatSpareThePixelsAreLetPass) {
  const std::string kind = "\x08\0\0\0\0"s;
  const std::string clean = png({2, 1}, kind, "\0\7\5"s);
  const std::size_t end = clean.size() - 12;
  const auto spoiled = [](std::string bytes, std::size_t place) {
    ++bytes.at(place);
    return bytes;
  };
  for (const std::string& bytes :
       {clean + "junk", clean.substr(0, end), spoiled(clean, 32), spoiled(clean, end - 1),
        png({2, 1}, kind, "\0\7\5"s, spoiled(chunk("iCCP?"), 10)), png({2, 1}, kind, "\0\7\5\0\1\1"s),
        png({2, 1}, kind, "\0\7\5"s, chunk("iTXt" + std::string(8'100'000, 'x')))}) {
    EXPECT_EQ(values(decode(bytes)), (std::vector{7, 5}));
  }
  EXPECT_TRUE(fails_with("data check", [&] { decode(spoiled(clean, end - 5)); }));
}

TEST(Jpeg, ReadsYcckAndLetsStrayBytesAndAMissingEndPass) {
  const std::vector<int> inks = values(decode(progressive_jpeg(JCS_CMYK, {200, 100, 50, 255}, JCS_YCCK)));
  for (int i = 0; i < 3; ++i) EXPECT_NEAR(inks.at(i), 200 >> i, 2);
  std::string grey = progressive_jpeg(JCS_GRAYSCALE, {90});
  EXPECT_EQ(values(decode(grey.substr(0, grey.size() - 2))), std::vector{90});
  EXPECT_EQ(values(decode(grey.insert(grey.find("\xff\xdb"), "stray"))), std::vector{90});

  const std::string last_scan = grey.substr(grey.rfind("\xff\xda"), grey.size() - 2 - grey.rfind("\xff\xda"));
  for (int i = 0; i < 500; ++i) grey.insert(grey.size() - 2, last_scan);
  EXPECT_TRUE(fails_with("too many scans", [&] { decode(grey); }));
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
  for (int method = 0; method < Imf::NUM_COMPRESSION_METHODS; ++method) {
    Imf::Header header{16, 300};
    header.compression() = static_cast<Imf::Compression>(method);
    const Bitmap bitmap = exr(header, {{"R", 4}, {"G", 2}, {"B", 1}});
    EXPECT_EQ(bitmap.precision, Precision::kHalf);
    EXPECT_EQ(bitmap.channels, 3);
    EXPECT_NEAR(to_image(bitmap).pixels.back()[0], 4, 0.05) << method;
  }
}

TEST(Exr, TiledAndMipMappedFilesGiveTheirFullSize) {
  std::vector<Imf::Rgba> rows;
  for (int y = 0; y < 300; ++y) rows.insert(rows.end(), 5, {float(y), 0, 0});
  for (const Imf::LevelMode mode : {Imf::ONE_LEVEL, Imf::MIPMAP_LEVELS, Imf::RIPMAP_LEVELS}) {
    Imf::StdOSStream stream;
    {
      Imf::TiledRgbaOutputFile file{stream, {5, 300}, Imf::WRITE_RGB, 4, 100, mode};
      file.setFrameBuffer(rows.data(), 1, 5);
      for (int y = 0; y < file.numYLevels(); ++y) {
        for (int x = 0; x < file.numXLevels(); ++x) {
          if (file.isValidLevel(x, y)) file.writeTiles(0, file.numXTiles(x) - 1, 0, file.numYTiles(y) - 1, x, y);
        }
      }
    }
    const Image image = to_image(decode(stream.str()));
    ASSERT_EQ(image.size, (Size{5, 300}));
    for (int y = 0; y < 300; ++y) EXPECT_EQ(image.pixels[5 * y + 4][0], y) << mode;
  }
}

TEST(Exr, OfSeveralPartsTheFirstIsReadAndDeepOnesAreNamed) {
  std::array<Imf::Header, 2> headers{Imf::Header{1, 1}, Imf::Header{1, 1}};
  for (int i = 0; i < 2; ++i) {
    headers[i].channels().insert("Y", Imf::Channel{Imf::FLOAT});
    headers[i].setName(std::to_string(i));
    headers[i].setType(Imf::SCANLINEIMAGE);
  }
  Imf::StdOSStream parts;
  {
    Imf::MultiPartOutputFile file{parts, headers.data(), 2};
    for (int i = 0; i < 2; ++i) {
      float grey = 7 + float(i);
      Imf::FrameBuffer frame;
      frame.insert("Y", {Imf::FLOAT, reinterpret_cast<char*>(&grey), sizeof grey, 0});
      Imf::OutputPart part{file, i};
      part.setFrameBuffer(frame);
      part.writePixels();
    }
  }
  EXPECT_EQ(values<float>(decode(parts.str())), std::vector{7});

  headers[0].setType(Imf::DEEPSCANLINE);
  headers[0].compression() = Imf::NO_COMPRESSION;
  Imf::StdOSStream deep;
  const Imf::DeepScanLineOutputFile file{deep, headers[0]};
  EXPECT_TRUE(fails_with("a deep EXR", [&] { decode(deep.str()); }));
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

TEST(Hdr, HeadersMayHaveAnyLines) {
  for (const char* header : {"#?RGBE\nGAMMA=1\nFORMAT=32-bit_rle_rgbe\nEXPOSURE= 1.0\n\n\n-Y 1 +X 1\n",
                             "#?RADIANCE\r\n\r\n# late\r\n\r\n+Y  1  +X  1\r\n", "#?RADIANCE\n-Y 1 +X 1\n"}) {
    EXPECT_EQ(values<float>(decode(header + "\x0a\x0d\x20\x88"s)), (std::vector{10, 13, 32})) << header;
  }
}

TEST(Pictures, LargeOnesComeBackWholeAndAreTheSameBytesOnAnyThreads) {
  Image image{{600, 610}};
  for (int i = 0; i < 600 * 610; ++i) image.pixels.push_back({float(i % 7) / 7, float(i % 601) / 601, 0, 1});
  for (const char* name : {"a.png", "a.exr"}) {
    const std::string bytes = encode_image(name, image, kPlainDisplay);
    EXPECT_TRUE(tbb::task_arena{1}.execute([&] { return encode_image(name, image, kPlainDisplay); }) == bytes);
    const Bitmap read = decode(bytes);
    EXPECT_TRUE(read.precision == Precision::kByte ? read.texels == to_bitmap(image, kPlainDisplay, 3).texels
                                                   : to_image(read).pixels == image.pixels);
  }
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
  EXPECT_TRUE(fails_with("not a PNG", [] { decode("<!DOCTYPE html><title>404</title>"); }));
  const std::map<std::string, std::string> strangers{{"GIF", "GIF89a"},
                                                     {"PSD", "8BPS"},
                                                     {"DDS", "DDS |"},
                                                     {"KTX2", "\xabKTX 20\xbb"},
                                                     {"AVIF", "\0\0\0\x1c"s + "ftypavif"},
                                                     {"HEIC", "\0\0\0\x18"s + "ftypheic"}};
  for (const auto& stranger : strangers) EXPECT_TRUE(fails_with(stranger.first, [&] { decode(stranger.second); }));
  EXPECT_TRUE(fails_with("too large", [] { decode(png({2'000'000, 9}, "\x08\0\0\0\0"s, "")); }));
  EXPECT_TRUE(fails_with("too large", [] { decode("#?RGBE\n\n-Y 60000 +X 60000\n"); }));
  EXPECT_TRUE(fails_with("cannot be -1x2", [] { decode("PF\n-1 2\n-1\n"); }));
}

TEST(Pictures, AreKnownByContentWhateverTheirNames) {
  test::Scratch scratch;
  EXPECT_EQ(values(read_bitmap(scratch.write("a.png", progressive_jpeg(JCS_GRAYSCALE, {90})))), std::vector{90});
  EXPECT_EQ(values(read_bitmap(scratch.write("a.tga", png({1, 1}, "\x08\0\0\0\0"s, "\0\7"s)))), std::vector{7});
}

TEST(Pictures, ATinyFileThatClaimsAHugeSizeIsRefusedByItsLength) {
  std::string jpeg = progressive_jpeg(JCS_GRAYSCALE, {90});
  jpeg.replace(jpeg.find("\xff\xc2") + 5, 4, "\x40\0\x70\0"s);
  const std::string exr_file = encode_image("a.exr", {{1, 1}, {{}}}, {});
  const auto exr_with = [&](const std::string& attribute, std::size_t skipped, const std::string& bytes) {
    return std::string{exr_file}.replace(exr_file.find(attribute) + attribute.size() + skipped, bytes.size(), bytes);
  };
  for (const std::string& bytes :
       {png({30'000, 16'000}, "\x08\2\0\0\0"s, ""), jpeg, "PF 30000 16000 -1 "s,
        exr_with("box2i", 13, little_endian(4, {8000, 60'000})), exr_with("chlist", 1, little_endian(4, {1 << 30}))}) {
    EXPECT_TRUE(fails_with(kTooShort, [&] { decode(bytes); })) << bytes.substr(0, 4);
  }
  EXPECT_TRUE(fails_with("too large", [&] { decode(exr_with("box2i", 13, little_endian(4, {0, 1 << 30}))); }));
}

/// Passes if each file is refused in these words, and not by a failed allocation, with little memory to spare.
void expect_refusals_under_a_cap(const std::vector<std::pair<std::string, std::string>>& files_and_words) {
  std::size_t pages = 0;
  std::ifstream{"/proc/self/statm"} >> pages;
  rlimit before{};
  getrlimit(RLIMIT_AS, &before);
  const rlimit cap{pages * getpagesize() + (200 << 20), before.rlim_max};
  setrlimit(RLIMIT_AS, &cap);
  for (const auto& file : files_and_words) {
    EXPECT_NO_THROW(EXPECT_TRUE(fails_with(file.second, [&] { decode(file.first); })));
  }
  setrlimit(RLIMIT_AS, &before);
}

TEST(Pictures, AreRefusedUnderAMemoryCap) {
  const std::string filler(300'000, '\0');
  std::string exr_file = encode_image("a.exr", {{1, 1}, {{}}}, {});
  exr_file.replace(exr_file.find("box2i") + 18, 8, little_endian(4, {1000, 60'000}));
  expect_refusals_under_a_cap({{png({16'000, 16'000}, "\x08\0\0\0\0"s, "") + filler, "not enough memory"},
                               {"#?RGBE\n\n-Y 16000 +X 30000\n" + filler, "ends before its last pixel"},
                               {exr_file + filler, "cut off or damaged"}});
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
