#include <fmt/format.h>
#include <meshoptimizer.h>

#include "io/gltf/document.hpp"
#include "util/stop.hpp"

namespace sfumato::gltf {
namespace {

/// Only version 1.0 of the library is sure to know all that KHR_meshopt_compression adds to the older extension.
constexpr std::string_view kRemedy =
    MESHOPTIMIZER_VERSION >= 1000
        ? kExportAgain
        : "if the file uses KHR_meshopt_compression, build Sfumato with meshoptimizer 1.0 or later; or export it again";

// meshoptimizer asserts on a stride or a count that does not suit it, so each is checked first.
using Decoder = int (*)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t);
using FilterFunction = void (*)(void*, std::size_t, std::size_t);

Decoder decoder_for(const Json& mode, std::size_t count, std::size_t stride) {
  const std::string_view name = mode.text();
  const bool holds_indices = stride == 2 || stride == 4;
  if (name == "ATTRIBUTES" && stride % 4 == 0 && stride > 0 && stride <= 256) return meshopt_decodeVertexBuffer;
  if (name == "TRIANGLES" && holds_indices && count % 3 == 0) return meshopt_decodeIndexBuffer;
  if (name == "INDICES" && holds_indices) return meshopt_decodeIndexSequence;
  mode.fail(fmt::format("is '{}', which cannot decode {} elements of {} bytes", name, count, stride));
}

FilterFunction filter_for(const Json& filter, std::size_t stride) {
  const std::string_view name = filter.text("NONE");
  const bool has_four_parts = stride == 4 || stride == 8;
  if (name == "NONE") return nullptr;
  if (name == "OCTAHEDRAL" && has_four_parts) return meshopt_decodeFilterOct;
  if (name == "QUATERNION" && stride == 8) return meshopt_decodeFilterQuat;
  if (name == "EXPONENTIAL" && stride % 4 == 0) return meshopt_decodeFilterExp;
#if MESHOPTIMIZER_VERSION >= 1000
  if (name == "COLOR" && has_four_parts) return meshopt_decodeFilterColor;
#endif
  filter.fail(fmt::format("is '{}', which cannot be applied to elements of {} bytes", name, stride), kRemedy);
}

}  // namespace

Json meshopt_of(const Json& view) {
  const Json older = view.extension("EXT_meshopt_compression");
  return older ? older : view.extension("KHR_meshopt_compression");
}

std::string decode_meshopt(const Json& extension, std::string_view compressed) {
  check_stop();
  const std::size_t count = extension["count"].whole();
  const std::size_t stride = extension["byteStride"].whole();
  const Decoder decode = decoder_for(extension["mode"], count, stride);
  const FilterFunction filter = filter_for(extension["filter"], stride);

  std::string bytes(count * stride, '\0');
  const auto* source = reinterpret_cast<const unsigned char*>(compressed.data());
  if (decode(bytes.data(), count, stride, source, compressed.size()) != 0) {
    extension.fail("cannot be decompressed", kRemedy);
  }
  if (filter != nullptr) filter(bytes.data(), count, stride);
  return bytes;
}

}  // namespace sfumato::gltf
