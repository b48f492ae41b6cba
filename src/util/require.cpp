#include "util/require.hpp"

#include <fmt/format.h>

#include "util/resources.hpp"

namespace sfumato {

void require_at_most(double count, std::int64_t limit, std::string_view items, const Location& where) {
  if (count <= static_cast<double>(limit)) return;
  throw Error{{where, fmt::format("there are {:.0f} {}, and the limit is {}", count, items, limit),
               "if that is right, split or simplify it; if not, export it again"}};
}

void require_memory(double bytes, std::string_view purpose, const Location& where) {
  constexpr double kMegabyte = 1e6;
  if (bytes < 32 * kMegabyte) return;  // asking takes longer than allocating
  const double spare = spare_memory();
  if (bytes <= spare) return;
  throw Error{{where,
               fmt::format("there is not enough memory for {}: it takes {:.0f} MB, and {:.0f} MB are left", purpose,
                           bytes / kMegabyte, spare / kMegabyte),
               "make it smaller, or allow the process more memory"}};
}

}  // namespace sfumato
