// Radiance pictures: three 8-bit mantissas with a shared exponent (Ward 1991).
#include <fmt/format.h>

#include <array>
#include <cmath>
#include <span>
#include <vector>

#include "io/image/codecs.hpp"
#include "io/parse.hpp"
#include "math/vector.hpp"
#include "util/stop.hpp"

namespace sfumato {
namespace {

using Rgbe = std::array<std::uint8_t, 4>;

constexpr int kExponentBias = 128 + 8;
/// A count above this starts a run of one byte; any other is followed by that many bytes.
constexpr int kRun = 128;
/// The best compression ratio but for old-style runs. A file that claims more is read through before any allocation.
constexpr std::size_t kMostPixelsInByte = 16;

/// Rows of other widths cannot be stored channel by channel.
constexpr bool fits_run_lengths(std::size_t width) { return width >= 8 && width < 0x8000; }

class RowReader {
 public:
  RowReader(std::string_view bytes, std::filesystem::path file) : rest_(bytes), file_(std::move(file)) {}

  void read(std::span<Rgbe> row) {
    check_stop();
    if (!fits_run_lengths(row.size()) || rest_.size() < 4 || !rest_.starts_with("\2\2") || (rest_[2] & 0x80) != 0) {
      return read_pixels(row);
    }
    const Rgbe start = take_pixel();
    if (start[2] * 256U + start[3] != row.size()) throw damaged(file_, "HDR", "a row has the wrong width");
    for (int channel = 0; channel < 4; ++channel) read_channel(row, channel);
  }

 private:
  std::uint8_t take() {
    if (rest_.empty()) throw damaged(file_, "HDR", "it ends before its last pixel");
    const char byte = rest_.front();
    rest_.remove_prefix(1);
    return byte;
  }
  Rgbe take_pixel() { return {take(), take(), take(), take()}; }

  void check_run(std::size_t count, std::size_t room) const {
    if (count > room) throw damaged(file_, "HDR", "a run does not fit its row");
  }

  void read_channel(std::span<Rgbe> row, int channel) {
    while (!row.empty()) {
      const int code = take();
      const bool run = code > kRun;
      const std::size_t count = run ? code - kRun : code;
      check_run(count, row.size());
      const std::uint8_t repeated = run ? take() : 0;
      for (Rgbe& pixel : row.first(count)) pixel[channel] = run ? repeated : take();
      row = row.subspan(count);
    }
  }

  /// In the oldest files, (1, 1, 1, n) repeats the last pixel, and several in a row are the digits of one count.
  void read_pixels(std::span<Rgbe> row) {
    int shift = 0;
    for (std::size_t x = 0; x < row.size();) {
      const Rgbe pixel = take_pixel();
      if (x > 0 && shift < 32 && pixel[0] == 1 && pixel[1] == 1 && pixel[2] == 1) {
        const std::size_t count = std::size_t{pixel[3]} << shift;
        check_run(count, row.size() - x);
        std::ranges::fill(row.subspan(x, count), row[x - 1]);
        x += count;
        shift += 8;
      } else {
        row[x++] = pixel;
        shift = 0;
      }
    }
  }

