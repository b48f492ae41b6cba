#include "compile/compiled_scene.hpp"

#include <tbb/parallel_invoke.h>

#include <algorithm>

#include "geometry/tessellate.hpp"
#include "util/require.hpp"

namespace sfumato {
namespace {

/// Holes are Embree's work, and only triangles can be sampled as lights of any form.
bool needs_triangles(const PosedShape& shape) {
  const Material& material = *shape.appearance.material;
  return has_alpha(material) || (is_emissive(material) && !EmitterCollector::can_sample(shape));
}

Surface<float>& add_surface(CompiledScene& scene, const Appearance& appearance, const Track<float>& track,
                            const CompiledMesh* mesh) {
  using namespace surface_flag;
  const std::uint32_t number = scene.materials.add(*appearance.material);
  const CompiledMaterial& material = scene.materials[number];
  const std::uint32_t flags = static_cast<std::uint32_t>(material.kind) | (mesh != nullptr ? kMesh : 0) |
                              (is_emissive(*appearance.material) || appearance.material->unlit ? kEmissive : 0) |
                              (appearance.shadow_catcher ? kCatchesShadows : 0) |
                              (material.textures.empty() ? 0 : kTextured) |
                              (material.tangent_uv_set == 1 ? kTangentsFollowSecondUv : 0) |
                              (has(material.values.base.flags, material_flag::kHasLayers) ? kHasLayers : 0);
  scene.surface_flags.push_back(flags);
  scene.meshes.push_back(mesh);
  scene.ids.push_back(appearance.id);
  return scene.surfaces.emplace_back(Surface<float>{track, flags, number, 0, 0});
}

void add_shapes(CompiledScene& scene, EmitterCollector& emitters, std::span<const PosedShape> posed_shapes) {
  std::vector<AnalyticShape> shapes;
  for (const PosedShape& posed : posed_shapes) {
    const Track<float> track = scene.poses.add(posed.motion);
    shapes.emplace_back(posed.type, track, scene.poses, scene.surfaces.size());
    Surface<float>& surface = add_surface(scene, posed.appearance, track, nullptr);
    surface.shape_type = static_cast<std::uint32_t>(posed.type);
    if (is_emissive(*posed.appearance.material)) surface.first_emitter = emitters.add_shape(posed);
  }
  scene.shapes = AnalyticBvh{std::move(shapes)};
}

void add_group(CompiledScene& scene, EmitterCollector& emitters, std::span<const PosedMesh* const> meshes,
               const std::shared_ptr<const MeshBvh>& group) {
  scene.groups.push_back({group, static_cast<std::uint32_t>(scene.surfaces.size())});
  for (std::size_t i = 0; i < meshes.size(); ++i) {
    const CompiledMesh* mesh = &group->mesh(i);
    const Material& material = *meshes[i]->appearance.material;
    const Track<float> track = group->is_baked(i) ? PoseTable::kIdentity : scene.poses.add(meshes[i]->motion);
    Surface<float>& surface = add_surface(scene, meshes[i]->appearance, track, mesh);
    if (is_emissive(material) && mesh->source->topology == Topology::kTriangles &&
        !AlphaTest::is_needed(*mesh->source, material)) {
      surface.first_emitter = emitters.add_mesh(*mesh, material, track, scene.surfaces.size() - 1);
    }
  }
}

void require_room_for_lights(const PosedScene& posed_scene) {
  constexpr double kBytesOfTriangle = sizeof(Emitter<float>) + 3 * sizeof(LightBvhNode<float>);
  double triangles = 0;
  for (const PosedMesh& posed : posed_scene.meshes) {
    const Material& material = *posed.appearance.material;
    if (is_emissive(material) && !material.emission.texture) triangles += double(posed.mesh->indices.size()) / 3;
  }
  require_memory(triangles * kBytesOfTriangle, "the triangles that glow", {});
}

bool has_motion(const PosedScene& posed_scene) {
  const auto moves = [](const auto& thing) { return thing.motion.size() > 1; };
  const auto deforms = [](const PosedMesh& mesh) { return mesh.deformations.size() > 1; };
  return moves(posed_scene.camera) || std::ranges::any_of(posed_scene.shapes, moves) ||
         std::ranges::any_of(posed_scene.lights, moves) || std::ranges::any_of(posed_scene.meshes, moves) ||
         std::ranges::any_of(posed_scene.meshes, deforms);
}

Basis<float> turned_about_y(double degrees) {
  const auto sine = static_cast<float>(sin(radians(degrees)));
  const auto cosine = static_cast<float>(cos(radians(degrees)));
  return {{cosine, 0, -sine}, {0, 1, 0}, {sine, 0, cosine}};
}

CameraOptics optics_of(const PosedCamera& camera, const Size& size) {
  return {.projection = camera.projection,
          .size = {static_cast<float>(size.width), static_cast<float>(size.height)},
          .pixel_width = static_cast<float>(camera.view_width / size.width),
          .lens_radius = camera.projection == Projection::kPanorama ? 0 : static_cast<float>(camera.lens_radius),
          .focus_distance = static_cast<float>(camera.focus_distance),
          .blades = camera.blades,
          .shutter_curve = camera.shutter_curve,
          .rolling_share = static_cast<float>(camera.rolling_share),
          .pixel_aspect = static_cast<float>(camera.pixel_aspect),
          .shift = {static_cast<float>(camera.shift[0]), static_cast<float>(camera.shift[1])},
          .distortion = lens_distortion(camera.distortion)};
}

}  // namespace

bool CompiledScene::any_surface(std::uint32_t flags) const {
  return std::ranges::any_of(surface_flags, [&](std::uint32_t own) { return has(own, flags); });
}

CompiledScene SceneCompiler::compile(PosedScene posed_scene, Method method) {
  for (const PosedShape& shape : posed_scene.shapes) {
    if (!needs_triangles(shape)) continue;
    std::shared_ptr<const Mesh>& mesh = tessellations_[shape.type];
    if (!mesh) mesh = tessellate(shape.type);
    posed_scene.meshes.push_back({mesh, {}, shape.motion, shape.appearance});
  }
  std::erase_if(posed_scene.shapes, needs_triangles);
  require_room_for_lights(posed_scene);

  const std::vector<Bounds<double>> bounds = instance_bounds(posed_scene, mesh_bounds_);
  const double advance = bring_orthographic_camera_near(posed_scene.camera, bounds);
  require_span(posed_scene.camera, bounds);
  CompiledScene scene{working_origin(posed_scene.camera, bounds)};
  scene.camera_advance = static_cast<float>(advance);
  scene.has_motion = has_motion(posed_scene);
  scene.camera = optics_of(posed_scene.camera, posed_scene.size);
  scene.camera_track = scene.poses.add(posed_scene.camera.motion);

  EmitterCollector emitters{scene.poses, emitter_cache_};
  add_shapes(scene, emitters, posed_scene.shapes);

  // One moving thing would slow every ray in its Embree scene, and have it built again for each frame.
  std::vector<const PosedMesh*> still;
  std::vector<const PosedMesh*> moving;
  for (const PosedMesh& mesh : posed_scene.meshes) {
    (mesh.motion.size() == 1 && mesh.deformations.empty() ? still : moving).push_back(&mesh);
  }
  const auto renew = [&](std::shared_ptr<MeshBvh>& kept, std::span<const PosedMesh* const> meshes, bool may_edit) {
    std::shared_ptr<MeshBvh> group = std::move(kept);  // so that one that fails is not kept
    if (meshes.empty()) return;
    if (!group) group = std::make_shared<MeshBvh>(device());
    group->hold(meshes, scene.poses, may_edit);
    add_group(scene, emitters, meshes, group);
    kept = group;
  };
  tbb::parallel_invoke(
      [&] {
        renew(still_, still, expects_edits_);
        renew(moving_, moving, false);
      },
      [&] { scene.environment = environment_light_of(posed_scene.environment, method); });

  scene.environment_basis = turned_about_y(posed_scene.environment.rotate);
  emitters.add_environment(*scene.environment);
  for (const PosedLight& light : posed_scene.lights) emitters.add_lamp(light);
  scene.lights = std::move(emitters).finish();
  return scene;
}

std::shared_ptr<const EnvironmentLight> SceneCompiler::environment_light_of(const Environment& environment,
                                                                            Method method) {
  const std::tuple source{environment.map, environment.color, environment.strength, method};
  if (!environment_ || source != environment_source_) {
    environment_ = std::make_shared<EnvironmentLight>(environment, method == Method::kPath);
    environment_source_ = source;
  }
  return environment_;
}

RTCDevice SceneCompiler::device() {
  if (!device_) device_ = make_embree_device();
  return device_.get();
}

}  // namespace sfumato
