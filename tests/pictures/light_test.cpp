// How much light arrives: from lamps, emissive surfaces and the environment, and by way of other surfaces.
#include <algorithm>
#include <cmath>

#include "pictures/scenes.hpp"

namespace sfumato::test {
namespace {

/// What a white wall shows under a point of intensity 1. A sphere of radiance 1 is a point of intensity pi r^2.
Profile under_point(Double3 place, double intensity = 1) {
  return [=](double x, double y) {
    const double distance_squared = square(x - place[0]) + square(y - place[1]) + square(place[2]);
    return intensity * place[2] / (kPi * distance_squared * std::sqrt(distance_squared));
  };
}

Profile under_sphere(double radius) { return under_point({0, 0, 1}, kPi * square(radius)); }
Profile under_square(double side) { return under_rectangle({-side / 2, side / 2}, {-side / 2, side / 2}, 1); }

Profile under_disk(double radius) {
  return [=](double x, double y) {
    const double aside = x * x + y * y, r2 = square(radius);
    return (1 - (1 + aside - r2) / std::sqrt(square(1 + aside + r2) - 4 * r2 * aside)) / 2;
  };
}

Scene under_lamp(const std::string& keys) { return wall_in("light = [{ position = [0, 0, 1], " + keys + " }]"); }

Scene under_glowing(const std::string& keys) {
  return wall_in("object = [{ position = [0, 0, 1], material = 'glow', " + keys + " }]");
}

TEST(Lamps, ARectangleGivesItsFormFactor) {
  EXPECT_TRUE(pins_down(under_lamp("type = 'rectangle', size = [1.2, 0.5]"), 0.6,
                        [](double half) { return under_rectangle({-half, half}, {-0.25, 0.25}, 1); }));
}

TEST(Lamps, ADiskGivesItsFormFactor) {
  EXPECT_TRUE(pins_down(under_lamp("type = 'disk', radius = 0.7"), 0.7, under_disk));
}

TEST(Lamps, ASphereLightsAsAPointDoes) {
  EXPECT_TRUE(pins_down(under_lamp("type = 'sphere', radius = 0.7"), 0.7, under_sphere));
}

TEST(Lamps, APointFallsOffByTheInverseSquareAndTheCosine) {
  EXPECT_TRUE(shows(under_lamp("type = 'point', strength = 3, color = [1, 0.5, 0]"), under_point({0, 0, 1}, 1.5)));
}

TEST(Lamps, ASpotFadesBetweenItsCones) {
  EXPECT_TRUE(pins_down(under_lamp("type = 'spot', cone = [15, 40]"), 40, [](double outer) {
    return [dark = std::cos(outer * kDegree)](double x, double y) {
      const double fade = (1 / std::hypot(x, y, 1.0) - dark) / (std::cos(15 * kDegree) - dark);
      return square(std::clamp(fade, 0.0, 1.0)) * under_point({0, 0, 1})(x, y);
    };
  }));
}

TEST(Lamps, ASunOfAnySizeGivesItsIrradianceTimesTheCosine) {
  for (const std::string angle : {"0", "0.53", "50"}) {
    EXPECT_TRUE(shows(under_lamp("type = 'sun', rotate = [0, 60, 0], angle = " + angle), even(0.5 / kPi))) << angle;
  }
}

TEST(Lamps, AFlatOneIsDarkBehind) { EXPECT_TRUE(is_black(under_lamp("type = 'rectangle', rotate = [180, 0, 0]"))); }

TEST(Lamps, TheCameraSeesOnlyVisibleOnesAndAMirrorSeesAll) {
  const Profile lamp = [](double x, double) { return std::abs(x) < 0.5 ? 3 : 0; };
  Scene ahead = scene_of("light = [{ type = 'rectangle', rotate = [180, 0, 0], strength = 3 }]");
  EXPECT_TRUE(is_black(ahead));
  ahead.lights[0].lamp.visible = true;
  EXPECT_TRUE(shows(ahead, lamp));

  const Scene mirrored = wall_in(R"(
    material.mirror = { color = 1, metallic = 1, roughness = 0 }
    light = [{ type = "rectangle", position = [0, 0, 1], strength = 3 }])",
                                 kStrip, "mirror");
  EXPECT_TRUE(shows(mirrored, lamp));
}

TEST(Lamps, HundredsAddUpAndBlockNoneOfEachOther) {
  Scene scene = wall_in("render.samples = 1024", {8, 1});
  std::vector<Profile> each;
  for (int i = 0; i < 200; ++i) {
    const Double3 place{2 * std::sin(i * 2.4), std::cos(i * 1.7), 0.5 + i / 200.0};
    const float strength = 1 + static_cast<float>(i % 7);
    const bool round = i % 2 == 0;
    scene.lights.push_back(
        {{.type = round ? LightType::kSphere : LightType::kPoint, .strength = strength, .radius = 0.3f},
         {.position = place}});
    each.push_back(under_point(place, strength * (round ? kPi * 0.09 : 1)));
  }
  EXPECT_TRUE(shows(scene, [&](double x, double y) {
    double sum = 0;
    for (const Profile& one : each) sum += one(x, y);
    return sum;
  }));
}

TEST(Emission, APlaneLightsFromBothSides) {
  EXPECT_TRUE(pins_down(under_glowing("shape = 'plane', rotate = [90, 0, 0]"), 1, under_square));
  EXPECT_TRUE(pins_down(under_glowing("shape = 'plane', rotate = [-90, 0, 0]"), 1, under_square));
}

TEST(Emission, ADiskGivesItsFormFactor) {
  EXPECT_TRUE(pins_down(under_glowing("shape = 'disk', radius = 0.7, rotate = [90, 0, 0]"), 0.7, under_disk));
}

TEST(Emission, ASphereLightsAsAPointDoesEvenIfItSpins) {
  Scene scene = under_glowing("shape = 'sphere', radius = 0.9, spin = [0, 0, 300]");
  EXPECT_TRUE(pins_down(scene, 0.9, under_sphere));
  scene.camera.shutter = {0, 1};
  EXPECT_TRUE(pins_down(scene, 0.9, under_sphere));
}

TEST(Emission, ABoxLightsByTheFacesThatAreInSight) {
  // Something long gives half the difference between the sines of the angles to its outermost edges.
  EXPECT_TRUE(shows(under_glowing("shape = 'box', size = [0.6, 30, 1]"), [](double x, double) {
    const auto sine = [&](double edge_x, double edge_z) { return (edge_x - x) / std::hypot(edge_x - x, edge_z); };
    return (std::max(sine(0.3, 0.5), sine(0.3, 1.5)) - std::min(sine(-0.3, 0.5), sine(-0.3, 1.5))) / 2;
  }));
}

TEST(Emission, ACylinderLightsByItsSideAndByItsEnd) {
  EXPECT_TRUE(pins_down(under_glowing("shape = 'cylinder', radius = 0.5, height = 20"), 0.5,
                        [](double radius) { return [=](double x, double) { return radius / (1 + x * x); }; }));
  EXPECT_TRUE(shows(under_glowing("shape = 'cylinder', radius = 1.1, height = 1, rotate = [90, 0, 0]"),
                    [](double x, double y) { return under_disk(2.2)(2 * x, 2 * y); }));
}

TEST(Emission, AMeshLightsFromItsFrontAndOnlyIfAskedFromItsBack) {
  const auto under_card = [](double turn, bool emits_from_back) {
    Scene scene = wall_in("");
    scene.materials["glow"].emits_from_back = emits_from_back;
    add_mesh(scene, card({-0.5, 0.5}, {-0.5, 0.5}), "glow", {.rotate = {turn, 0, 0}, .position = {0, 0, 1}});
    return scene;
  };
  EXPECT_TRUE(pins_down(under_card(180, false), 1, under_square));
  EXPECT_TRUE(pins_down(under_card(0, true), 1, under_square));
  EXPECT_TRUE(is_black(under_card(0, false)));
}

TEST(Emission, AMeshOfManyTrianglesLightsAsItsShapeDoes) {
  Scene scene = wall_in("render.samples = 1024", {8, 1});
  add_mesh(scene, globe(96, 48), "glow", {.scale = {0.7, 0.7, 0.7}, .position = {0, 0, 1}});
  EXPECT_TRUE(pins_down(scene, 0.7, under_sphere));
}

TEST(Emission, ATextureLightsFromWhereItIsBright) {
  // One texel in 32 is too narrow to be sure of a tap when the light's power is estimated.
  for (const int first_lit : {16, 31}) {
    Scene scene = under_glowing("shape = 'plane', size = 2, rotate = [90, 0, 0]");
    const auto texel = [&](int column, int) { return Color{0, column >= first_lit ? 1.f : 0, 0}; };
    scene.materials["glow"].emission.texture = Texture{.bitmap = bitmap_of({32, 1}, texel), .nearest = true};
    if (first_lit == 31) scene.settings.samples = 8192;
    EXPECT_TRUE(shows(scene, under_rectangle({first_lit / 16.0 - 1, 1}, {-1, 1}, 1))) << first_lit;
  }
}

TEST(Emission, WhatMovesLightsFromAllAlongItsWay) {
  const Estimate expected = exactly({8, 1}, [](double x, double y) {
    double sum = 0;
    for (int i = 0; i < 32; ++i) sum += under_square(1)(x - (i + 0.5) / 32, y) / 32;
    return sum;
  });
  const Placement sliding{.position = {0, 0, 1}, .velocity = {1, 0, 0}};
  Scene lamp = wall_in("camera.shutter = [0, 1]", expected.size), mesh = lamp, shape = lamp;
  lamp.lights.push_back({{.type = LightType::kRectangle}, sliding});
  add_mesh(mesh, card({-0.5, 0.5}, {-0.5, 0.5}), "glow", sliding);
  shape.objects.push_back({.geometry = Shape{ShapeType::kPlane, {1, 1, 1}}, .placement = sliding, .material = "glow"});
  shape.objects.back().placement.rotate = {90, 0, 0};
  for (const Scene& scene : {lamp, mesh, shape}) EXPECT_TRUE(agree(measure(scene), expected));
}

/// An environment whose red, green and blue are (1 + d) / 2 toward direction d.
Environment sky_of_directions(double rotate) {
  const auto texel = [](int column, int row) {
    const auto round = static_cast<float>((column + 0.5) / 64 * kPi - kPi),
               down = static_cast<float>((row + 0.5) / 64 * kPi);
    return Color{(1 + std::sin(down) * std::sin(round)) / 2, (1 + std::cos(down)) / 2,
                 (1 - std::sin(down) * std::cos(round)) / 2};
  };
  return {.map = bitmap_of({128, 64}, texel), .rotate = rotate};
}

TEST(EnvironmentLight, HasMinusZAtItsCentrePlusXToTheRightAndPlusYOnTop) {
  Scene scene = scene_of("camera = { position = [0, 0, 0], focal_length = 18 }\nrender.samples = 16", {8, 8});
  for (const double turn : {0.0, 70.0}) {
    scene.environment = sky_of_directions(turn);
    const double c = std::cos(turn * kDegree), s = std::sin(turn * kDegree);
    for (const Band band : {kRed, kGreen, kBlue}) {
      const Profile expected = [&](double x, double y) {
        return (1 + Double3{c * x + s, y, s * x - c}[band] / std::hypot(x, y, 1.0)) / 2;
      };
      EXPECT_TRUE(agree(measure(scene, band), exactly({8, 8}, expected))) << "turn " << turn << ", band " << int{band};
    }
  }
}

TEST(EnvironmentLight, LightsFromWhereItIsSeen) {
  // Over a hemisphere and weighed by the cosine, the mean direction is two thirds of the normal.
  Scene scene = wall_in("", {2, 1});
  scene.environment = sky_of_directions(70);
  scene.settings.samples = 2048;
  for (const Method method : {Method::kPath, Method::kClassic}) {
    scene.settings.method = method;
    EXPECT_TRUE(agree(measure(scene, kRed), exactly({2, 1}, even(0.5 - std::sin(70 * kDegree) / 3))));
  }
}

Scene furnace(const std::string& material) {
  return scene_of("material.ball = { color = 1, " + material + R"( }
    render = { bounces = 256, samples = 2048 }
    environment.color = 1
    object = [{ shape = "sphere", material = "ball" }])",
                  {8, 1});
}

