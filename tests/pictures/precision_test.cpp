// Far, mirrored, coarse and degenerate geometry, and bent normals.
#include <algorithm>
#include <cmath>

#include "pictures/scenes.hpp"

namespace sfumato::test {
namespace {

/// A sun of irradiance pi, turned about Y from the camera's side, makes a white surface show its cosine.
Light sun_from(double azimuth, double elevation = 0) {
  return {{.type = LightType::kSun, .strength = static_cast<float>(kPi), .angle = 0},
          {.rotate = {-elevation, azimuth, 0}}};
}

Profile unit_sphere_lit_from(double azimuth) {
  return [c = std::cos(azimuth * kDegree), s = std::sin(azimuth * kDegree)](double x, double y) {
    return x * x + y * y < 1 ? std::max(s * x + c * std::sqrt(1 - x * x - y * y), 0.0) : 0;
  };
}

TEST(Distance, AnOrthographicSphereIsTheSameFromAnyDistance) {
  for (const double distance : {10.0, 1e3, 1e5}) {
    // From aside, so that no coordinate of the camera is exact.
    Scene scene = scene_of("object = [{ shape = 'sphere', material = 'white' }]", kSquare);
    const double c = std::cos(25 * kDegree), s = std::sin(25 * kDegree);
    scene.camera.placement = {.rotate = {0, 25, 0}, .position = {distance * s, 0, distance * c}};
    scene.lights = {sun_from(25 + 40)};
    EXPECT_TRUE(shows(scene, unit_sphere_lit_from(40))) << distance;
  }
}

TEST(Distance, ASceneMovedAMillionUnitsByItsParentIsTheSame) {
  const auto moved_by = [](double offset) {
    Scene scene = scene_of("", kSquare);
    scene.camera = {};
    Model model{.nodes = {{.transform = {.translation = {offset, -offset, offset}}},
                          node_of(card({-2, 2}, {-2, 2})),
                          node_of(globe(16, 8)),
                          {.transform = {.translation = {0, 0, 3}}, .camera = FieldOfView{.height = 35}},
                          {.transform = {.translation = {0.7, 0.4, 1.5}}, .lamp = Lamp{}}},
                .materials = {scene.materials["white"]}};
    model.nodes[2].transform = {.translation = {0.01, 0.02, 0.3}, .scale = {0.3, 0.3, 0.3}};
    for (std::size_t node = 1; node < model.nodes.size(); ++node) model.nodes[node].parent = 0;
    add_model(scene, model);
    return measure(scene);
  };
  EXPECT_TRUE(agree(moved_by(1e6), moved_by(0)));
}

TEST(Distance, AShadowIsTheSameInMillimetresInKilometresAndFarAway) {
  for (const auto& [scale, offset] : {Double2{1e-3, 0}, {1e3, 0}, {1, 1e6}}) {
    Scene scene = soft_shadow();
    const auto move = [scale = scale, offset = offset](Placement& placement) {
      for (double& part : placement.position) part = part * scale + offset;
      placement.scale = {scale, scale, scale};
    };
    move(*scene.camera.placement);
    move(scene.lights[0].placement);
    for (Object& object : scene.objects) move(object.placement);
    scene.camera.view_width = 2 * scale;
    EXPECT_TRUE(shows(scene, soft_shadow_of_lamp(1))) << scale << ", " << offset;
  }
}

TEST(CoarseSphere, HasASmoothTerminator) {
  // The normals of 16 by 8 faces are up to 0.02 from the true sphere's, and a shadowed face is off by 0.2.
  for (const double azimuth : {90, 79, 70}) {
    Scene scene = scene_of("render.bounces = 1", kSquare);
    scene.camera.view_width = 1;
    scene.lights = {sun_from(azimuth)};
    add_mesh(scene, globe(16, 8), "white");
    const Estimate seen = measure(scene);
    const Estimate expected =
        exactly(kSquare, [lit = unit_sphere_lit_from(azimuth)](double x, double y) { return lit(x / 2, y / 2); });
    for (std::size_t i = 0; i < seen.mean.size(); ++i) ASSERT_NEAR(seen.mean[i], expected.mean[i], 0.025) << azimuth;
  }
}

TEST(CoarseSphere, LetsNoLightLeakWhereItMeetsTheGround) {
  Scene scene = wall_in("render.bounces = 1", kSquare);
  add_mesh(scene, globe(16, 8), "white", {.position = {0, 0, 0.5}});
  scene.lights = {sun_from(80), sun_from(-60, 30)};
  Scene inside = scene;
  inside.camera.view_width = 1;
  inside.camera.placement = {.rotate = {0, 60, 0}, .position = {0, 0, 0.5}};
  EXPECT_TRUE(is_black(inside));

  scene.camera.placement = {.rotate = {0, 80, 0}, .position = {3, 0, 0.8}};
  scene.lights = {sun_from(100)};  // from under the ground
  std::get<Shape>(scene.objects[0].geometry).size = {100, 100, 100};
  EXPECT_TRUE(is_black(scene));
}

void expect_every_pass_to_be_finite(Scene scene) {
  using enum Pass;
  scene.settings.passes = {kDepth, kDistance, kNormal, kAlbedo, kId, kFlow, kMotion, kSharp, kNoisy};
  const Frame frame = render(scene);
  EXPECT_TRUE(is_finite_and_not_negative(frame.color));
  for (const auto& [pass, layer] : frame.passes) {
    for (std::size_t i = 0; pass != kId && i < layer.floats().size(); ++i) {
      const bool is_depth_of_sky = pass <= kDistance && frame[kId].integers()[i] == 0;
      ASSERT_TRUE(is_depth_of_sky || std::isfinite(layer.floats()[i])) << static_cast<int>(pass);
    }
  }
}

TEST(Degenerate, RoughnessOfZeroOnOneAxisIsFiniteAndMakesNoLight) {
  const Scene scene = scene_of(R"(
    material.brushed = { color = 1, metallic = 1, roughness = 0, anisotropy = 0.5 }
    environment.color = 1
    light = [{ type = "sun", color = [1, 0, 0] }, { type = "sphere", position = [1, 1, 3], color = [1, 0, 0] }]
    object = [{ shape = "sphere", material = "brushed" }])",
                               kSquare);
  expect_every_pass_to_be_finite(scene);
  EXPECT_TRUE(agree(pooled(measure(scene)), exactly({1, 1}, even(1)), 0.02));
}

TEST(Degenerate, GlassOfIndexOneIsInvisible) {
  for (const std::string roughness : {"0", "0.5"}) {
    Scene scene = scene_of("material.air = { color = 1, transmission = 1, ior = 1, roughness = " + roughness + R"( }
      object = [{ shape = "sphere", position = [0.1, 0, 2], material = "air" }])");
    add_mesh(scene, card({0.3f, 4}, {-4, 4}), "glow");
    EXPECT_TRUE(shows(scene, [](double x, double) { return x > 0.3; })) << roughness;
    expect_every_pass_to_be_finite(scene);
  }
}

TEST(Degenerate, TrianglesAndEmittersOfNoAreaChangeNothing) {
  Scene scene = soft_shadow();
  const Mesh slivers{.indices = {0, 0, 0, 0, 1, 2, 0, 1, 1},
                     .positions = {{0, 0, 0.5f}, {0.5f, 0, 0.5f}, {1, 0, 0.5f}}};
  add_mesh(scene, slivers, "white");
  add_mesh(scene, slivers, "glow");
  add_mesh(scene, card({0, 1}, {0, 1}), "glow", {.scale = {0, 1, 1}, .position = {0, 0, 0.5}});
  const Placement flattened{.scale = {1, 0, 0}, .position = {0.5, 0, 0.5}};
  for (const ShapeType type : {ShapeType::kSphere, ShapeType::kPlane, ShapeType::kBox}) {
    scene.objects.push_back({.geometry = Shape{type}, .placement = flattened, .material = "glow"});
  }
  for (const LightType type : {LightType::kRectangle, LightType::kDisk, LightType::kSphere}) {
    scene.lights.push_back({{.type = type}, flattened});
  }
  expect_every_pass_to_be_finite(scene);
  EXPECT_TRUE(shows(scene, soft_shadow_of_lamp(1)));
}

Estimate flipped(Estimate estimate) {
  for (std::vector<double>* values : {&estimate.mean, &estimate.variance}) {
    for (auto row = values->begin(); row != values->end(); row += estimate.size.width) {
      std::reverse(row, row + estimate.size.width);
    }
  }
  return estimate;
}

TEST(Mirroring, MatteGlassAndOneSidedLampsGiveMirrorImages) {
  // What moves is an instance, with its mirroring in the pose. What is still has it in the vertices.
  for (const double speed : {0.0, 0.01}) {
    const auto picture = [&](double sign) {
      Scene scene = wall_in(R"(
        material.glass = { color = 1, transmission = 1, roughness = 0, attenuation_color = 0.3, attenuation_distance = 1 }
        camera.shutter = [0, 1]
        render.samples = 256)",
                            {8, 8});
      scene.camera.placement->position = {0, 0, 1.5};
      scene.materials["glow"].emits_from_back = false;
      const auto place = [&](double size, Double3 at, double tilt = 0) {
        return Placement{.scale = {sign * size, size, size},
                         .rotate = {tilt, 0, 0},
                         .position = {sign * at[0], at[1], at[2]},
                         .velocity = {0, speed, 0}};
      };
      add_mesh(scene, globe(12, 6), "white", place(0.4, {0.5, 0.4, 0.4}));
      add_mesh(scene, globe(12, 6), "glass", place(0.5, {-0.3, -0.4, 0.6}));
      add_mesh(scene, card({0, 2}, {-1, 1}), "glow", place(1, {0, 0, 2}, 180));
      scene.lights.push_back({{.type = LightType::kRectangle}, place(1, {-1, 0, 1.8})});
      scene.lights.push_back({{.type = LightType::kSpot}, place(1, {-0.5, 0.5, 1.8})});
      return measure(scene);
    };
    const Estimate plain = picture(1);
    EXPECT_TRUE(agree(flipped(picture(-1)), plain)) << speed;
    EXPECT_FALSE(agree(flipped(plain), plain));
  }
}

