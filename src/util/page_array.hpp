#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <span>
#include <type_traits>

namespace sfumato {

/// Asks Linux for huge pages under this memory. They take far fewer page faults to fill, and TLB misses to read.
void prefer_huge_pages(void* memory, std::size_t bytes);

/// Uninitialised memory that starts on a cache line and prefers huge pages. Release it with std::free.
void* allocate_pages(std::size_t bytes);

/// A large array whose items start uninitialised, so that the threads which fill it also take its page faults.
template <class T>
  requires std::is_trivially_copyable_v<T>
class PageArray {
 public:
  PageArray() = default;
  explicit PageArray(std::size_t size) : items_(static_cast<T*>(allocate_pages(size * sizeof(T)))), size_(size) {}

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] T* data() const { return items_.get(); }
  [[nodiscard]] std::span<T> span() const { return {data(), size_}; }
  T& operator[](std::size_t index) const { return data()[index]; }

 private:
  struct Free {
    void operator()(void* memory) const { std::free(memory); }
  };

  std::unique_ptr<T, Free> items_;
  std::size_t size_ = 0;
};

}  // namespace sfumato