TEST(Furnace, WhatIsSmoothAndAbsorbsNothingVanishes) {
  for (const char* material : {"specular = 0", "roughness = 0", "roughness = 0, metallic = 1",
                               "roughness = 0, transmission = 1", "roughness = 0, transmission = 1, thin = true"}) {
    EXPECT_TRUE(shows(furnace(material), even(1))) << material;
  }
}

TEST(Furnace, RoughAndLayeredSurfacesLoseNoLight) {
  constexpr double kErrorOfTables = 0.015;
  for (const std::string roughness : {"roughness = 0.4, ", "roughness = 1, "}) {
    for (const char* kind :
         {"metallic = 0", "metallic = 1", "metallic = 0.5", "transmission = 1", "transmission = 1, thin = true",
          "clearcoat = 1, clearcoat_roughness = 0.3", "sheen = 1, sheen_roughness = 0.5"}) {
      EXPECT_TRUE(shows(furnace(roughness + kind), even(1), kErrorOfTables)) << roughness << kind;
    }
  }
}

Scene glowing_room(const std::string& shape) {
  return scene_of("object = [{ material = 'walls', " + shape + R"( }]
    material.walls = { color = 0.7, specular = 0, emission = 1 }
    camera.position = [0, 0, 0.2]
    render.samples = 1024)",
                  {4, 1});
}