/// A normal map that leans by `degrees`: toward the right of its picture, or the top.
Texture leaning(double degrees, bool upward = false) {
  const auto side = static_cast<float>(1 + std::sin(degrees * kDegree)) / 2;
  const auto out = static_cast<float>(1 + std::cos(degrees * kDegree)) / 2;
  return {.bitmap =
              bitmap_of({1, 1}, [&](int, int) { return upward ? Color{0.5f, side, out} : Color{side, 0.5f, out}; })};
}

TEST(NormalMap, ASteepOneLeavesNoBlackPatchesAtAGrazingAngle) {
  for (const std::string material : {"specular = 0", "metallic = 1, roughness = 0", "metallic = 1, roughness = 0.3"}) {
    for (const double lean : {-70, 70}) {
      Scene scene = wall_in("environment.color = 1\nmaterial.bumpy = { color = 1, " + material + " }", {2, 1}, "bumpy");
      scene.materials["bumpy"].normal.texture = leaning(lean);
      scene.camera.placement = {.rotate = {0, 80, 0}, .position = {2, 0, 0.35}};
      scene.camera.view_width = 0.1;
      scene.settings.samples = 1024;
      EXPECT_TRUE(shows(scene, even(1), 0.02)) << material << ", " << lean;
    }
  }
}

