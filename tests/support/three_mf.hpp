#pragma once

#include <zlib.h>

#include <cstdint>
#include <map>
#include <string>

#include "support/scratch.hpp"

namespace sfumato::test {

/// A 3MF file, from the XML of its model and any other members by name. The layout is that of PKWARE's APPNOTE.TXT.
inline std::string as_3mf(std::string_view model, std::map<std::string, std::string> members = {}) {
  keep_as_seed(model, ".3mf");
  members["3D/3dmodel.model"] = model;
  members["_rels/.rels"] =
      R"(<Relationships><Relationship Target="/3D/3dmodel.model" Type="x/3dmodel"/></Relationships>)";

  const auto field = [](std::uint64_t value, std::size_t bytes) {
    return std::string(reinterpret_cast<const char*>(&value), bytes);
  };
  std::string files, list;
  for (const auto& [name, bytes] : members) {
    const auto checksum = crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
    const std::string header = field(20, 2) + field(0, 8) + field(checksum, 4) + field(bytes.size(), 4) +
                               field(bytes.size(), 4) + field(name.size(), 4);
    list.append("PK\1\2")
        .append(field(20, 2))
        .append(header)
        .append(10, '\0')
        .append(field(files.size(), 4))
        .append(name);
    files.append("PK\3\4").append(header).append(name).append(bytes);
  }
  const std::string count = field(members.size(), 2);
  return files + list + "PK\5\6" + field(0, 4) + count + count + field(list.size(), 4) + field(files.size(), 6);
}

}  // namespace sfumato::test
