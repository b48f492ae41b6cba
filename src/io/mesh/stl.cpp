// STL: flat triangles, as text or binary. Their stored normals are often wrong, and are not used.
#include "io/mesh/readers.hpp"
#include "io/mesh/surface.hpp"
#include "io/mesh/text.hpp"

namespace sfumato {
namespace {

constexpr std::size_t kHeaderBytes = 84;
constexpr std::size_t kFacetBytes = 50;
constexpr FaceStyle kFacet{.smoothing = FaceStyle::kFlat};

std::size_t binary_size(std::string_view bytes) {
  if (bytes.size() < kHeaderBytes) return kHeaderBytes;
  return kHeaderBytes + kFacetBytes * load<std::uint32_t>(&bytes[kHeaderBytes - 4], std::endian::little);
}

/// Binary files may start with "solid" too, but their count or their first facets hold a zero byte.
bool is_text(std::string_view bytes) {
  const std::string start = lower_case(bytes.substr(0, 4 * kHeaderBytes));
  return bytes.size() != binary_size(bytes) && start.find("solid") != std::string::npos &&
         start.find('\0', 80) == std::string::npos;
}

Surface read_binary(std::string_view bytes, const std::filesystem::path& file) {
  std::size_t size = binary_size(bytes);
  if (bytes.size() < size) throw cut_off(file, size, bytes.size());
  if (size == kHeaderBytes) size = bytes.size();  // a writer that streams leaves the count at 0

  const std::size_t count = (size - kHeaderBytes) / kFacetBytes;
  Surface surface;
  surface.positions.reserve(3 * count);
  surface.triangles.reserve(count);
  for (std::uint32_t facet = 0; facet < count; ++facet) {
    const auto number = [&](std::size_t i) {
      return load<float>(&bytes[kHeaderBytes + facet * kFacetBytes + i * sizeof(float)], std::endian::little);
    };
    for (const std::size_t i : {3, 6, 9}) surface.positions.push_back({number(i), number(i + 1), number(i + 2)});
    surface.triangles.push_back({{Corner{3 * facet}, Corner{3 * facet + 1}, Corner{3 * facet + 2}}, kFacet});
  }
  return surface;
}

Surface read_text(const Text& text, const WarningHandler& warn) {
  Surface surface;
  std::vector<Corner> loop;
  bool closed = false;
  std::string_view rest = text.all();
  const auto number = [&] { return text.number<double>(take_word(rest)); };
  for (std::string_view word = take_word(rest); !word.empty(); word = take_word(rest)) {
    const std::string keyword = lower_case(word);
    if (keyword == "vertex") {
      loop.push_back({std::uint32_t(surface.positions.size())});
      surface.positions.push_back({number(), number(), number()});
    } else if (keyword == "endloop" || keyword == "endfacet") {
      surface.add_polygon(loop, kFacet);
      loop.clear();
    } else if (keyword == "solid" || keyword == "endsolid") {
      closed = keyword == "endsolid";
      take_line(rest);  // its name
    }
  }
  if (!loop.empty()) throw Error{{text.locate(rest), "the file is cut off inside a facet", "copy or export it again"}};
  if (!closed) warn({{text.file()}, "there is no 'endsolid', so the file may be cut off", "copy or export it again"});
  return surface;
}

}  // namespace

Model read_stl(std::string_view bytes, const std::filesystem::path& file, const WarningHandler& warn) {
  Surface surface = is_text(bytes) ? read_text(Text{bytes, file}, warn) : read_binary(bytes, file);
  const std::vector<std::uint32_t> shared = first_equal_positions(surface.positions);
  for (Triangle& triangle : surface.triangles) {
    for (Corner& corner : triangle.corners) corner.position = shared[corner.position];
  }
  Model model{.file = file, .up = UpAxis::kZ};
  model.nodes.push_back(to_node(std::move(surface), model));
  return model;
}

}  // namespace sfumato