TEST(NormalMap, ASteepOneLetsNoLightThroughFromBehind) {
  Scene scene = scene_of("material.bumpy = { color = 1 }");
  scene.materials["bumpy"].normal.texture = leaning(70);
  scene.lights = {sun_from(110)};
  scene.lights[0].lamp.angle = 20;
  add_mesh(scene, card({-0.9f, 0.9f}, {-1, 1}), "bumpy");
  EXPECT_TRUE(is_black(scene));
}

TEST(NormalMap, RidgesAreLitFromTheRightSideUnderMirroredUvs) {
  for (const bool has_tangents : {false, true}) {
    for (const bool upward : {false, true}) {
      Scene scene = scene_of("render = { bounces = 1, samples = 16 }");
      scene.materials["white"].normal.texture = leaning(20, upward);
      scene.lights = {upward ? sun_from(0, 50) : sun_from(50)};
      Mesh left = card({-1, 0}, {-1, 1}), right = card({0, 1}, {-1, 1});
      for (Float2& uv : left.uvs[0]) uv[0] = 1 - uv[0];
      if (has_tangents) {
        left.normals = right.normals = std::vector<Float3>(4, {0, 0, 1});
        left.tangents.assign(4, {-1, 0, 0, -1});
        right.tangents.assign(4, {1, 0, 0, 1});
      }
      add_mesh(scene, left, "white");
      add_mesh(scene, right, "white");
      const Profile expected = [&](double x, double) {
        return std::cos((x > 0 || upward ? 50 - 20 : 50 + 20) * kDegree);
      };
      EXPECT_TRUE(shows(scene, expected)) << "tangents " << has_tangents << ", upward " << upward;
    }
  }
}

TEST(Metering, GivesAFrameTheSameExposureAndPixelsInAnyRange) {
  Scene scene{.settings = {.size = Size{16, 16}, .samples = 2, .denoise = false, .frames = {{0, 24}}}};
  add_model(scene, {.nodes = {node_of(globe(16, 8)), {.lamp = Lamp{.strength = 200}}},
                    .materials = {{}},
                    .clips = {{"leave", {{.node = 1, .times = {0, 1}, .values = {2, 3, 4, 20, 30, 40}}}}}});
  Renderer whole{scene};
  whole.render(0);
  const Frame expected = whole.render(20);
  scene.settings.frames = {{20, 20}};
  Renderer part{scene};
  const Frame alone = part.render(20);
  EXPECT_NE(alone.display.exposure, 0);
  EXPECT_EQ(alone.display.exposure, expected.display.exposure);
  EXPECT_EQ(alone.color.pixels, expected.color.pixels);
  EXPECT_EQ(part.stamp(20), whole.stamp(20));
}

TEST(Metering, AModelsLampGivesAUsablePictureInEitherExportersUnits) {
  const auto exposed_median = [](float candela) {
    Scene scene{.settings = {.size = Size{32, 32}, .samples = 16, .denoise = false}};
    add_model(scene, {.nodes = {node_of(globe(16, 8)),
                                {.transform = {.translation = {2, 3, 4}}, .lamp = Lamp{.strength = candela}}},
                      .materials = {{}}});
    const Frame frame = render(scene);
    std::vector<double> lit;
    for (const Float4& pixel : frame.color.pixels) {
      if (pixel[kGreen] > 0) lit.push_back(pixel[kGreen] * std::exp2(frame.display.exposure));
    }
    std::ranges::sort(lit);
    return lit.at(lit.size() / 2);
  };
  const double dim = exposed_median(200);
  EXPECT_GT(dim, 0.18 / 2);
  EXPECT_LT(dim, 0.18 * 2);
  EXPECT_NEAR(exposed_median(10'870), dim, 0.05 * dim);
}

}  // namespace
}  // namespace sfumato::test
