#include "pictures/scenes.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "sfumato/load.hpp"
#include "support/scratch.hpp"

namespace sfumato::test {
namespace {

constexpr int kSamplesInPicture = 16384;
constexpr const char* kMaterials = R"(
  material.white = { color = 1, specular = 0 }
  material.black = { color = 0, specular = 0 }
  material.glow = { color = 0, specular = 0, emission = 1 }
)";

}  // namespace

Scene scene_of(const std::string& toml, Size size) {
  Scene scene = load(Scratch{}.write("scene.toml", kMaterials + toml));
  Settings& settings = scene.settings;
  settings.size = size;
  settings.samples = settings.samples.value_or(kSamplesInPicture / (size.width * size.height));
  settings.filter = Filter::kBox;
  settings.adaptive = Adaptive::kOff;
  settings.denoise = false;
  settings.studio = Studio::kOff;
  if (!scene.camera.placement) {
    scene.camera.placement = Placement{.position = {0, 0, 5}};
    scene.camera.projection = Projection::kOrthographic;
    scene.camera.view_width = 2;
  }
  return scene;
}

Scene wall_in(const std::string& toml, Size size, const std::string& material) {
  Scene scene = scene_of(toml, size);
  scene.camera.placement->position = {0, 0, 0.01};
  scene.objects.push_back(
      {.geometry = Shape{ShapeType::kPlane, {8, 8, 8}}, .placement = {.rotate = {90, 0, 0}}, .material = material});
  return scene;
}

Scene soft_shadow(Size size) {
  return wall_in(R"(
    light = [{ type = "rectangle", size = 1, position = [0, 0, 2], strength = 10 }]
    object = [{ shape = "plane", size = 8, position = [-4, 0, 1], rotate = [90, 0, 0], material = "black" }])",
                 size);
}

Profile soft_shadow_of_lamp(double side) {
  return [half = side / 2](double x, double y) {
    return 10 / square(2 * half) * under_rectangle({std::clamp(-x, -half, half), half}, {-half, half}, 2)(x, y);
  };
}

Profile under_rectangle(Double2 xs, Double2 ys, double height) {
  return [=](double x, double y) {
    const auto corner = [&](int i, int j) {
      const double u = xs[i] - x, v = ys[j] - y;
      const double a = std::sqrt(u * u + height * height), b = std::sqrt(v * v + height * height);
      return (u / a * std::atan(v / a) + v / b * std::atan(u / b)) / (2 * kPi);
    };
    return corner(1, 1) - corner(0, 1) - corner(1, 0) + corner(0, 0);
  };
}

Mesh card(Float2 xs, Float2 ys, float z) {
  return {.indices = {0, 1, 2, 0, 2, 3},
          .positions = {{xs[0], ys[0], z}, {xs[1], ys[0], z}, {xs[1], ys[1], z}, {xs[0], ys[1], z}},
          .uvs = {{{{0, 1}, {1, 1}, {1, 0}, {0, 0}}, {}}}};
}

Mesh globe(int slices, int stacks) {
  Mesh mesh;
  for (int stack = 0; stack <= stacks; ++stack) {
    for (int slice = 0; slice < slices; ++slice) {
      const auto down = static_cast<float>(kPi * stack / stacks), round = static_cast<float>(2 * kPi * slice / slices);
      const float radius = stack == stacks ? 0 : std::sin(down);
      mesh.positions.push_back({radius * std::sin(round), std::cos(down), radius * std::cos(round)});
      if (stack == 0) continue;
      const std::uint32_t here = stack * slices + slice, next = stack * slices + (slice + 1) % slices;
      mesh.indices.insert(mesh.indices.end(), {here - slices, here, next, here - slices, next, next - slices});
    }
  }
  mesh.normals = mesh.positions;
  return mesh;
}

Node node_of(Mesh mesh, int material) { return {.parts = {{std::make_shared<const Mesh>(std::move(mesh)), material}}}; }

void add_model(Scene& scene, Model model, const Placement& placement) {
  scene.objects.push_back({.geometry = std::make_shared<const Model>(std::move(model)), .placement = placement});
}

void add_mesh(Scene& scene, Mesh mesh, const std::string& material, const Placement& placement) {
  add_model(scene, {.nodes = {node_of(std::move(mesh))}, .materials = {scene.materials.at(material)}}, placement);
}

std::shared_ptr<const Bitmap> bitmap_of(Size size, const std::function<Color(int, int)>& texel) {
  std::vector<Color> texels;
  for (int row = 0; row < size.height; ++row) {
    for (int column = 0; column < size.width; ++column) texels.push_back(texel(column, row));
  }
  const std::span bytes = std::as_bytes(std::span{texels});
  return std::make_shared<const Bitmap>(Bitmap{size, 3, Precision::kFloat, {bytes.begin(), bytes.end()}});
}

}  // namespace sfumato::test
