#pragma once

#include <string>

#include "sfumato/render.hpp"

namespace sfumato::cli {

/// The statistics of all the frames of one input. Rays and seconds add up; the noise is that of the worst frame.
class RunStatistics {
 public:
  RunStatistics() = default;
  explicit RunStatistics(const Frame& frame) : total_(frame.statistics), size_(frame.color.size), frames_(1) {}

  /// Serialises the statistics for another process.
  [[nodiscard]] std::string to_message() const;
  static RunStatistics from_message(const std::string& message);

  void add(const RunStatistics& other);
  void add_seconds(const std::string& stage, double seconds);

  /// What `--stats` writes.
  [[nodiscard]] std::string to_json() const;

  /// Size, rays and time, for the closing line.
  [[nodiscard]] std::string summary(double seconds) const;

  [[nodiscard]] int frames() const { return frames_; }

 private:
  Statistics total_;
  Size size_;
  int frames_ = 0;
};

}  // namespace sfumato::cli
