#pragma once

#include <filesystem>
#include <functional>
#include <stdexcept>
#include <string>

namespace sfumato {

/// A place in the input. Any part may be missing.
struct Location {
  std::filesystem::path file{};
  int line = 0;        ///< From 1; 0 if the file has no lines.
  int column = 0;      ///< From 1, in characters.
  int length = 0;      ///< Characters to underline.
  std::string text{};  ///< The line itself.
};

/// Where something is amiss, what it is, and what to do about it.
struct Diagnostic {
  Location where{};
  std::string problem{};
  std::string remedy{};
};

/// The diagnostic as a compiler would print it. `severity` is "error" or "warning".
std::string to_string(const Diagnostic& diagnostic, const std::string& severity);

/// A fault in the input or in writing. `what()` is the whole message.
class Error : public std::runtime_error {
 public:
  explicit Error(Diagnostic diagnostic);
  [[nodiscard]] const Diagnostic& diagnostic() const { return diagnostic_; }

 private:
  Diagnostic diagnostic_;
};

/// Receives what is amiss but need not stop the work. Never called from two threads at once.
using WarningHandler = std::function<void(const Diagnostic&)>;

/// The default handler: prints to standard error.
void print_warning(const Diagnostic& warning);

/// Asked often while files are read and while a scene is posed and built, from several threads at once. It must be
/// quick, and must not throw. Returning false makes the call throw Interrupted.
using CarryOn = std::function<bool()>;

/// Unwinds work that the caller asked to stop. It is not a fault, so handlers of std::exception let it pass.
struct Interrupted {};

}  // namespace sfumato
