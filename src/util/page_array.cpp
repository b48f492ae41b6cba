#include "util/page_array.hpp"

#include <sys/mman.h>

#include <new>

namespace sfumato {
namespace {

constexpr std::size_t kCacheLine = 64;
constexpr std::size_t kHugePage = 2 << 20;

}  // namespace

void prefer_huge_pages(void* memory, std::size_t bytes) {
  if (std::align(kHugePage, kHugePage, memory, bytes) != nullptr) {
    madvise(memory, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
  }
}

void* allocate_pages(std::size_t bytes) {
  const std::size_t alignment = bytes < kHugePage ? kCacheLine : kHugePage;
  bytes = (bytes / alignment + 1) * alignment;
  void* const memory = std::aligned_alloc(alignment, bytes);
  if (memory == nullptr) throw std::bad_alloc{};
  prefer_huge_pages(memory, bytes);
  return memory;
}

}  // namespace sfumato
