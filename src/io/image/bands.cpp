#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <utility>

#include "io/image/codecs.hpp"

namespace sfumato {

void encode_in_bands(int height, int rows_in_band, const std::function<std::string(int, int)>& encode,
                     const std::function<void(const std::string&)>& append) {
  if (height <= rows_in_band) return append(encode(0, height));

  int next = 0;
  const auto take_band = [&](tbb::flow_control& flow) {
    if (next >= height) flow.stop();
    return std::exchange(next, next + rows_in_band);
  };
  const auto encode_band = [&](int first) { return encode(first, std::min(first + rows_in_band, height)); };
  using Mode = tbb::filter_mode;
  tbb::parallel_pipeline(2 * tbb::this_task_arena::max_concurrency(),
                         tbb::make_filter<void, int>(Mode::serial_in_order, take_band) &
                             tbb::make_filter<int, std::string>(Mode::parallel, encode_band) &
                             tbb::make_filter<std::string, void>(Mode::serial_in_order, append));
}

}  // namespace sfumato