TEST(Bounces, EachAddsATermOfTheGeometricSeries) {
  for (const char* shape : {"shape = 'box', size = [3, 2, 4]", "shape = 'sphere'", "shape = 'cylinder'"}) {
    Scene scene = glowing_room(shape);
    for (const int bounces : {0, 1, 3, 40}) {
      scene.settings.bounces = bounces;
      EXPECT_TRUE(shows(scene, even((1 - std::pow(0.7, bounces + 1)) / 0.3))) << shape << ", " << bounces;
    }
  }
}

TEST(Bounces, TheClassicMethodPassesNoLightBetweenMatteSurfaces) {
  Scene scene = glowing_room("shape = 'box', size = [3, 2, 4]");
  scene.settings.method = Method::kClassic;
  EXPECT_TRUE(shows(scene, even(1.7)));
}

TEST(Absorption, ASlabPassesWhatBeerAndFresnelLeave) {
  const Scene scene = scene_of(R"(
    material.tea = { color = 1, transmission = 1, roughness = 0, attenuation_color = 0.5, attenuation_distance = 0.4 }
    object = [{ shape = "box", size = [4, 4, 0.6], material = "tea" },
              { shape = "plane", size = 4, position = [0, 0, -1], rotate = [90, 0, 0], material = "glow" }])");
  EXPECT_TRUE(pins_down(scene, 0.6, [](double thickness) {
    const double left = std::pow(0.5, thickness / 0.4);
    return even(square(0.96) * left / (1 - square(0.04 * left)));
  }));
}

