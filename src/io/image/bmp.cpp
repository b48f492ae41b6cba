// Windows bitmaps: a header in one of several lengths, masks or a palette, and rows that are padded to four bytes.
#include <fmt/format.h>

#include <cstdlib>

#include "io/image/codecs.hpp"
#include "io/image/packing.hpp"
#include "util/stop.hpp"

namespace sfumato {
namespace {

constexpr std::size_t kInfoStart = 14;
constexpr std::size_t kOldInfoBytes = 12;
constexpr std::size_t kUsualInfoBytes = 40;
constexpr std::size_t kMasksStart = kInfoStart + kUsualInfoBytes;
constexpr std::size_t kLongestRun = 255;

// The ways in which texels are stored.
constexpr std::uint32_t kPlain = 0, kRunsOf8 = 1, kRunsOf4 = 2, kMasks = 3, kMasksWithAlpha = 6;

class BmpReader {
 public:
  BmpReader(std::string_view bytes, std::filesystem::path file) : bytes_(bytes), file_(std::move(file)) {
    info_bytes_ = field(kInfoStart, 4);
    const bool is_old = info_bytes_ == kOldInfoBytes;
    if (!is_old && info_bytes_ < kUsualInfoBytes) throw damaged(file_, "BMP", "its header has no known length");
    const std::int64_t width = static_cast<std::int32_t>(is_old ? field(18, 2) : field(18, 4));
    const std::int64_t height = static_cast<std::int32_t>(is_old ? field(20, 2) : field(22, 4));
    size_ = checked_size(width, std::abs(height), file_);
    starts_at_top_ = height < 0;
    bits_ = field(is_old ? 24 : 28, 2);
    storage_ = is_old ? kPlain : field(30, 4);
    start_ = field(10, 4);

    if (has_runs()) {
      if (bits_ != (storage_ == kRunsOf8 ? 8 : 4)) throw damaged(file_, "BMP", "its runs do not suit its depth");
    } else if (storage_ != kPlain && !has_masks()) {
      throw unsupported(file_, fmt::format("a BMP file with compression {}", storage_));
    } else if (bits_ != 24 && (bits_ > 32 || !std::has_single_bit(bits_))) {
      throw unsupported(file_, fmt::format("a BMP file of {} bits a pixel", bits_));
    }
  }

  Bitmap read() {
    packing_ = bits_ <= 8 ? read_palette() : has_masks() ? read_masks() : Packing::of_color(int(bits_));
    const std::size_t used_bytes = (size_.width * bits_ + 7) / 8;
    const std::size_t stride = (used_bytes + 3) / 4 * 4;
    const std::size_t least_bytes =
        has_runs() ? 2 * pixel_count(size_) / kLongestRun : stride * (size_.height - 1) + used_bytes;
    require_length(bytes_, start_ + least_bytes, file_);

    bitmap_ = blank_bitmap(size_, packing_.channels(), Precision::kByte, file_);
    if (has_runs()) {
      read_runs();
    } else {
      for (int y = 0; y < size_.height; ++y) {
        check_stop();
        put(0, y, size_.width, start_ + y * stride);
      }
    }
    return without_unused_alpha(std::move(bitmap_));
  }

 private:
  [[nodiscard]] bool has_runs() const { return storage_ == kRunsOf8 || storage_ == kRunsOf4; }
  [[nodiscard]] bool has_masks() const { return storage_ == kMasks || storage_ == kMasksWithAlpha; }

  [[nodiscard]] std::uint32_t field(std::size_t place, std::size_t count) const {
    require_length(bytes_, place + count, file_);
    return little_endian_at(bytes_, place, count);
  }

  /// Some writers say that the texels start where the masks or the palette do.
  void skip_to(std::size_t end_of_header) { start_ = std::max(start_, end_of_header); }

  Packing read_masks() {
    const bool has_alpha = storage_ == kMasksWithAlpha || kInfoStart + info_bytes_ >= kMasksStart + 16;
    std::vector<std::uint32_t> masks(has_alpha ? 4 : 3);
    for (std::size_t i = 0; i < masks.size(); ++i) masks[i] = field(kMasksStart + 4 * i, 4);
    skip_to(kMasksStart + 4 * masks.size());
    if (has_alpha && masks.back() == 0) masks.pop_back();
    return Packing{masks};
  }

  Packing read_palette() {
    const std::size_t first = kInfoStart + info_bytes_;
    const std::size_t entry_bytes = info_bytes_ == kOldInfoBytes ? 3 : 4;
    const std::size_t stated = info_bytes_ == kOldInfoBytes ? 0 : field(46, 4);
    std::size_t count = std::size_t{1} << bits_;
    if (stated > 0) count = std::min(count, stated);
    if (start_ >= first + entry_bytes) count = std::min(count, (start_ - first) / entry_bytes);
    skip_to(first + count * entry_bytes);

    Packing packing = Packing::of_color(24);
    for (std::size_t i = 0; i < count; ++i) packing.palette.push_back(field(first + i * entry_bytes, 3));
    return packing;
  }

  /// Sets `count` texels from (x, y) on, to those that are stored from `place` on, or else `repeated` from that byte.
  /// Those outside the picture are dropped, since runs often take in a row's padding.
  void put(int x, int y, int count, std::size_t place, bool repeated = false) {
    auto* row = row_of<std::uint8_t>(bitmap_, starts_at_top_ ? y : size_.height - 1 - y);
    for (int i = 0; i < std::min(count, size_.width - x); ++i) {
      const std::size_t bit = repeated ? i * bits_ % 8 : i * bits_;
      std::uint32_t code = little_endian_at(bytes_, place + bit / 8, (bits_ + 7) / 8);
      if (bits_ < 8) code = code >> (8 - bits_ - bit % 8) & ((1U << bits_) - 1);
      packing_.unpack(code, row + (x + i) * bitmap_.channels);
    }
  }

  /// Decodes run-length data, which is pairs of bytes: a count and what to repeat, or else 0 and a command.
  void read_runs() {
    constexpr int kEndOfRow = 0, kEndOfPicture = 1, kJump = 2;
    std::size_t place = start_;
    const auto take = [&] { return static_cast<int>(field(place++, 1)); };
    for (int x = 0, y = 0; y < size_.height; x = std::min(x, size_.width)) {
      check_stop_in_loop();
      const int count = take();
      const int command = take();
      if (count > 0) {
        put(x, y, count, place - 1, true);
        x += count;
      } else if (command == kEndOfRow) {
        x = 0;
        ++y;
      } else if (command == kEndOfPicture) {
        return;
      } else if (command == kJump) {
        x += take();
        y += take();
      } else {  // that many texels follow, padded to two bytes
        const std::size_t length = (command * bits_ + 15) / 16 * 2;
        require_length(bytes_, place + length, file_);
        put(x, y, command, place);
        place += length;
        x += command;
      }
    }
  }

  std::string_view bytes_;
  std::filesystem::path file_;
  std::size_t info_bytes_ = 0;
  Size size_;
  bool starts_at_top_ = false;
  std::size_t bits_ = 0;
  std::uint32_t storage_ = kPlain;
  std::size_t start_ = 0;  ///< The offset of the texels in the file.
  Packing packing_ = Packing::of_color(24);
  Bitmap bitmap_;
};

}  // namespace

Bitmap decode_bmp(std::string_view bytes, const std::filesystem::path& file) { return BmpReader{bytes, file}.read(); }

}  // namespace sfumato
