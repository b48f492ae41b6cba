#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <span>

#include "io/image/codecs.hpp"
#include "util/stop.hpp"

// libjpeg's headers need <cstdio> first, and come in this order.
// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

namespace sfumato {
namespace {

constexpr int kQuality = 95;
/// The limit on progressive scans. Each takes a pass over the whole picture, and writers use about ten.
constexpr int kMostScans = 500;

/// Whether a progressive file has yet to give some bits of some coefficient.
bool lacks_scans(const jpeg_decompress_struct& codec) {
  if (!codec.progressive_mode) return false;
  if (codec.coef_bits == nullptr) return true;
  return std::any_of(codec.coef_bits, codec.coef_bits + codec.num_components,
                     [](const auto& bits_left) { return std::ranges::count(bits_left, 0) < DCTSIZE2; });
}

/// An error manager that throws libjpeg's errors as exceptions, in place of ending the process.
struct Faults : jpeg_error_mgr {
  explicit Faults(std::filesystem::path name) : jpeg_error_mgr{}, file(std::move(name)) {
    jpeg_std_error(this);
    error_exit = fail;
    emit_message = warn;
  }

  static void fail(j_common_ptr codec) {
    const std::filesystem::path& name = static_cast<const Faults*>(codec->err)->file;
    if (codec->err->msg_code == JERR_BAD_PRECISION) throw unsupported(name, "a JPEG file of other than 8 bits");
    std::array<char, JMSG_LENGTH_MAX> reason{};
    codec->err->format_message(codec, reason.data());
    throw damaged(name, "JPEG", reason.data());
  }

  /// Where data is missing, libjpeg only warns, and makes pixels up. A file may lack just its end marker.
  static void warn(j_common_ptr codec, int /*level*/) {
    const int code = codec->err->msg_code;
    if (code == JWRN_JPEG_EOF && lacks_scans(*reinterpret_cast<j_decompress_ptr>(codec))) fail(codec);
    if (code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC) fail(codec);
  }

  static void on_progress(j_common_ptr codec) {
    check_stop();
    if (reinterpret_cast<j_decompress_ptr>(codec)->input_scan_number <= kMostScans) return;
    throw damaged(static_cast<const Faults*>(codec->err)->file, "JPEG", "it has too many scans");
  }

  std::filesystem::path file;
};

/// A Huffman code spends at least a bit on each block. A file of several scans is held whole, as coefficients.
void require_room(jpeg_decompress_struct& codec, Size size, std::string_view bytes, const std::filesystem::path& file) {
  std::size_t blocks = 0;
  for (const jpeg_component_info& component : std::span(codec.comp_info, codec.num_components)) {
    blocks += std::size_t{component.width_in_blocks} * component.height_in_blocks;
  }
  if (!codec.arith_code) require_length(bytes, blocks / 8, file);
  const std::size_t value_bytes = sizeof(JSAMPLE) + (jpeg_has_multiple_scans(&codec) ? sizeof(JCOEF) : 0);
  require_picture_memory(size, static_cast<double>(codec.num_components * value_bytes), file);
}

/// Converts CMYK to RGB without a colour profile. Adobe's programs store 255 for no ink.
Bitmap from_cmyk(const Bitmap& inks, bool adobe, const std::filesystem::path& file) {
  Bitmap bitmap = blank_bitmap(inks.size, 3, Precision::kByte, file);
  const auto paper_left = [&](std::size_t i) { return std::to_integer<int>(adobe ? inks.texels[i] : ~inks.texels[i]); };
  for (std::size_t i = 0; i < bitmap.texels.size(); ++i) {
    const std::size_t texel = i / 3 * 4;
    bitmap.texels[i] = static_cast<std::byte>((paper_left(texel + i % 3) * paper_left(texel + 3) + 127) / 255);
  }
  return bitmap;
}

}  // namespace

Bitmap decode_jpeg(std::string_view bytes, const std::filesystem::path& file) {
  Faults faults{file};
  jpeg_decompress_struct codec{};
  codec.err = &faults;
  jpeg_create_decompress(&codec);
  const std::unique_ptr<jpeg_decompress_struct, void (*)(j_decompress_ptr)> owner{&codec, jpeg_destroy_decompress};

  jpeg_mem_src(&codec, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
  jpeg_read_header(&codec, TRUE);
  const Size size = checked_size(codec.image_width, codec.image_height, file);
  require_room(codec, size, bytes, file);
  jpeg_progress_mgr progress{};
  progress.progress_monitor = Faults::on_progress;
  codec.progress = &progress;
  jpeg_start_decompress(&codec);

  Bitmap bitmap = blank_bitmap(size, codec.output_components, Precision::kByte, file);
  while (codec.output_scanline < codec.output_height) {
    auto* row = row_of<JSAMPLE>(bitmap, codec.output_scanline);
    jpeg_read_scanlines(&codec, &row, 1);
  }
  if (codec.out_color_space == JCS_CMYK) return from_cmyk(bitmap, codec.saw_Adobe_marker, file);
  return bitmap;
}

std::string encode_jpeg(const Bitmap& bitmap, const std::filesystem::path& file, const std::string& note) {
  Faults faults{file};
  jpeg_compress_struct codec{};
  codec.err = &faults;
  jpeg_create_compress(&codec);
  const std::unique_ptr<jpeg_compress_struct, void (*)(j_compress_ptr)> owner{&codec, jpeg_destroy_compress};

  unsigned char* buffer = nullptr;
  unsigned long length = 0;
  jpeg_mem_dest(&codec, &buffer, &length);
  codec.image_width = bitmap.size.width;
  codec.image_height = bitmap.size.height;
  codec.input_components = 3;
  codec.in_color_space = JCS_RGB;
  jpeg_set_defaults(&codec);
  jpeg_set_quality(&codec, kQuality, TRUE);
  codec.comp_info[0].h_samp_factor = codec.comp_info[0].v_samp_factor = 1;  // 4:4:4

  jpeg_start_compress(&codec, TRUE);
  if (!note.empty()) jpeg_write_marker(&codec, JPEG_COM, reinterpret_cast<const JOCTET*>(note.data()), note.size());
  while (codec.next_scanline < codec.image_height) {
    auto* row = const_cast<JSAMPLE*>(row_of<JSAMPLE>(bitmap, codec.next_scanline));
    jpeg_write_scanlines(&codec, &row, 1);
  }
  jpeg_finish_compress(&codec);
  const std::unique_ptr<unsigned char, void (*)(void*)> encoded{buffer, std::free};
  return {reinterpret_cast<const char*>(buffer), length};
}

}  // namespace sfumato
