#pragma once

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <span>
#include <string_view>
#include <utility>

#include "util/stop.hpp"

namespace sfumato {

/// Owns an open file or one end of a pipe.
class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { close(); }

  [[nodiscard]] int number() const { return number_; }
  [[nodiscard]] bool is_open() const { return number_ >= 0; }
  void close() {
    if (is_open()) ::close(std::exchange(number_, -1));
  }

  /// Fills all of `bytes`. If it cannot, errno says why, and is 0 if they ran out.
  [[nodiscard]] bool read(std::span<char> bytes) const {
    while (!bytes.empty()) {
      check_stop();
      errno = 0;
      const ssize_t count = ::read(number_, bytes.data(), std::min(bytes.size(), kBytesPerRead));
      if (count <= 0 && errno != EINTR) return false;
      bytes = bytes.subspan(std::max<ssize_t>(count, 0));
    }
    return true;
  }

  [[nodiscard]] bool write(std::string_view bytes) const {
    while (!bytes.empty()) {
      const ssize_t count = ::write(number_, bytes.data(), bytes.size());
      if (count < 0 && errno != EINTR) return false;
      bytes.remove_prefix(std::max<ssize_t>(count, 0));
    }
    return true;
  }

 private:
  static constexpr std::size_t kBytesPerRead = 1 << 24;

  int number_;
};

}  // namespace sfumato
