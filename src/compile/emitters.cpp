#include "compile/emitters.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <utility>

#include "light/light_sampling.hpp"
#include "math/warp.hpp"
#include "sampler/sobol.hpp"
#include "util/stop.hpp"

namespace sfumato {
namespace {

using namespace emitter_flag;
using LightNode = LightBvhNode<float>;

/// A flat light at one moment, with the sphere that holds it.
struct LightExtent {
  Vec3<float> centre;
  float radius;
  Vec3<float> area;  ///< Its axis, as long as its area; or of unit length if it has none.
};

/// A leaf of the light BVH that bounds a light of unit strength at all these moments, and at those between.
LightNode bound(std::span<const LightExtent> extents) {
  constexpr float kSpreadMargin = 1.1f;  // allows for the directions between two moments
  LightNode leaf{};
  Bounds<float> centres;
  for (const LightExtent& extent : extents) centres.add(extent.centre);
  leaf.centre = centres.centre();
  leaf.axis = normalize(extents[extents.size() / 2].area);
  leaf.back = 1;
  for (const LightExtent& extent : extents) {
    leaf.radius = max(leaf.radius, length(extent.centre - leaf.centre) + extent.radius);
    leaf.spread = max(leaf.spread, kSpreadMargin * length(normalize(extent.area) - leaf.axis));
    leaf.intensity = max(leaf.intensity, length(extent.area));
  }
  return leaf;
}

LightExtent extent_of(const Emitter<float>& emitter, const Affine<float>& pose) {
  const Vec3<float> back = normalize(pose.z);
  if (has(emitter.flags, kSun)) return {back * kFarAway, sqrt(2 * emitter.inner) * kFarAway, -back};
  if (has(emitter.flags, kPoint)) return {pose.origin, 0, -back};
  if (has(emitter.flags, kSphere)) return {pose.origin, length(pose.x), -back * (kPi * dot(pose.x, pose.x))};
  return {pose.origin, length(pose.x + pose.y), flat_light_area(pose, has(emitter.flags, kDisk))};
}

/// The mean luminance of a triangle's emission texture.
float mean_texel(const Mesh& mesh, std::size_t triangle, const TextureView& texture) {
  check_stop_in_loop();
  static const auto taps = [] {
    std::array<Vec2<float>, 16> weights;
    for (std::uint32_t tap = 0; tap < weights.size(); ++tap) weights[tap] = to_triangle(sobol_2d<float>(tap, 1));
    return weights;
  }();
  const std::vector<Float2>& uvs = mesh.uvs[texture.uv_set];
  const auto corner = [&](int i) {
    const Float2 uv = uvs.empty() ? Float2{} : uvs[mesh.indices[3 * triangle + i]];
    return Vec2<float>{uv[0], uv[1]};
  };
  const Vec2<float> a = corner(0), to_b = corner(1) - a, to_c = corner(2) - a;
  float sum = 0;
  for (const auto [b, c] : taps) sum += luminance(rgb_of(sample_texture(texture, a + to_b * b + to_c * c)));
  return sum / taps.size();
}

LightExtent triangle_extent(const CompiledMesh& mesh, std::size_t triangle, float time, const Affine<float>& pose) {
  const auto corner = [&](int i) { return pose.point(mesh.view.position_at(triangle, i, time)); };
  const Vec3<float> a = corner(0), b = corner(1), c = corner(2);
  const Vec3<float> centre = (a + b + c) / 3;
  const bool clockwise = pose.determinant() < 0;
  return {centre, std::max({length(a - centre), length(b - centre), length(c - centre)}),
          cross(b - a, c - a) * (clockwise ? -0.5f : 0.5f)};
}

/// Gives a leaf of unit strength the strength and the sides of `emitter`.
LightNode lit_by(const Emitter<float>& emitter, LightNode leaf) {
  leaf.intensity *= luminance(emitter.strength);
  leaf.back = has(emitter.flags, kTwoSided) ? -1 : 1;
  return leaf;
}

/// The motion of a sphere, with its position and volume but no rotation, so that it does not shrink between steps.
Motion of_round_ball(Motion motion) {
  for (Affine<double>& step : motion) {
    step =
        Affine<double>::translation(step.origin) * Affine<double>::scaling(splat(std::cbrt(abs(step.determinant()))));
  }
  return motion;
}

/// Turns a light's axes into a flat shape's, whose normal is y.
constexpr Affine<double> kShapeToLight{{1, 0, 0}, {0, 0, 1}, {0, 1, 0}, {}};

}  // namespace

std::uint32_t EmitterCollector::add(const Emitter<float>& emitter, LightNode leaf) {
  leaf.emitter = next_number_++;
  emitters_.push_back(emitter);
  sources_.back().push_back(lit_by(emitter, leaf));
  return leaf.emitter;
}

std::uint32_t EmitterCollector::add_posed(const Emitter<float>& emitter) {
  std::vector<LightExtent> extents;
  for (const Affine<float>& pose : poses_.steps(emitter.track)) extents.push_back(extent_of(emitter, pose));
  LightNode leaf = bound(extents);
  if (has(emitter.flags, kSun)) leaf.intensity = square(kFarAway);

  if (has(emitter.flags, kPoint) && emitter.outer > -1) {
    // A spot is at its brightest on its axis and dark from its outer cosine on.
    // `importance` allows for a radius only if the axis is at most 1 long.
    const float steepness = leaf.radius > 0 ? 1 : 1 / (1 - emitter.outer + 1e-3f);
    leaf.axis = leaf.axis * steepness;
    leaf.spread = (leaf.spread - emitter.outer + 1e-3f) * steepness;
  } else if (!has(emitter.flags, kFlat)) {
    leaf.axis = {};
    leaf.spread = 1;
  }
  return add(emitter, leaf);
}

void EmitterCollector::add_lamp(const PosedLight& light) {
  const Lamp& lamp = light.lamp;
  Emitter<float> emitter{};
  emitter.strength = to_vec(lamp.color) * lamp.strength;
  Vec3<double> size = splat(1.0);
  std::optional<ShapeType> shape;
  switch (lamp.type) {
    case LightType::kRectangle:
      emitter.flags = kFlat;
      size = {lamp.size[0] / 2, lamp.size[1] / 2, 1};
      shape = ShapeType::kPlane;
      break;
    case LightType::kDisk:
    case LightType::kSphere:
      emitter.flags = lamp.type == LightType::kDisk ? kFlat | kDisk : kSphere;
      size = splat<double>(lamp.radius);
      shape = lamp.type == LightType::kDisk ? ShapeType::kDisk : ShapeType::kSphere;
      break;
    case LightType::kPoint:
    case LightType::kSpot:
      emitter.flags = kPoint;
      emitter.inner = lamp.type == LightType::kSpot ? static_cast<float>(cos(radians(lamp.cone[0]))) : -2;
      emitter.outer = lamp.type == LightType::kSpot ? static_cast<float>(cos(radians(lamp.cone[1]))) : -3;
      break;
    case LightType::kSun:
      emitter.flags = kSun;
      emitter.inner = static_cast<float>(2 * square(sin(radians(lamp.angle) / 4)));
      break;
  }
  if (min_part(size) <= 0) return;
  if (lamp.visible) emitter.flags |= kVisible;
  lights_.any_visible = lights_.any_visible || lamp.visible;

  const Motion motion = lamp.type == LightType::kSphere ? of_round_ball(light.motion) : light.motion;
  emitter.track = poses_.add(motion, Affine<double>::scaling(size));
  sources_.emplace_back();
  const std::uint32_t number = add_posed(emitter);
  if (shape)
    shapes_.emplace_back(*shape, poses_.add(motion, Affine<double>::scaling(size) * kShapeToLight), poses_, number);
  if (lamp.type == LightType::kSun && emitter.inner > 0) lights_.suns.push_back(number);
}

void EmitterCollector::add_environment(const EnvironmentLight& environment) {
  constexpr float kMeanCosine = 0.35f;
  Emitter<float> emitter{};
  emitter.strength = splat(1.f);
  emitter.flags = kEnvironment;
  LightNode leaf{};
  leaf.radius = kFarAway;
  leaf.spread = 1;
  leaf.intensity = kMeanCosine * environment.sampled_light * square(kFarAway);
  sources_.emplace_back();
  lights_.environment = add(emitter, leaf);
}

bool EmitterCollector::can_sample(const PosedShape& shape) {
  if (shape.appearance.material->emission.texture || shape.type == ShapeType::kCylinder) return false;
  return shape.type != ShapeType::kSphere || std::ranges::all_of(shape.motion, [](const Affine<double>& step) {
           const Vec3<double> radii{length(step.x), length(step.y), length(step.z)};
           return max_part(radii) <= min_part(radii) * (1 + 1e-6);
         });
}

std::uint32_t EmitterCollector::add_shape(const PosedShape& shape) {
  const Material& material = *shape.appearance.material;
  const std::uint32_t first = next_number_;
  sources_.emplace_back();
  const auto add_part = [&](std::uint32_t flags, const Affine<double>& part) {
    Emitter<float> emitter{};
    emitter.strength = to_vec(material.emission.factor);
    emitter.flags = flags | (material.emits_from_back ? kTwoSided : 0);
    emitter.track = poses_.add(flags == kSphere ? of_round_ball(shape.motion) : shape.motion, part);
    add_posed(emitter);
  };
  const auto add_face = [&](std::uint32_t flags, const Vec3<double>& n, double height) {
    add_part(flags, {{n.y, n.z, n.x}, {n.z, n.x, n.y}, -n, n * height});
  };

  if (shape.type == ShapeType::kSphere) {
    add_part(kSphere, Affine<double>::identity());
  } else if (shape.type == ShapeType::kBox) {
    for (const Vec3<double>& axis : {Vec3<double>{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}) {
      add_face(kFlat, -axis, 1);
      add_face(kFlat, axis, 1);
    }
  } else {
    add_face(shape.type == ShapeType::kDisk ? kFlat | kDisk : kFlat, {0, 1, 0}, 0);
  }
  return first;
}

void EmitterCollector::renew(EmitterCache::EmissiveMesh& emissive, const std::shared_ptr<const CompiledMesh>& mesh,
                             const Material& material, const Track<float>& track) {
  const std::optional<Texture>& map = material.emission.texture;
  const std::optional<TextureView> texture = map ? std::optional{TextureView{*map}} : std::nullopt;
  if (emissive.mesh != mesh->source || emissive.texture != texture) {
    std::vector<float> means(texture ? mesh->primitives() : 0);
    tbb::parallel_for(std::size_t{0}, means.size(), [&](auto i) { means[i] = mean_texel(*mesh->source, i, *texture); });
    emissive = {mesh->source, map ? map->bitmap : nullptr, texture, std::move(means), nullptr, {}, {}};
  }
  const std::span<const Affine<float>> poses = poses_.steps(track);
  if (emissive.compiled == mesh && std::ranges::equal(emissive.poses, poses)) return;

  cache_->bvh_inputs.clear();
  const std::uint32_t segments = max(to_uint(track.segments), mesh->view.steps - 1);
  std::vector<LightExtent> extents(segments + 1);
  LightSource leaves;
  for (std::uint32_t triangle = 0; triangle < mesh->primitives(); ++triangle) {
    check_stop_in_loop();
    if (texture && emissive.texel_means[triangle] == 0) continue;
    for (std::uint32_t step = 0; step <= segments; ++step) {
      const float time = to_float(step) / to_float(max(segments, 1));
      extents[step] = triangle_extent(*mesh, triangle, time, pose_at(poses_.data(), track, time));
    }
    LightNode& leaf = leaves.emplace_back(bound(extents));
    if (texture) leaf.intensity *= emissive.texel_means[triangle];
    leaf.emitter = triangle;
  }
  emissive.leaves = std::move(leaves);
  emissive.poses.assign(poses.begin(), poses.end());
  emissive.compiled = mesh;
}

std::uint32_t EmitterCollector::add_mesh(const std::shared_ptr<const CompiledMesh>& mesh, const Material& material,
                                         const Track<float>& track, std::uint32_t surface) {
  if (cache_->emissive_meshes.size() == meshes_.size()) cache_->emissive_meshes.emplace_back();
  renew(cache_->emissive_meshes[meshes_.size()], mesh, material, track);
  meshes_.push_back({static_cast<std::uint32_t>(emitters_.size()), static_cast<std::uint32_t>(sources_.size())});
  sources_.emplace_back();

  Emitter<float>& emitter = emitters_.emplace_back();
  emitter.strength = to_vec(material.emission.factor);
  emitter.flags = kTriangle | (material.emits_from_back ? kTwoSided : 0) | (material.emission.texture ? kTextured : 0);
  emitter.track = track;
  emitter.surface = surface;
  return std::exchange(next_number_, next_number_ + mesh->primitives());
}

LightBvh EmitterCollector::build_bvh() {
  std::vector<Emitter<float>> all;
  all.reserve(next_number_);
  auto next = emitters_.begin();
  for (std::size_t i = 0; i < meshes_.size(); ++i) {
    all.insert(all.end(), next, emitters_.begin() + meshes_[i].emitter);
    next = emitters_.begin() + meshes_[i].emitter;
    Emitter<float> emitter = *next++;
    const EmitterCache::EmissiveMesh& emissive = cache_->emissive_meshes[i];
    for (LightNode leaf : emissive.leaves) {
      leaf.emitter += all.size();
      sources_[meshes_[i].source].push_back(lit_by(emitter, leaf));
    }
    for (; emitter.primitive < emissive.mesh->indices.size() / 3; ++emitter.primitive) all.push_back(emitter);
  }
  all.insert(all.end(), next, emitters_.end());
  return build_light_bvh(std::move(all), std::move(sources_));
}

Lights EmitterCollector::finish() && {
  std::string bvh_inputs;
  const auto note = [&](const auto& records) {
    bvh_inputs += std::to_string(records.size()) + ':';
    bvh_inputs.append(reinterpret_cast<const char*>(records.data()), std::span{records}.size_bytes());
  };
  note(emitters_);
  note(meshes_);
  std::ranges::for_each(sources_, note);
  cache_->emissive_meshes.resize(meshes_.size());
  if (bvh_inputs != cache_->bvh_inputs) cache_->bvh = std::make_shared<const LightBvh>(build_bvh());
  cache_->bvh_inputs = std::move(bvh_inputs);

  lights_.bvh = cache_->bvh;
  lights_.shapes = AnalyticBvh{std::move(shapes_)};
  return std::move(lights_);
}

}  // namespace sfumato
