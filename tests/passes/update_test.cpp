#include <algorithm>
#include <random>

#include "passes/scenes.hpp"

namespace sfumato::test {
namespace {

using Edit = std::function<void(Scene&)>;

Scene busy_scene() {
  Scene scene = plain_scene({Pass::kId, Pass::kFlow});
  scene.settings.samples = 6;
  scene.camera.shutter = {0, 0.3};
  scene.materials["paint"] = {};
  scene.lights = {{{.type = LightType::kSphere}, {.position = {0, 3, -3}}}};
  scene.objects = {object_of("wall", model_of(sheet(40)), {.scale = {3, 2, 1}, .position = {0.01, 0.02, -7}}),
                   object_of("card", model_of(sheet(3)), {.rotate = {10, 20, 5}, .position = {-1, 0, -5}}),
                   object_of("fan", model_of(sheet(4)), {.position = {1, 1, -6}, .spin = {0, 0, 90}}),
                   object_of("flag", bending_sheet(), {.position = {1, -1, -5}}),
                   {"ball", Shape{}, {.position = {-1, 1, -6}}, "paint"}};
  scene.objects[1].material = scene.objects[2].material = "paint";
  return scene;
}

/// Each changes the picture, and undoes itself or goes further when it is made again.
std::vector<Edit> edits() {
  const auto flip = [](auto& value, auto one, auto other) { value = value == one ? other : one; };
  return {
      [](Scene& s) { s.camera.placement->position[0] += 0.05; },
      [](Scene& s) { s.objects[0].placement.position[2] -= 0.05; },
      [](Scene& s) { s.objects[1].placement.position[0] += 0.05; },
      [](Scene& s) { s.objects[1].placement.rotate[2] += 7; },
      [](Scene& s) { s.objects[2].placement.position[1] -= 0.05; },
      [=](Scene& s) { flip(s.objects[1].placement.velocity[0], 0.0, 0.5); },
      [](Scene& s) {
        s.objects[1].geometry = std::make_shared<const Model>(model_of(sheet(++s.settings.seed % 5 + 1)));
      },
      [](Scene& s) {
        if (s.objects.size() > 5) return s.objects.pop_back();
        s.objects.push_back(object_of("more", model_of(sheet(2)), {.rotate = {0, 50, 9}, .position = {0, 0, -4}}));
      },
      [](Scene& s) { s.materials["paint"].color.factor[0] *= 0.9f; },
      [=](Scene& s) { flip(s.materials["paint"].opacity.factor, 1.f, 0.4f); },
      [=](Scene& s) { flip(s.materials["paint"].emission.factor[1], 0.f, 2.f); },
      [=](Scene& s) {
        auto& emission = s.materials["paint"].emission;
        const std::vector texels{std::byte{0}, static_cast<std::byte>(255 - ++s.settings.seed)};
        emission = {{1, 0, 0},
                    Texture{.bitmap = std::make_shared<const Bitmap>(Bitmap{{2, 1}, 1, Precision::kByte, texels})}};
      },
      [](Scene& s) { s.lights[0].placement.position[0] += 0.3; },
      [](Scene& s) { s.environment->color[2] *= 0.9f; },
      [](Scene& s) { s.settings.at += 0.03; },
      [=](Scene& s) { flip(s.settings.method, Method::kPath, Method::kClassic); },
  };
}

TEST(Update, GivesTheVeryPixelsOfANewRendererAfterAnyEdits) {
  Scene scene = busy_scene();
  Renderer renderer{scene};
  Frame last = renderer.render(0);
  std::vector<Edit> all = edits();
  std::mt19937 random{1};
  for (int round = 0; round < 3; ++round, std::ranges::shuffle(all, random)) {
    for (const Edit& edit : all) {
      edit(scene);
      renderer.update(scene);
      const Frame updated = renderer.render(0), fresh = render(scene);
      SCOPED_TRACE(testing::Message() << "round " << round << ", edit " << &edit - all.data());
      ASSERT_TRUE(updated.color.pixels == fresh.color.pixels);
      ASSERT_TRUE(updated[Pass::kId].values == fresh[Pass::kId].values);
      ASSERT_TRUE(updated[Pass::kFlow].values == fresh[Pass::kFlow].values);
      ASSERT_FALSE(updated.color.pixels == last.color.pixels);
      last = updated;
    }
  }
}

TEST(Update, FramesAndLightsABareModelAfresh) {
  Scene scene{.settings = plain_scene().settings, .objects = {object_of("flag", bending_sheet(), {})}};
  Renderer renderer{scene};
  renderer.render(0);
  for (const Edit& edit : std::vector<Edit>{
           [](Scene& s) { s.settings.at = 0.8; }, [](Scene& s) { s.objects[0].placement.scale[1] = 3; },
           [](Scene& s) { s.settings.view = {40, 20}; }, [](Scene& s) { s.settings.look = Look::kOutdoor; },
           [](Scene& s) { s.settings.threads = 3; }}) {
    edit(scene);
    renderer.update(scene);
    EXPECT_TRUE(renderer.render(0).color.pixels == render(scene).color.pixels);
  }
}

TEST(Update, ChecksWhatIsNewAndKeepsTheEarlierSceneIfThatFails) {
  Scene scene = busy_scene();
  Renderer renderer{scene};
  const Frame before = renderer.render(0);
  Mesh broken = sheet(1);
  broken.indices[0] = 99;
  scene.objects.push_back(object_of("broken", model_of(broken), {}));
  for (int attempt = 0; attempt < 2; ++attempt) EXPECT_TRUE(fails_with("index", [&] { renderer.update(scene); }));
  EXPECT_TRUE(renderer.render(0).color.pixels == before.color.pixels);
}

}  // namespace
}  // namespace sfumato::test
