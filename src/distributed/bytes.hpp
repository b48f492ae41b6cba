// Plain records to bytes and back, for checkpoints, pickles and messages between processes.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sfumato/error.hpp"

namespace sfumato {

static_assert(std::endian::native == std::endian::little, "checkpoints are little-endian");

template <class T>
concept Plain = std::is_trivially_copyable_v<T>;

template <Plain T>
std::string_view bytes_of(std::span<const T> records) {
  return {reinterpret_cast<const char*>(records.data()), records.size_bytes()};
}

template <Plain T>
std::string_view bytes_of(const T& record) {
  return bytes_of(std::span{&record, 1});
}

/// What comes before an array's records.
struct ArrayHead {
  std::uint64_t record_size = 0;
  std::uint64_t count = 0;
};

template <Plain T>
void put_array(std::string& bytes, std::span<const T> records) {
  bytes += bytes_of(ArrayHead{sizeof(T), records.size()});
  bytes += bytes_of(records);
}

/// Appends a record as an array of one.
template <Plain T>
void put(std::string& bytes, const T& record) {
  put_array(bytes, std::span{&record, 1});
}

/// Takes back what was put. A record from an earlier release may be shorter: its last fields then keep their defaults.
class ByteReader {
 public:
  /// `fault` is thrown where the bytes do not hold what is asked for.
  ByteReader(std::string_view bytes, Diagnostic fault) : rest_(bytes), fault_(std::move(fault)) {}

  template <Plain T>
  std::vector<T> take_array() {
    ArrayHead head;
    expect(rest_.size() >= sizeof head);
    copy_into(head, sizeof head);
    expect(head.record_size > 0 && head.record_size <= sizeof(T) && head.count <= rest_.size() / head.record_size);
    std::vector<T> records(head.count);
    if (head.record_size == sizeof(T) && !records.empty()) {
      copy_into(records.front(), records.size() * sizeof(T));
    } else {
      for (T& record : records) copy_into(record, head.record_size);
    }
    return records;
  }

  template <Plain T>
  T take() {
    const std::vector<T> records = take_array<T>();
    expect(records.size() == 1);
    return records.front();
  }

  [[nodiscard]] bool is_at_end() const { return rest_.empty(); }

  void expect(bool condition) const {
    if (!condition) throw Error{fault_};
  }

 private:
  template <Plain T>
  void copy_into(T& record, std::size_t size) {
    std::memcpy(static_cast<void*>(&record), rest_.data(), size);
    rest_.remove_prefix(size);
  }

  std::string_view rest_;
  Diagnostic fault_;
};

}  // namespace sfumato
