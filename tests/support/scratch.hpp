#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>

#include "sfumato/error.hpp"

namespace sfumato::test {

/// The fuzzers start from the files that the tests make, which go to the folder that SFUMATO_SEEDS names.
inline void keep_as_seed(std::string_view bytes, const std::string& extension) {
  const char* folder = std::getenv("SFUMATO_SEEDS");
  if (folder == nullptr) return;
  const std::string name = std::to_string(std::hash<std::string_view>{}(bytes)) + extension;
  std::ofstream(std::filesystem::path{folder} / name, std::ios::binary) << bytes;
}

/// A folder that lasts as long as one test.
class Scratch {
 public:
  Scratch() {
    std::string name = (std::filesystem::temp_directory_path() / "sfumato-XXXXXX").string();
    folder_ = mkdtemp(name.data());
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

  std::filesystem::path operator/(const std::filesystem::path& name) const { return folder_ / name; }

  /// Makes a file, and any folders on the way to it.
  std::filesystem::path write(const std::filesystem::path& name, std::string_view bytes) {
    const std::filesystem::path file = folder_ / name;
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << bytes;
    keep_as_seed(bytes, name.extension().string());
    return file;
  }

 private:
  std::filesystem::path folder_;
};

/// The folder of public models and maps, if SFUMATO_TEST_DATA names one. Tests skip without it.
inline std::optional<std::filesystem::path> test_data() {
  const char* folder = std::getenv("SFUMATO_TEST_DATA");
  if (folder == nullptr || !std::filesystem::is_directory(folder)) return std::nullopt;
  return folder;
}

/// Passes if `action` throws an Error whose message has `words` in it.
template <class Action>
testing::AssertionResult fails_with(std::string_view words, Action action) {
  try {
    action();
  } catch (const Error& error) {
    if (std::string_view{error.what()}.find(words) != std::string_view::npos) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "the message is: " << error.what();
  }
  return testing::AssertionFailure() << "nothing was thrown";
}

}  // namespace sfumato::test
