#include "sfumato/threads.hpp"

#include <tbb/global_control.h>

#include <mutex>
#include <new>

namespace sfumato {
namespace {

std::mutex mutex;
tbb::task_scheduler_handle kept;

void attach() {
  if (!kept) kept = tbb::task_scheduler_handle{tbb::attach{}};
}

}  // namespace

void keep_threads() {
  const std::lock_guard lock{mutex};
  attach();
}

bool end_threads() {
  const std::lock_guard lock{mutex};
  attach();
  return tbb::finalize(kept, std::nothrow);
}

}  // namespace sfumato
