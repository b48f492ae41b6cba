// Geomview's OFF: counts, then a vertex a line, then a face a line. Letters before "OFF" say what else a vertex has.
#include "geometry/polygon_mesh.hpp"
#include "io/model/formats.hpp"
#include "io/parse.hpp"
#include "io/text.hpp"
#include "util/stop.hpp"

namespace sfumato {
namespace {

class OffReader {
 public:
  explicit OffReader(const Text& text) : text_(text), rest_(text.all()) {}

  PolygonMesh read() {
    next_line();
    const std::size_t keyword = line_.find("OFF");
    if (keyword != std::string_view::npos) {
      letters_ = line_.substr(0, keyword);
      line_.remove_prefix(keyword + 3);  // ModelNet's counts follow with no space
      if (!has_arguments(1)) next_line();
    }
    if (letters_.find_first_of("4n") != std::string_view::npos || trimmed(line_).starts_with("BINARY")) {
      throw Error{{{text_.file()}, "only OFF files of text, in three dimensions, can be read", "export it as PLY"}};
    }
    const auto vertices = take<std::uint32_t>();
    const auto faces = take<std::uint32_t>();
    for (std::uint32_t i = 0; i < vertices; ++i) read_vertex();
    for (std::uint32_t i = 0; i < faces; ++i) read_face();
    while (!rest_.empty()) {
      line_ = take_line(rest_);
      if (!has_arguments(4)) continue;  // edges may follow
      throw Error{{text_.locate(line_), "the file has more lines than its counts say", "export it again"}};
    }
    polygons_.paint_triangles(triangle_colors_);
    return std::move(polygons_);
  }

 private:
  [[nodiscard]] bool has(char letter) const { return letters_.find(letter) != std::string_view::npos; }

  [[nodiscard]] bool has_arguments(int count) const {
    std::string_view ahead = line_;
    while (count > 0 && !take_argument(ahead).empty()) --count;
    return count == 0;
  }

  void next_line() {
    do {
      check_stop_in_loop();
      if (rest_.empty()) {
        throw Error{{text_.locate(rest_), "the file is cut off: it has fewer lines than its counts say", kCopyAgain}};
      }
      line_ = take_line(rest_);
    } while (!has_arguments(1));
  }

  template <class T>
  T take() {
    return text_.number<T>(take_argument(line_));
  }
  Vec3<double> take_vector() { return {take<double>(), take<double>(), take<double>()}; }

  void read_vertex() {
    next_line();
    polygons_.positions.push_back(take_vector());
    if (has('N')) polygons_.normals.push_back(cast<float>(take_vector()));
    if (has('C')) polygons_.colors.push_back(to_array(cast<float>(take_vector())));
  }

  void read_face() {
    next_line();
    corners_.clear();
    for (auto left = take<std::uint32_t>(); left > 0; --left) {
      const std::string_view word = take_argument(line_);
      const auto index = text_.number<std::uint32_t>(word);
      if (index >= polygons_.positions.size())
        throw no_such_vertex(text_.locate(word), index, polygons_.positions.size());
      corners_.push_back({.position = index, .normal = has('N') ? index : kAbsent});
    }
    polygons_.add_polygon(corners_, {});
    if (has_arguments(3)) triangle_colors_.resize(polygons_.triangle_count(), to_array(cast<float>(take_vector())));
  }

  const Text& text_;
  std::string_view rest_;
  std::string_view line_;
  std::string_view letters_;
  PolygonMesh polygons_;
  std::vector<FaceCorner> corners_;
  std::vector<Float3> triangle_colors_;
};

}  // namespace

Model read_off(std::string_view bytes, const ModelFiles& files, const WarningHandler& /*warn*/) {
  const Text text{bytes, files.model()};
  Model model{.file = files.model()};
  model.nodes.push_back(to_node(OffReader{text}.read(), model));
  return model;
}

}  // namespace sfumato
