#include "distributed/bytes.hpp"
#include "distributed/shard_file.hpp"
#include "sfumato/merge.hpp"

namespace sfumato {

std::string pack_shard(const ShardData& shard) {
  const auto& [job, background, wants_denoising, features] = shard;  // does not compile if a member is left out
  std::string bytes;
  put(bytes, job);
  put(bytes, background);
  put<std::uint8_t>(bytes, wants_denoising);
  put_array<DenoisingFeatures>(bytes, features);
  return bytes;
}

std::shared_ptr<const ShardData> unpack_shard(std::string_view bytes) {
  ByteReader reader{bytes, {.problem = "these are not the bytes of a shard", .remedy = "render the shard again"}};
  return std::make_shared<ShardData>(ShardData{reader.take<Fingerprint>(), reader.take<std::optional<Color>>(),
                                               reader.take<std::uint8_t>() != 0,
                                               reader.take_array<DenoisingFeatures>()});
}

}  // namespace sfumato