TEST(Absorption, DimsALampInsideGlassAsItDoesAnEmissiveSurface) {
  for (const std::string roughness : {"0", "0.4"}) {
    Scene lamp = wall_in("material.tea = { color = 1, transmission = 1, attenuation_color = 0.5, " +
                             ("attenuation_distance = 1, roughness = " + roughness + " }"),
                         {2, 1}, "tea");
    lamp.settings.samples = 2048;
    Scene glowing = lamp, unlit = lamp;
    lamp.lights.push_back(
        {{.type = LightType::kRectangle, .size = {2, 2}}, {.rotate = {180, 0, 0}, .position = {0, 0, -1}}});
    add_mesh(glowing, card({-1, 1}, {-1, 1}, -1), "glow");
    unlit.materials["white"].unlit = true;  // which next-event estimation does not sample
    add_mesh(unlit, card({-1, 1}, {-1, 1}, -1), "white");
    const Estimate expected = measure(unlit);
    EXPECT_TRUE(agree(measure(lamp), expected)) << roughness;
    EXPECT_TRUE(agree(measure(glowing), expected)) << roughness;
  }
}

TEST(Opacity, EachLayerPassesItsFractionOfSightAndOfLight) {
  const std::string veils = R"(
    material.veil = { color = 0, specular = 0, opacity = 0.3 }
    object = [{ shape = "plane", size = 40, position = [0, 0, 0.3], rotate = [90, 0, 0], material = "veil" },
              { shape = "plane", size = 40, position = [0, 0, 0.6], rotate = [90, 0, 0], material = "veil" }]
  )";
  EXPECT_TRUE(shows(scene_of(veils + "environment.color = 1"), even(0.49)));
  EXPECT_TRUE(shows(wall_in(veils + "light = [{ type = 'rectangle', position = [0, 0, 1] }]"),
                    [](double x, double y) { return 0.49 * under_square(1)(x, y); }));
}

