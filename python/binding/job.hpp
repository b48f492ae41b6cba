#pragma once

#include <sys/eventfd.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <exception>
#include <functional>
#include <system_error>
#include <thread>
#include <vector>

#include "binding.hpp"
#include "sfumato/render.hpp"
#include "sfumato/threads.hpp"

namespace sfumato::python {

/// One call of the library, on a thread of its own, which never touches Python.
///
/// The caller waits in Python, on descriptor(), so the GIL is free and signals are seen. And once all jobs are joined,
/// no living thread has called the library, which end_threads() needs.
class Job {
 public:
  /// `work` takes a Monitor. It must own all that it uses.
  template <class Work>
  static Job* start(Work work) {
    keep_threads();
    std::unique_ptr<Job> job{new Job};
    job->thread_ = std::thread{[self = job.get(), work = std::move(work)] { self->run(work); }};
    return job.release();
  }

  ~Job() {
    cancel();
    join();
    close(descriptor_);
  }

  /// Can be read once the work is over.
  [[nodiscard]] int descriptor() const { return descriptor_; }
  [[nodiscard]] double progress() const { return progress_; }
  /// Ends a render with the picture so far.
  void stop() { stopped_ = true; }
  /// Also ends loading and building. The result may then be Interrupted.
  void cancel() { stopped_ = cancelled_ = true; }
  void join() {
    if (thread_.joinable()) thread_.join();
  }

  const std::vector<Diagnostic>& warnings() {
    join();
    return warnings_;
  }

  /// Hands over what the work returned, or throws what it threw.
  nb::object result() {
    join();
    if (fault_) std::rethrow_exception(fault_);
    return std::exchange(deliver_, {})();
  }

 private:
  Job() {
    if (descriptor_ < 0) throw std::system_error{errno, std::generic_category(), "cannot start a job"};
  }

  void run(const auto& work) {
    const auto on_progress = [this](double done) {
      progress_ = done;
      return !stopped_;
    };
    try {
      const Monitor monitor{on_progress,
                            [this](const Diagnostic& warning) { warnings_.push_back(warning); },
                            {},
                            [this] { return !cancelled_; }};
      deliver_ = [value = work(monitor)]() mutable { return nb::cast(std::move(value)); };
    } catch (...) {
      fault_ = std::current_exception();
    }
    eventfd_write(descriptor_, 1);
  }

  int descriptor_ = eventfd(0, EFD_CLOEXEC);
  std::atomic<double> progress_ = 0;
  std::atomic<bool> stopped_ = false;
  std::atomic<bool> cancelled_ = false;
  std::vector<Diagnostic> warnings_;
  std::exception_ptr fault_;
  std::function<nb::object()> deliver_;
  std::thread thread_;
};

}  // namespace sfumato::python
