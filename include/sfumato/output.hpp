#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "sfumato/image.hpp"

namespace sfumato {

/// Writes the file whole or not at all: if this throws Error, or the process dies, an earlier file is still there.
void write_file(const std::filesystem::path& file, std::string_view bytes);

/// Throws what write_file would for this path, and leaves any file there as it is.
void check_output_path(const std::filesystem::path& file);

/// The bytes that write_image would put in a file of this name.
std::string encode_image(const std::filesystem::path& file, const Image& image, const Display& display,
                         const std::string& note = "");

/// As write_image, with a line of text as the picture's comment. A PFM has no place for one, so there it is the
/// extended attribute `user.comment`, if the file system has those.
void write_image(const std::filesystem::path& file, const Image& image, const Display& display,
                 const std::string& note);

/// Whether the file is there, and was written with this note.
bool has_note(const std::filesystem::path& file, const std::string& note);

/// The bytes of sRGB that a PNG would hold: 4 channels with straight alpha, or 3 as that looks on a white page.
Bitmap to_bitmap(const Image& image, const Display& display, int channels);

/// The comment of a finished picture that has no Renderer::stamp().
inline constexpr const char* kFinishedNote = "Sfumato: finished";

/// Whether the file is a picture with one of Sfumato's comments, or a PNG, an EXR with a frame's metadata, a shard, a
/// checkpoint, or the JSON of statistics or metadata as Sfumato lays them out.
bool is_own_output(const std::filesystem::path& file);

/// Whether the file is a picture that Sfumato marked as unfinished.
bool is_unfinished_picture(const std::filesystem::path& file);

}  // namespace sfumato