TEST(Opacity, ACutOutAndItsShadowEndAtTheCutoff) {
  for (Scene scene : {scene_of("environment.color = 1"), wall_in("light = [{ type = 'sun', angle = 0 }]")}) {
    Material& leaf = scene.materials["black"];
    const auto ramp = [](int column, int) { return Color{(static_cast<float>(column) + 0.5f) / 8, 0, 0}; };
    leaf.opacity.texture = Texture{.bitmap = bitmap_of({8, 1}, ramp), .wrap = {Wrap::kClamp, Wrap::kClamp}};
    leaf.opacity_cutoff = 0.7f;
    add_mesh(scene, card({-1, 1}, {-1, 1}, 1), "black");
    const double open = scene.environment ? 1 : 1 / kPi;
    EXPECT_TRUE(shows(scene, [&](double x, double) { return x < 0.4 ? open : 0; }));
  }
}

TEST(Unlit, ShowsItsColourInAnyLightAndToOtherSurfaces) {
  const std::string poster = R"(
    material.poster = { color = 0.6, unlit = true }
    object = [{ shape = "plane", position = [0, 0, 1], rotate = [90, 0, 0], material = "poster" }]
  )";
  EXPECT_TRUE(shows(scene_of(poster + "light = [{ type = 'sun', strength = 50 }]"),
                    [](double x, double) { return std::abs(x) < 0.5 ? 0.6 : 0; }));
  EXPECT_TRUE(shows(wall_in(poster), [](double x, double y) { return 0.6 * under_square(1)(x, y); }));
}

TEST(PointsAndLines, AreShadedAsBallsAndRodsOfTheirRadius) {
  for (const Topology topology : {Topology::kPoints, Topology::kLines}) {
    Scene scene = scene_of("light = [{ type = 'sun', angle = 0 }]", kSquare);
    add_mesh(scene, {.topology = topology, .indices = {0, 1}, .positions = {{-1, 0, 0}, {1, 0, 0}}, .radius = 0.8f},
             "white", {.scale = {0.5, 0.5, 0.5}});
    scene.settings.bounces = 1;
    EXPECT_TRUE(pins_down(scene, 0.4, [&](double radius) {
      return [=](double x, double y) {
        const double along = topology == Topology::kLines ? std::max(std::abs(x) - 0.5, 0.0) : std::abs(x) - 0.5;
        return std::sqrt(std::max(1 - (square(along) + y * y) / square(radius), 0.0)) / kPi;
      };
    })) << int(topology);
  }
}

}  // namespace
}  // namespace sfumato::test
