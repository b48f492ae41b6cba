// Builds a scene in code, and renders it to the file that the first argument names.
#include <cstdio>
#include <sfumato/sfumato.hpp>

int main(int argc, char** argv) try {
  sfumato::Scene scene;
  scene.materials["brass"] = {.color = {{0.95f, 0.7f, 0.35f}}, .roughness = {0.25f}, .metallic = {1}};
  scene.objects.push_back({.geometry = sfumato::Shape{sfumato::ShapeType::kSphere}, .material = "brass"});
  scene.settings.size = {320, 180};
  scene.settings.samples = 16;

  const sfumato::Frame frame = sfumato::render(scene);  // with no camera or light, in the studio
  frame.save(argc > 1 ? argv[1] : "brass.png");
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
