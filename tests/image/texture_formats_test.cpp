// TGA and BMP are made byte by byte, and TIFF by its own library.
#include <tiffio.h>

#include <functional>
#include <numeric>

#include "image/bitmaps.hpp"
#include "io/file.hpp"

namespace sfumato::test {
namespace {

using namespace std::string_literals;
using Values = std::vector<int>;

/// `palette` is its first entry, its number of entries and their bits.
std::string tga(int type, Size size, int bits, int descriptor, const std::string& rest,
                std::array<int, 3> palette = {}) {
  return little_endian(1, {2, palette[1] > 0, type}) + little_endian(2, {palette[0], palette[1]}) +
         little_endian(1, {palette[2]}) + little_endian(2, {0, 0, size.width, size.height}) +
         little_endian(1, {bits, descriptor}) + "id" + rest;
}

/// `table` is the masks or the palette. The header takes in `more` of its bytes.
std::string bmp(Size size, int bits, int compression, const std::string& table, const std::string& rows, int more = 0) {
  return "BM" + little_endian(4, {0, 0, 54 + std::ssize(table), 40 + more, size.width, size.height}) +
         little_endian(2, {1, bits}) + little_endian(4, {compression, 0, 0, 0, 0, 0}) + table + rows;
}

TEST(Tga, StartsInAnyCorner) {
  const auto grey = [](int descriptor) { return values(decode(tga(3, {2, 2}, 8, descriptor, "\1\2\3\4"))); };
  EXPECT_EQ(grey(0), (Values{3, 4, 1, 2}));
  EXPECT_EQ(grey(0x10), (Values{4, 3, 2, 1}));
  EXPECT_EQ(grey(0x20), (Values{1, 2, 3, 4}));
}

TEST(Tga, ReadsEveryDepthAndPalettes) {
  EXPECT_EQ(values(decode(tga(2, {1, 1}, 24, 0, "\1\2\3 and a footer"))), (Values{3, 2, 1}));
  EXPECT_EQ(values(decode(tga(2, {1, 1}, 16, 1, little_endian(2, {31 << 10 | 10 << 5})))), (Values{255, 82, 0}));
  EXPECT_EQ(values(decode(tga(3, {1, 1}, 16, 8, "\7\x80"))), (Values{7, 128}));
  EXPECT_EQ(values(decode(tga(1, {2, 1}, 8, 0, "\1\2\3\4\5\6\6\5", {5, 2, 24}))), (Values{6, 5, 4, 3, 2, 1}));
  EXPECT_EQ(values(decode(tga(2, {1, 1}, 24, 0, "xxx\1\2\3", {0, 1, 24}))), (Values{3, 2, 1})) << "an unused palette";
}

TEST(Tga, KeepsAlphaThatItsHeaderDeniesAndDropsOneThatIsAllZero) {
  EXPECT_EQ(values(decode(tga(2, {2, 1}, 32, 0, "\1\2\3\0\4\5\6\7"s))), (Values{3, 2, 1, 0, 6, 5, 4, 7}));
  EXPECT_EQ(values(decode(tga(2, {2, 1}, 32, 8, "\1\2\3\0\4\5\6\0"s))), (Values{3, 2, 1, 6, 5, 4}));
}

TEST(Tga, RunsMayCrossRows) {
  EXPECT_EQ(values(decode(tga(11, {2, 3}, 8, 0x20, "\x82\7\2\1\2\3"))), (Values{7, 7, 7, 1, 2, 3}));
  EXPECT_TRUE(fails_with("cut off", [] { decode(tga(11, {2, 3}, 8, 0x20, "\x82\7\2\1\2")); }));
}

TEST(Bmp, RowsArePaddedAndRunEitherWay) {
  EXPECT_EQ(values(decode(bmp({1, 2}, 24, 0, "", "\1\2\3_\4\5\6_"))), (Values{6, 5, 4, 3, 2, 1}));
  EXPECT_EQ(values(decode(bmp({1, -2}, 24, 0, "", "\1\2\3_\4\5\6"))), (Values{3, 2, 1, 6, 5, 4}));
  const std::string old = "BM" + little_endian(4, {0, 0, 32, 12}) + little_endian(2, {2, 1, 1, 1}) + "\1\2\3\4\5\6\x80";
  EXPECT_EQ(values(decode(old)), (Values{6, 5, 4, 3, 2, 1})) << "the header of OS/2";
}

TEST(Bmp, ReadsMasksAndAlpha) {
  std::string rgb565 = bmp({1, 1}, 16, 3, little_endian(4, {0xf800, 0x7e0, 0x1f}), little_endian(4, {21 << 5 | 31}));
  EXPECT_EQ(values(decode(rgb565)), (Values{0, 85, 255}));
  rgb565[10] = 54;
  EXPECT_EQ(values(decode(rgb565)), (Values{0, 85, 255})) << "texels that are said to start at the masks";
  const std::string masks = little_endian(4, {0xff000000, 0xff0000, 0xff00, 0xff});
  EXPECT_EQ(values(decode(bmp({1, 1}, 32, 3, masks, "\1\2\3\4", 16))), (Values{4, 3, 2, 1}));
  EXPECT_EQ(values(decode(bmp({1, 1}, 32, 0, "", "\1\2\3\0"s))), (Values{3, 2, 1}));
}

TEST(Bmp, ReadsShortPalettesAndBothKindsOfRun) {
  const std::string palette = "\0\0\0_\0\0\1_\0\0\2_"s;
  const auto reds = [&](Size size, int bits, int compression, const std::string& rows) {
    const Values all = values(decode(bmp(size, bits, compression, palette, rows)));
    Values red;
    for (std::size_t i = 0; i < all.size(); i += 3) red.push_back(all[i]);
    return red;
  };
  EXPECT_EQ(reds({3, 1}, 4, 0, "\x21\x90__"), (Values{2, 1, 0}));
  EXPECT_EQ(reds({4, 2}, 8, 1, "\5\2\0\0\0\2\1\0\0\3\1\2\1_\0\1"s), (Values{0, 1, 2, 1, 2, 2, 2, 2}));
  EXPECT_EQ(reds({6, 1}, 4, 2, "\3\x12\0\3\x22\x10\0\1"s), (Values{1, 2, 1, 2, 2, 1}));
  EXPECT_TRUE(fails_with("cut off", [&] { reds({4, 2}, 8, 1, "\4\2\0\0\0\4\1"s); }));
}

struct TiffFile {
  Size size{1, 1};
  int samples = 3;
  int bits = 8;
  int photometric = PHOTOMETRIC_RGB;
  std::vector<std::string> blocks{};
  std::function<void(TIFF*)> more = [](TIFF*) {};
  const char* mode = "w";

