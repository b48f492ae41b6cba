// The syntax of PLY files: a header that describes rows of numbers, and the rows, as text or binary.
#pragma once

#include <bit>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/text.hpp"

namespace sfumato {

enum class PlyType : std::uint8_t { kInt8, kUint8, kInt16, kUint16, kInt32, kUint32, kInt64, kUint64, kFloat, kDouble };

struct PlyProperty {
  std::string name{};  ///< In lower case.
  PlyType type{};
  std::optional<PlyType> length_type{};  ///< The type of a list's length. Empty for a single value.
};

struct PlyElement {
  std::string name{};  ///< In lower case.
  std::uint32_t count = 0;
  std::vector<PlyProperty> properties{};

  /// The first property that has any of these names.
  [[nodiscard]] std::optional<std::size_t> find(std::initializer_list<std::string_view> names) const;
};

/// The values of each property in one row.
class PlyRow {
 public:
  [[nodiscard]] std::span<const double> list(std::size_t property) const {
    return std::span{values_}.subspan(starts_[property], starts_[property + 1] - starts_[property]);
  }
  [[nodiscard]] double operator[](std::size_t property) const { return list(property).empty() ? 0 : list(property)[0]; }

 private:
  friend class PlyFile;
  std::vector<double> values_;  ///< As long as the longest row so far.
  std::vector<std::size_t> starts_;
};

class PlyFile {
 public:
  /// Reads the header, and throws if the file is too short for it: its counts are then safe to allocate.
  PlyFile(std::string_view bytes, const std::filesystem::path& file);

  [[nodiscard]] const std::vector<PlyElement>& elements() const { return elements_; }
  /// The texture files that MeshLab and photogrammetry programs name in comments.
  [[nodiscard]] const std::vector<std::string>& textures() const { return textures_; }

  /// Rows must be read in the file's order. Each lasts until the next is read.
  const PlyRow& read_row(const PlyElement& element);

  /// The bytes that follow the last row, not counting spaces and zeros.
  [[nodiscard]] std::size_t bytes_left() const;

  /// Where the last row ended.
  [[nodiscard]] Location place() const;

 private:
  void read_header_line(std::string_view keyword, std::string_view rest);
  [[nodiscard]] PlyType type_named(std::string_view word) const;
  [[nodiscard]] std::size_t least_size(std::size_t list_length) const;
  [[nodiscard]] Error too_short() const;
  void take(PlyType type, std::span<double> values);
  template <class T>
  void take_binary(std::span<double> values);
  std::size_t take_length(const PlyProperty& list);
  void end_line(const PlyElement& element);

  Text text_;
  std::string_view rest_;
  std::size_t header_size_ = 0;
  std::optional<std::endian> order_;  ///< The byte order of a binary file. Empty for text.
  std::vector<PlyElement> elements_;
  std::vector<std::string> textures_;
  PlyRow row_;
};

}  // namespace sfumato
