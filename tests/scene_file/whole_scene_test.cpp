// A format whose reader returns a whole Scene, as those of other renderers' scenes do.
#include <gtest/gtest.h>

#include "io/model/formats.hpp"
#include "sfumato/load.hpp"
#include "sfumato/read_model.hpp"
#include "support/scratch.hpp"

namespace sfumato::test {
namespace {

/// A shape for each byte of the file.
Scene read_row_of_shapes(std::string_view bytes, const ModelFiles& /*files*/, const WarningHandler& /*warn*/) {
  Scene scene;
  scene.objects.resize(bytes.size(), {.geometry = Shape{}});
  scene.camera.placement.emplace();
  scene.camera.focal_length = 85;
  scene.settings.samples = 7;
  return scene;
}

class WholeScene : public testing::Test {
 protected:
  WholeScene() { file_formats().push_back({".row", read_row_of_shapes}); }
  ~WholeScene() override { file_formats().pop_back(); }

  Scratch scratch;
  std::filesystem::path file = scratch.write("three.row", "ooo");
};

TEST_F(WholeScene, IsLoadedWithOverridesOverItsOwnValues) {
  EXPECT_EQ(load(file).settings.samples, 7);
  const Scene scene = load(file, {{"samples", "9"}, {"camera.f_stop", "2"}});
  EXPECT_EQ(scene.objects.size(), 3);
  EXPECT_EQ(scene.settings.samples, 9);
  EXPECT_EQ(scene.camera.f_stop, 2);
  EXPECT_EQ(scene.camera.focal_length, 85);
  EXPECT_TRUE(scene.camera.placement);
}

TEST_F(WholeScene, CannotBeAModel) { EXPECT_THROW(read_model(file), Error); }

}  // namespace
}  // namespace sfumato::test