  [[nodiscard]] std::string bytes() const {
    const Scratch scratch;
    TIFF* tiff = TIFFOpen((scratch / "a.tif").c_str(), mode);
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, size.width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, size.height);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, samples);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, bits);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, photometric);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    more(tiff);
    const auto write = TIFFIsTiled(tiff) != 0 ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip;
    std::uint32_t index = 0;
    for (std::string block : blocks) write(tiff, index++, block.data(), std::ssize(block));
    TIFFClose(tiff);
    return read_file(scratch / "a.tif");
  }
};

std::function<void(TIFF*)> with(std::uint32_t tag, int value) {
  return [=](TIFF* tiff) { TIFFSetField(tiff, tag, value); };
}

std::function<void(TIFF*)> with_extras(const std::vector<std::uint16_t>& meanings) {
  return [=](TIFF* tiff) { TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, int(meanings.size()), meanings.data()); };
}

TEST(Tiff, KeepsItsPrecisionInEachCompressionAndByteOrder) {
  for (const char* mode : {"wl", "wb", "w8"}) {
    for (const int method : {COMPRESSION_NONE, COMPRESSION_LZW, COMPRESSION_ADOBE_DEFLATE, COMPRESSION_PACKBITS}) {
      const TiffFile file{.bits = 16,
                          .blocks = {little_endian(2, {1, 300, 65535})},
                          .more = with(TIFFTAG_COMPRESSION, method),
                          .mode = mode};
      EXPECT_EQ(values<std::uint16_t>(decode(file.bytes())), (Values{1, 300, 65535})) << mode << method;
    }
  }
  TiffFile real{{1, 1}, 1, 32, PHOTOMETRIC_MINISBLACK, {little_endian(4, {0x41100000})}};
  EXPECT_TRUE(fails_with("32-bit integers", [&] { decode(real.bytes()); }));
  real.more = with(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP);
  EXPECT_EQ(values<float>(decode(real.bytes())), Values{9});
}

