// STL: flat triangles, as text or binary. Their stored normals are often wrong, and are not used.
#include "geometry/polygon_mesh.hpp"
#include "geometry/welder.hpp"
#include "io/model/formats.hpp"
#include "io/parse.hpp"
#include "io/text.hpp"
#include "util/stop.hpp"

namespace sfumato {
namespace {

constexpr std::size_t kHeaderBytes = 84;
constexpr std::size_t kFacetBytes = 50;
constexpr FaceStyle kFacet{.smoothing = FaceStyle::kFlat};

std::size_t binary_size(std::string_view bytes) {
  if (bytes.size() < kHeaderBytes) return kHeaderBytes;
  return kHeaderBytes + kFacetBytes * load<std::uint32_t>(&bytes[kHeaderBytes - 4], std::endian::little);
}

/// Whether the file is text. A binary one may start with "solid" too, but has a zero byte near its start.
bool is_text(std::string_view bytes) {
  const std::string start = lower_case(bytes.substr(0, 4 * kHeaderBytes));
  const auto has = [&](const char* word) { return start.find(word) != std::string::npos; };
  return bytes.size() != binary_size(bytes) && (has("solid") || has("facet")) &&
         start.find('\0', 80) == std::string::npos;
}

/// Adds a corner, welded to any earlier one at its position: STL repeats a vertex for each facet that has it.
FaceCorner add_corner(const Vec3<double>& place, PolygonMesh& polygons, Welder& welder) {
  const auto newest = static_cast<std::uint32_t>(polygons.positions.size());
  polygons.positions.push_back(place);
  const std::uint32_t first = welder.first_equal(newest);
  if (first != newest) polygons.positions.pop_back();
  return {first};
}

PolygonMesh read_binary(std::string_view bytes, const std::filesystem::path& file, const WarningHandler& warn) {
  std::size_t size = binary_size(bytes);
  if (bytes.size() < size) throw cut_off(file, size, bytes.size());
  if (size == kHeaderBytes) size = bytes.size();  // a writer that streams leaves the count at 0
  if (const std::string_view rest = bytes.substr(size);
      rest.size() >= kFacetBytes && rest.find_first_not_of('\0') != std::string_view::npos) {
    warn(left_over(file, rest.size()));
  }

  const std::size_t count = (size - kHeaderBytes) / kFacetBytes;
  const std::size_t vertices = count / 2 + 2;  // of a closed surface
  require_room_for_mesh(vertices, count, file);
  PolygonMesh polygons;
  polygons.reserve(vertices * 9 / 8, count);
  Welder welder{polygons.positions, vertices};
  for (std::size_t facet = 0; facet < count; ++facet) {
    check_stop_in_loop();
    const auto number = [&](std::size_t i) {
      return load<float>(&bytes[kHeaderBytes + facet * kFacetBytes + i * sizeof(float)], std::endian::little);
    };
    const auto corner = [&](std::size_t i) {
      return add_corner({number(i), number(i + 1), number(i + 2)}, polygons, welder);
    };
    polygons.add_polygon(std::array{corner(3), corner(6), corner(9)}, kFacet);
  }
  return polygons;
}

PolygonMesh read_text(const Text& text, const WarningHandler& warn) {
  PolygonMesh polygons;
  Welder welder{polygons.positions, 0};
  std::vector<FaceCorner> loop;
  bool closed = false;
  std::string_view rest = text.all();
  const auto number = [&] { return text.number<double>(take_word(rest)); };
  for (std::string_view word = take_word(rest); !word.empty(); word = take_word(rest)) {
    check_stop_in_loop();
    const std::string keyword = lower_case(word);
    if (keyword == "vertex") {
      loop.push_back(add_corner({number(), number(), number()}, polygons, welder));
    } else if (keyword == "endloop" || keyword == "endfacet") {
      polygons.add_polygon(loop, kFacet);
      loop.clear();
    } else if (keyword == "solid" || keyword == "endsolid") {
      closed = keyword == "endsolid";
      std::string_view ahead = rest;
      if (lower_case(take_line(ahead).substr(0, 512)).find(" outer loop") == std::string::npos)
        rest = ahead;  // its name
    }
  }
  if (!loop.empty()) throw Error{{text.locate(rest), "the file is cut off inside a facet", kCopyAgain}};
  if (!closed) warn({{text.file()}, "there is no 'endsolid', so the file may be cut off", kCopyAgain});
  return polygons;
}

}  // namespace

Model read_stl(std::string_view bytes, const ModelFiles& files, const WarningHandler& warn) {
  const std::filesystem::path& file = files.model();
  PolygonMesh polygons = is_text(bytes) ? read_text(Text{bytes, file}, warn) : read_binary(bytes, file, warn);
  Model model{.file = file, .up = UpAxis::kZ};
  model.nodes.push_back(to_node(std::move(polygons), model));
  return model;
}

}  // namespace sfumato
