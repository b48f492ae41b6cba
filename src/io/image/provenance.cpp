
#include <string>
#include <string_view>

#include "io/file.hpp"
#include "io/image/codecs.hpp"
#include "sfumato/output.hpp"

namespace sfumato {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kNoteStart = "Sfumato: ";

bool holds(std::string_view bytes, std::string_view part) { return bytes.find(part) != std::string_view::npos; }

/// Editors keep a PNG's comment and put it elsewhere, so it counts only where encode_png() has it. Without a comment,
/// that encoder is known by its last IDAT chunk, which holds just the checksum.
bool is_own_png(std::string_view header, const std::filesystem::path& file) {
  constexpr std::size_t kFifthChunkType = 110;
  constexpr std::size_t kLastTwoChunks = 28;
  if (holds_at(header, kFifthChunkType, "tEXtComment\0Sfumato: "sv)) return true;
  if (!holds_at(header, kFifthChunkType, "IDAT\x78\1")) return false;
  const std::string bytes = read_file(file);
  return holds_at(bytes, bytes.size() - kLastTwoChunks, "\0\0\0\4IDAT"sv);
}

bool is_own_exr(std::string_view bytes) {
  constexpr std::string_view kComments = "comments\0string\0"sv;
  const std::size_t comments = bytes.find(kComments);
  return (comments != std::string_view::npos && holds_at(bytes, comments + kComments.size() + 4, kNoteStart)) ||
         holds(bytes, "sfumato\0string\0"sv) || holds(bytes, "sfumatoShard\0string\0"sv);
}

bool has_own_header(const std::filesystem::path& file) {
  constexpr std::size_t kLongestHeader = 1 << 16;
  constexpr std::size_t kJpegComment = 24;  // after the JFIF segment
  constexpr std::size_t kLongestPfmHeader = 32;
  const std::string bytes = read_file(file, kLongestHeader);
  if (bytes.starts_with("\x89PNG")) return is_own_png(bytes, file);
  if (bytes.starts_with(kExrSignature)) return is_own_exr(bytes);
  if (bytes.starts_with("\xff\xd8")) return holds_at(bytes, kJpegComment, kNoteStart);
  if (bytes.starts_with("PF\n")) {
    return holds(bytes.substr(0, kLongestPfmHeader), kMarkedPfmScale) || has_note(file, std::string{kNoteStart});
  }
  if (bytes.starts_with("{\n  \"size\": [")) {
    return holds(bytes, "\n  \"serial_seconds\": ") || holds(bytes, "\n  \"pose_at_open\": ");
  }
  return bytes.starts_with("#?RADIANCE\n# Sfumato: ") || bytes.starts_with("Sfumato checkpt\n");
}

}  // namespace

bool is_own_output(const std::filesystem::path& file) {
  try {
    return has_own_header(file);
  } catch (const Error&) {
    return false;
  }
}

bool is_unfinished_picture(const std::filesystem::path& file) {
  try {
    return has_note(file, "Sfumato: unfinished") && is_own_output(file);
  } catch (const Error&) {
    return false;
  }
}

}  // namespace sfumato
