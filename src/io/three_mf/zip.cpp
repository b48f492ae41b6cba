#include "io/three_mf/zip.hpp"

#include <fmt/format.h>
#include <zip.h>

#include <algorithm>
#include <utility>

#include "io/decompression_guard.hpp"
#include "io/parse.hpp"
#include "util/stop.hpp"

namespace sfumato {
namespace {

Error damaged(const std::filesystem::path& file, std::string_view reason) {
  return Error{{{file}, fmt::format("the file is cut off or damaged: {}", reason), kCopyAgain}};
}

zip* open_archive(std::string_view bytes, const std::filesystem::path& file) {
  zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr);
  if (zip* archive = zip_open_from_source(source, ZIP_RDONLY, nullptr)) return archive;
  zip_source_free(source);
  throw damaged(file, fmt::format("its {} bytes do not end with a ZIP archive's list of contents", bytes.size()));
}

}  // namespace

std::string Zip::key_of(std::string_view name) {
  std::string key = lower_case(percent_decoded(name));
  std::ranges::replace(key, '\\', '/');
  return key.substr(key.starts_with('/') ? 1 : 0);
}

Zip::Zip(std::string_view bytes, std::filesystem::path file)
    : file_(std::move(file)), archive_(open_archive(bytes, file_), zip_discard) {
  double total = 0;
  zip_stat_t member;
  for (std::uint64_t index = 0; zip_stat_index(archive_.get(), index, 0, &member) == 0; ++index) {
    members_[key_of(member.name)] = {index, member.size};
    total += static_cast<double>(member.size);
  }
  require_safe_decompression(total, static_cast<double>(bytes.size()), {file_});
}

std::string Zip::unpack(std::string_view name) const {
  const auto found = members_.find(key_of(name));
  if (found == members_.end()) {
    throw Error{{{file_}, fmt::format("the archive holds no '{:.200}'", name), "export the model again"}};
  }
  const auto [index, size] = found->second;
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> member{zip_fopen_index(archive_.get(), index, 0), zip_fclose};
  std::string plain(size, '\0');
  constexpr std::int64_t kBytesPerStep = 1 << 22;
  bool is_sound = member != nullptr;
  for (std::int64_t done = 0; is_sound && done < std::ssize(plain); done += kBytesPerStep) {
    check_stop();
    const std::int64_t step = std::min<std::int64_t>(kBytesPerStep, std::ssize(plain) - done);
    is_sound = zip_fread(member.get(), &plain[done], step) == step;
  }
  char beyond = 0;  // the checksum is checked by the read that finds the end
  if (!is_sound || zip_fread(member.get(), &beyond, 1) != 0) {
    throw damaged(file_, fmt::format("'{:.200}' cannot be unpacked", name));
  }
  return plain;
}

}  // namespace sfumato
