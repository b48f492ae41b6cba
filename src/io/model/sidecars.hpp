// The files that a model names, found without loading it.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <set>
#include <string>

#include "io/model_files.hpp"
#include "sfumato/error.hpp"
#include "util/stop.hpp"

namespace sfumato {

using FileNames = std::set<std::string>;

/// The names as they are written, by the file that they are written in: the model, or one of its MTL files.
using Sidecars = std::map<std::filesystem::path, FileNames>;

using PlaceVisitor = std::function<void(const std::filesystem::path&)>;

/// Every texture, buffer and MTL file, used or not. A damaged file gives the names that can be made out.
Sidecars sidecars_of(const ModelFiles& files);

/// Visits each path at which one of them is, or would be found. A UDIM texture gives the tiles that exist, and its
/// paths with kTileMark in them.
void for_each_place(const Sidecars& sidecars, const ModelFiles& files, const PlaceVisitor& visit);

/// Runs `search`, and keeps what it found before any fault. The model's reader reports the fault.
void despite_faults(const auto& search) {
  try {
    search();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
  }
}

/// Calls `take` with all that follows each occurrence of `word`, and goes on after what it takes off that.
void after_each(std::string_view text, std::string_view word, const auto& take) {
  for (std::size_t at = 0; (at = text.find(word)) != std::string_view::npos; take(text)) {
    check_stop_in_loop();
    text.remove_prefix(at + word.size());
  }
}

}  // namespace sfumato