TEST(Tiff, ReadsStripsTilesAndPlanes) {
  const TiffFile strips{{1, 3}, 1, 8, PHOTOMETRIC_MINISBLACK, {"\1\2", "\3"}, with(TIFFTAG_ROWSPERSTRIP, 2)};
  EXPECT_EQ(values(decode(strips.bytes())), (Values{1, 2, 3}));
  const TiffFile planes{
      .size = {2, 1}, .blocks = {"\1\4", "\2\5", "\3\6"}, .more = with(TIFFTAG_PLANARCONFIG, PLANARCONFIG_SEPARATE)};
  EXPECT_EQ(values(decode(planes.bytes())), (Values{1, 2, 3, 4, 5, 6}));

  std::string tile(256, '\0');
  std::iota(tile.begin(), tile.end(), '\0');
  const TiffFile tiles{{18, 2}, 1, 8, PHOTOMETRIC_MINISBLACK, {tile, tile}, [](TIFF* tiff) {
                         TIFFSetField(tiff, TIFFTAG_TILEWIDTH, 16);
                         TIFFSetField(tiff, TIFFTAG_TILELENGTH, 16);
                       }};
  const Values texels = values(decode(tiles.bytes()));
  EXPECT_EQ(Values(texels.begin() + 15, texels.begin() + 19), (Values{15, 0, 1, 16}));
  EXPECT_EQ(texels.back(), 17);
}

TEST(Tiff, AlphaComesOutStraightAndOtherChannelsAreDropped) {
  TiffFile file{.samples = 4, .blocks = {"\x33\x11\0\x33"s}, .more = with_extras({EXTRASAMPLE_ASSOCALPHA})};
  EXPECT_EQ(values(decode(file.bytes())), (Values{255, 85, 0, 51}));
  file = {.size = {2, 1}, .samples = 5, .blocks = {"\1\2\3\4_\5\6\7\x08_"}, .more = with_extras({2, 0})};
  EXPECT_EQ(values(decode(file.bytes())), (Values{1, 2, 3, 4, 5, 6, 7, 8}));
}

TEST(Tiff, ReadsPalettesInksAndSingleBits) {
  const std::vector<std::uint16_t> dark{0, 0};
  const std::vector<std::uint16_t> bright{0, 65535};
  const TiffFile indexed{
      {1, 2},      1,
      1,           PHOTOMETRIC_PALETTE,
      {"\x80\0"s}, [&](TIFF* tiff) {
                           TIFFSetField(tiff, TIFFTAG_COLORMAP, bright.data(), dark.data(), dark.data()); }};
  EXPECT_EQ(values(decode(indexed.bytes())), (Values{255, 0, 0, 0, 0, 0}));
  EXPECT_EQ(values(decode(TiffFile{{1, 1}, 4, 8, PHOTOMETRIC_SEPARATED, {"\xff\0\0\0"s}}.bytes())),
            (Values{0, 255, 255}));
  EXPECT_EQ(values(decode(TiffFile{{1, 1}, 1, 1, PHOTOMETRIC_MINISWHITE, {"\0"s}}.bytes())), (Values{255, 255, 255}));
}

TEST(TextureFormats, AreRefusedWhereverTheyAreCut) {
  const std::string rows(48, '\1');
  for (const std::string& bytes : {tga(2, {4, 4}, 24, 0, rows), bmp({4, 4}, 24, 0, "", rows)}) {
    for (std::size_t length = 18; length < bytes.size(); ++length) {
      EXPECT_TRUE(fails_with(kTooShort, [&] { decode(bytes.substr(0, length)); })) << length;
    }
  }
  const std::string tiff = TiffFile{.size = {4, 4}, .blocks = {rows}}.bytes();
  for (std::size_t length = 4; length < 120; length += 5) {
    EXPECT_TRUE(fails_with("cut off", [&] { decode(tiff.substr(0, length)); })) << length;
  }
}

TEST(TextureFormats, ATinyFileThatClaimsAHugeSizeIsRefusedByItsLength) {
  constexpr Size kHuge{30'000, 16'000};
  const TiffFile tiff{.size = kHuge, .blocks = {"abc"}, .more = with(TIFFTAG_COMPRESSION, COMPRESSION_LZW)};
  for (const std::string& bytes : {tga(10, kHuge, 32, 0, "\xff....\xff...."), bmp(kHuge, 24, 0, "", "..."),
                                   bmp(kHuge, 8, 1, "rgb_", "\0\1"s), tiff.bytes()}) {
    EXPECT_TRUE(fails_with(kTooShort, [&] { decode(bytes); })) << bytes.substr(0, 2);
  }
  EXPECT_TRUE(fails_with("too large", [] { decode(bmp({1, INT32_MIN}, 24, 0, "", "")); }));
}

}  // namespace
}  // namespace sfumato::test
