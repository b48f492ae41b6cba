#include "geometry/triangulate.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <map>
#include <random>
#include <set>

#include "mesh/mesh_fixture.hpp"
#include "support/work.hpp"

namespace sfumato {
namespace {

using Outline = std::vector<Vec3<double>>;
constexpr Vec3<double> kUp{0, 0, 1};

/// Twice the area that the triangles cover, counting overlaps, less twice that of the outline. It is 0 only if no
/// triangle faces backward, and they then cover the outline exactly once.
double excess_area(const Outline& outline, const Vec3<double>& normal = kUp) {
  double excess = 0;
  for (std::size_t i = 0; i < outline.size(); ++i)
    excess -= dot(cross(outline[i], outline[(i + 1) % outline.size()]), normal);
  for (const auto [a, b, c] : triangulate(outline, normal)) {
    excess += length(cross(outline.at(b) - outline.at(a), outline.at(c) - outline.at(a)));
  }
  return excess;
}

/// The outline of a random tree of cells of a grid. Cells that lie side by side but are not joined have a slit of no
/// width between them, so it touches itself everywhere, encloses holes, and has straight and repeated corners.
Outline maze(std::uint32_t seed, int cells) {
  std::mt19937 random{seed};
  Outline outline{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}};
  std::set<std::array<double, 3>> taken{{0.5, 0.5, 0}};
  while (std::ssize(taken) < cells) {
    const std::size_t i = random() % outline.size();
    const Vec3<double> from = outline[i];
    const Vec3<double> to = outline[(i + 1) % outline.size()];
    const Vec3<double> out = cross(to - from, kUp);
    if (taken.insert(to_array((from + to + out) / 2)).second)
      outline.insert(outline.begin() + i + 1, {from + out, to + out});
  }
  for (int i = 0; i < cells / 8; ++i) {
    const auto corner = outline.begin() + random() % outline.size();
    outline.insert(corner, Vec3<double>{*corner});
  }
  return outline;
}

Vec3<double> polar(double radius, double angle) { return {radius * std::cos(angle), radius * std::sin(angle), 0}; }

Outline spiral(int corners) {
  Outline outline(corners);
  for (int i = 0; i < corners / 2; ++i) {
    outline[i] = polar(8 + 0.3 * i, 0.3 * i);
    outline[corners - 1 - i] = polar(5 + 0.3 * i, 0.3 * i);
  }
  return outline;
}

/// Its teeth are long, of uneven length, and askew to the axes.
Outline comb(int corners) {
  std::mt19937 random{1};
  Outline outline{{0, -1, 0}, {5000, -1, 0}, {1, -0.5, 0}};
  for (int i = corners - 4; i >= 0; --i)
    outline.push_back({i / (corners - 4.0), double(i % 2 * 1000 + random() % 1000), 0});
  for (Vec3<double>& corner : outline) corner = {corner.x - corner.y, corner.x + corner.y, 0};
  return outline;
}

Outline star(int corners) {
  Outline outline(corners);
  for (int i = 0; i < corners; ++i) outline[i] = polar(1 + i % 2 * 99, 2 * std::numbers::pi * i / corners);
  return outline;
}

/// All its petals meet in one point.
Outline flower(int corners) {
  Outline outline(corners / 3 * 3);
  for (std::size_t i = 0; i < outline.size(); ++i)
    outline[i] = polar(i % 3 == 0 ? 0 : 1, 2 * std::numbers::pi * i / corners);
  return outline;
}

Outline scribble(int corners) {
  std::mt19937 random{1};
  Outline outline(corners);
  for (Vec3<double>& corner : outline) corner = {double(random() % 9973), double(random() % 9973), 0};
  return outline;
}

RC_GTEST_PROP(Triangulate, CoversOutlinesThatTouchThemselves, (std::uint32_t seed)) {
  RC_ASSERT(excess_area(maze(seed, *rc::gen::inRange(2, 400))) == 0);
}

RC_GTEST_PROP(Triangulate, CoversThemInATiltedPlaneWithRoundedCorners, (std::uint32_t seed)) {
  const Vec3<double> x = normalize(Vec3<double>{3, 1, 2 + seed % 7 * 0.3});
  const Vec3<double> y = normalize(cross(x, kUp));
  Outline outline = maze(seed, *rc::gen::inRange(2, 400));
  for (Vec3<double>& corner : outline) corner = cast<double>(cast<float>(x * corner.x + y * corner.y));
  RC_ASSERT(abs(excess_area(outline, cross(x, y))) < 1e-2);
}

RC_GTEST_PROP(Triangulate, UsesEachEdgeOfAnyOutlineOnce, ()) {
  Outline outline(*rc::gen::inRange(3, 60));
  for (Vec3<double>& corner : outline) corner = {double(*rc::gen::inRange(0, 5)), double(*rc::gen::inRange(0, 5)), 0};
  std::map<std::pair<std::size_t, std::size_t>, int> balance;
  const auto add = [&](std::size_t from, std::size_t to) { balance[std::minmax(from, to)] += from < to ? 1 : -1; };
  for (std::size_t i = 0; i < outline.size(); ++i) add((i + 1) % outline.size(), i);
  for (const auto& triangle : triangulate(outline, kUp)) {
    for (std::size_t k = 0; k < 3; ++k) add(triangle[k], triangle[(k + 1) % 3]);
  }
  for (const auto& edge : balance) RC_ASSERT(edge.second == 0);
}

TEST(Triangulate, TakesAboutNLogNSteps) {
  constexpr int kCorners = 20'000;
  for (const auto shape : {spiral, comb, star, flower, scribble}) {
    const Outline outline = shape(kCorners);
    double excess = 0;
    const double steps = test::steps_of([&] { excess = excess_area(outline); });
    EXPECT_GT(steps, kCorners);
    EXPECT_LT(steps, 10 * kCorners * std::log2(kCorners));
    EXPECT_TRUE(shape == scribble || abs(excess) < 1e-3) << excess;
  }
}

class ConcaveFace : public test::MeshFixture {};

TEST_F(ConcaveFace, OfAnySizeIsReadWithItsOwnArea) {
  for (int cells = 2; cells < 300; ++cells) {
    std::string vertices;
    std::string face = "f";
    int count = 0;
    for (const Vec3<double>& corner : maze(cells, cells)) {
      vertices += fmt::format("v {} {} 0\n", corner.x, corner.y);
      face += fmt::format(" {}", ++count);
    }
    const Mesh mesh = mesh_of("maze.obj", vertices + face);
    float area = 0;
    for (std::size_t i = 0; i < mesh.indices.size() / 3; ++i) area += length(test::area_of(mesh, i));
    EXPECT_EQ(area, cells);
  }
}

}  // namespace
}  // namespace sfumato