  std::string_view rest_;
  std::filesystem::path file_;
};

Rgbe to_rgbe(const Float4& pixel) {
  const Rgb<float> color = min(max(Rgb<float>{pixel[0], pixel[1], pixel[2]}, splat(0.f)), splat(1e38f));
  if (max_part(color) < 1e-32f) return {};
  const int exponent = std::ilogb(max_part(color) * (256 / 255.4f)) - 7;  // so that no mantissa rounds up to 256
  const auto mantissa = [&](float value) {
    return static_cast<std::uint8_t>(std::lround(std::ldexp(value, -exponent)));
  };
  return {mantissa(color.x), mantissa(color.y), mantissa(color.z), static_cast<std::uint8_t>(exponent + kExponentBias)};
}

void append_channel(std::span<const Rgbe> row, int channel, std::string& bytes) {
  const auto run_at = [&](std::size_t start) {
    std::size_t end = start;
    while (end < row.size() && end - start < kRun - 1 && row[end][channel] == row[start][channel]) ++end;
    return end - start;
  };
  constexpr std::size_t kShortestRun = 4;
  while (!row.empty()) {
    std::size_t count = run_at(0);
    if (count >= kShortestRun) {
      bytes += {static_cast<char>(kRun + count), static_cast<char>(row[0][channel])};
    } else {
      while (count < row.size() && count < kRun && run_at(count) < kShortestRun) ++count;
      bytes += static_cast<char>(count);
      for (const Rgbe& pixel : row.first(count)) bytes += static_cast<char>(pixel[channel]);
    }
    row = row.subspan(count);
  }
}

/// Skips the header and returns its last line, which holds the size. Any number of blank lines may precede that.
std::string_view take_header(std::string_view& bytes, const std::filesystem::path& file) {
  while (!bytes.empty()) {
    const std::string_view line = trimmed(take_line(bytes));
    if (line.starts_with("FORMAT=32-bit_rle_xyze")) {
      throw Error{{{file}, "this HDR file holds XYZ, not RGB", "convert it with Radiance's 'ra_xyze -r'"}};
    }
    if (line.size() > 1 && (line[0] == '-' || line[0] == '+') && (line[1] == 'X' || line[1] == 'Y')) return line;
  }
  return {};
}

}  // namespace

Bitmap decode_hdr(std::string_view bytes, const std::filesystem::path& file) {
  std::string_view line = take_header(bytes, file);
  const std::string_view down = take_word(line);
  const auto height = to_number<std::int64_t>(take_word(line));
  const std::string_view across = take_word(line);
  const auto width = to_number<std::int64_t>(take_word(line));
  if (!width || !height) throw damaged(file, "HDR", "its header does not end in a size");
  if (!down.ends_with('Y')) throw Error{{{file}, "this HDR file is stored in columns", "save it again, in rows"}};

  const Size size = checked_size(*width, *height, file);
  std::vector<Rgbe> row(size.width);
  if (bytes.size() < pixel_count(size) / kMostPixelsInByte) {
    RowReader trial{bytes, file};
    for (int y = 0; y < size.height; ++y) trial.read(row);
  }

  std::array<float, 256> scales{};
  for (int exponent = 1; exponent < 256; ++exponent) scales[exponent] = std::ldexp(1.f, exponent - kExponentBias);
  Bitmap bitmap = blank_bitmap(size, 3, Precision::kFloat, file);
  RowReader reader{bytes, file};
  for (int y = 0; y < size.height; ++y) {
    reader.read(row);
    if (across == "-X") std::ranges::reverse(row);
    auto* next = row_of<float>(bitmap, down == "-Y" ? y : size.height - 1 - y);
    for (const Rgbe& pixel : row) {
      for (int channel = 0; channel < 3; ++channel) *next++ = float(pixel[channel]) * scales[pixel[3]];
    }
  }
  return bitmap;
}

std::string encode_hdr(const Image& image, const std::string& note) {
  const auto [width, height] = image.size;
  const std::string comment = note.empty() ? "" : "# " + note + "\n";
  std::string bytes = fmt::format("#?RADIANCE\n{}FORMAT=32-bit_rle_rgbe\n\n-Y {} +X {}\n", comment, height, width);
  std::vector<Rgbe> row(width);
  for (std::size_t y = 0; y < std::size_t(height); ++y) {
    std::ranges::transform(std::span{image.pixels}.subspan(y * width, width), row.begin(), to_rgbe);
    if (fits_run_lengths(width)) {
      bytes += {2, 2, static_cast<char>(width >> 8), static_cast<char>(width)};
      for (int channel = 0; channel < 4; ++channel) append_channel(row, channel, bytes);
    } else {
      bytes.append(reinterpret_cast<const char*>(row.data()), row.size() * sizeof(Rgbe));
    }
  }
  return bytes;
}

}  // namespace sfumato
