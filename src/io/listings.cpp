#include "io/file.hpp"
#include "io/parse.hpp"

namespace sfumato {

namespace fs = std::filesystem;

const Listings::ByLowerCase& Listings::entries_of(const fs::path& folder) const {
  const std::scoped_lock lock{mutex_};
  const auto [entry, is_new] = folders_.try_emplace(folder);
  if (!is_new) return entry->second;
  std::error_code fault;
  for (fs::directory_iterator item{folder, fault}; !fault && item != fs::directory_iterator{}; item.increment(fault)) {
    fs::path& chosen = entry->second[lower_case(item->path().filename().string())];
    if (chosen.empty() || item->path() < chosen) chosen = item->path();
  }
  return entry->second;
}

fs::path Listings::as_on_disk(const fs::path& file) const {
  std::error_code ignored;
  if (fs::exists(file, ignored)) return file;
  fs::path found;
  for (const fs::path& step : file) {
    if (fs::exists(found / step, ignored)) {
      found /= step;
      continue;
    }
    const ByLowerCase& entries = entries_of(found);
    const auto entry = entries.find(lower_case(step.string()));
    if (entry == entries.end()) return {};
    found = entry->second;
  }
  return found;
}

fs::path Listings::respelt(const fs::path& file) const {
  std::error_code ignored;
  if (fs::exists(file, ignored)) return file;
  const fs::path found = as_on_disk(fs::absolute(file, ignored));
  return found.empty() ? file : found;
}

}  // namespace sfumato
