// Truevision's TGA: a header, a comment, a palette and the texels, which may be in runs.
#include <optional>

#include "io/image/codecs.hpp"
#include "io/image/packing.hpp"
#include "util/stop.hpp"

namespace sfumato {
namespace {

constexpr std::size_t kHeaderBytes = 18;
constexpr std::uint32_t kLongestPacket = 128;

constexpr std::size_t whole_bytes(int bits) { return (bits + 7) / 8; }
constexpr bool is_color_depth(int bits) { return bits == 15 || bits == 16 || bits == 24 || bits == 32; }

struct Header {
  enum class Kind : std::uint8_t { kIndexed = 1, kColor = 2, kGrey = 3 };

  explicit Header(std::string_view bytes) {
    const auto field = [&](std::size_t place, std::size_t count) { return int(little_endian_at(bytes, place, count)); };
    palette_start = kHeaderBytes + field(0, 1);
    palette_type = field(1, 1);
    kind = static_cast<Kind>(field(2, 1) & ~8);
    has_runs = (field(2, 1) & 8) != 0;
    first_entry = field(3, 2);
    entries = palette_type == 0 ? 0 : field(5, 2);
    entry_bits = field(7, 1);
    size = {field(12, 2), field(14, 2)};
    bits = field(16, 1);
    starts_at_right = (field(17, 1) & 0x10) != 0;
    starts_at_top = (field(17, 1) & 0x20) != 0;
  }

  [[nodiscard]] bool makes_sense() const {
    if (palette_type > 1 || size.width == 0 || size.height == 0) return false;
    if (kind == Kind::kColor) return is_color_depth(bits);
    const bool has_palette = entries > 0 && is_color_depth(entry_bits);
    return (bits == 8 || bits == 16) && (kind == Kind::kGrey || (kind == Kind::kIndexed && has_palette));
  }

  [[nodiscard]] std::size_t entry_place(int entry) const { return palette_start + entry * whole_bytes(entry_bits); }

  std::size_t palette_start;
  int palette_type, first_entry, entries, entry_bits;
  Kind kind;
  Size size;
  int bits;
  bool has_runs, starts_at_right, starts_at_top;
};

/// The layout of a texel. The header's count of alpha bits is ignored: writers set it to 0 or 8 at whim.
Packing packing_of(const Header& header, std::string_view bytes) {
  if (header.kind == Header::Kind::kColor) return Packing::of_color(header.bits);
  if (header.kind == Header::Kind::kGrey) {
    return Packing{header.bits == 8 ? std::vector{0xffU} : std::vector{0xffU, 0xff00U}};
  }
  Packing packing = Packing::of_color(header.entry_bits);
  packing.palette.resize(header.first_entry);
  for (int entry = 0; entry < header.entries; ++entry) {
    packing.palette.push_back(little_endian_at(bytes, header.entry_place(entry), whole_bytes(header.entry_bits)));
  }
  return packing;
}

/// Hands out the texels' numbers in order. A run may go on into the next row.
class Codes {
 public:
  Codes(const Header& header, std::string_view texels, std::filesystem::path file)
      : rest_(texels),
        file_(std::move(file)),
        code_bytes_(whole_bytes(header.bits)),
        left_in_packet_(header.has_runs ? 0 : pixel_count(header.size)) {}

  std::uint32_t next() {
    if (left_in_packet_ == 0) {
      const std::uint32_t packet = take(1);
      left_in_packet_ = packet % kLongestPacket + 1;
      repeated_ = packet >= kLongestPacket ? std::optional{take(code_bytes_)} : std::nullopt;
    }
    --left_in_packet_;
    return repeated_ ? *repeated_ : take(code_bytes_);
  }

 private:
  std::uint32_t take(std::size_t count) {
    if (rest_.size() < count) throw damaged(file_, "TGA", "it ends before its last pixel");
    const std::uint32_t number = little_endian_at(rest_, 0, count);
    rest_.remove_prefix(count);
    return number;
  }

  std::string_view rest_;
  std::filesystem::path file_;
  std::size_t code_bytes_;
  std::size_t left_in_packet_;
  std::optional<std::uint32_t> repeated_;
};

}  // namespace

bool looks_like_tga(std::string_view bytes) { return bytes.size() >= kHeaderBytes && Header{bytes}.makes_sense(); }

Bitmap decode_tga(std::string_view bytes, const std::filesystem::path& file) {
  if (!looks_like_tga(bytes)) throw damaged(file, "TGA", "its header makes no sense");
  const Header header{bytes};
  const auto [width, height] = checked_size(header.size.width, header.size.height, file);
  const std::size_t start = header.entry_place(header.entries);
  const std::size_t plain_bytes = pixel_count(header.size) * whole_bytes(header.bits);
  require_length(bytes, start + (header.has_runs ? plain_bytes / kLongestPacket : plain_bytes), file);

  const Packing packing = packing_of(header, bytes);
  Bitmap bitmap = blank_bitmap(header.size, packing.channels(), Precision::kByte, file);
  Codes codes{header, bytes.substr(start), file};
  for (int y = 0; y < height; ++y) {
    check_stop();
    auto* row = row_of<std::uint8_t>(bitmap, header.starts_at_top ? y : height - 1 - y);
    for (int x = 0; x < width; ++x) {
      packing.unpack(codes.next(), row + (header.starts_at_right ? width - 1 - x : x) * bitmap.channels);
    }
  }
  return without_unused_alpha(std::move(bitmap));
}

}  // namespace sfumato
