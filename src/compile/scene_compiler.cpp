#include "compile/scene_compiler.hpp"

#include <tbb/parallel_invoke.h>

#include <algorithm>

#include "geometry/tessellate.hpp"
#include "util/require.hpp"
#include "util/stop.hpp"

namespace sfumato {
namespace {

constexpr double kBytesOfMeshUse = 400;
constexpr double kBytesOfEmissiveTriangle = sizeof(Emitter<float>) + 3 * sizeof(LightBvhNode<float>);

/// Only triangles have an alpha test, and only they can be sampled as lights of any form.
bool needs_triangles(const PosedShape& shape) {
  const Material& material = *shape.appearance.material;
  return has_alpha(material) || (is_emissive(material) && !EmitterCollector::can_sample(shape));
}

void require_room(const PosedScene& posed) {
  double triangles = 0;
  for (const PosedMesh& mesh : posed.meshes) {
    const Material& material = *mesh.appearance.material;
    if (is_emissive(material) && !material.emission.texture) triangles += double(mesh.mesh->indices.size()) / 3;
  }
  require_memory(triangles * kBytesOfEmissiveTriangle, "the triangles that glow", {});
  require_memory(double(posed.meshes.size()) * kBytesOfMeshUse, "the meshes", {});
}

bool has_moving_contents(const PosedScene& posed) {
  const auto moves = [](const auto& thing) { return thing.motion.size() > 1; };
  const auto deforms = [](const PosedMesh& mesh) { return mesh.deformations.size() > 1; };
  return std::ranges::any_of(posed.shapes, moves) || std::ranges::any_of(posed.lights, moves) ||
         std::ranges::any_of(posed.meshes, moves) || std::ranges::any_of(posed.meshes, deforms);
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

Surface<float>& SceneCompiler::FrameArrays::add_surface(const Appearance& appearance, const Track<float>& track,
                                                        const MeshView& mesh) {
  using namespace surface_flag;
  const Material& source = *appearance.material;
  const std::uint32_t number = materials.add(source);
  const CompiledMaterial& material = materials[number];
  const bool emits = is_emissive(source) || source.unlit;
  const bool is_lambertian = !emits && material.kind != MaterialKind::kGlass && source.sheen.factor == Color{} &&
                             (source.metallic.factor < 1 || source.metallic.texture);
  const std::uint32_t flags = static_cast<std::uint32_t>(material.kind) | (mesh.indices != nullptr ? kMesh : 0) |
                              (emits ? kEmissive : 0) | (is_lambertian ? kLambertianBase : 0) |
                              (appearance.shadow_catcher ? kCatchesShadows : 0) |
                              (material.texture_count > 0 ? surface_flag::kTextured : 0) |
                              (material.tangent_uv_set == 1 ? kTangentsFollowSecondUv : 0) |
                              (has(material.values.base.flags, material_flag::kHasLayers) ? kHasLayers : 0);
  surface_flags.push_back(flags);
  meshes.push_back(mesh);
  alpha_of_surface.push_back(nullptr);
  return surfaces.emplace_back(Surface<float>{track, flags, number, 0, 0, 0, appearance.id});
}

void SceneCompiler::tessellate_shapes(PosedScene& posed) {
  for (const PosedShape& shape : posed.shapes) {
    if (!needs_triangles(shape)) continue;
    std::shared_ptr<const Mesh>& mesh = tessellations_[shape.type];
    if (!mesh) mesh = tessellate(shape.type);
    posed.meshes.push_back({mesh, {}, shape.motion, shape.appearance});
  }
  std::erase_if(posed.shapes, needs_triangles);
}

void SceneCompiler::add_shapes(std::span<const PosedShape> posed_shapes, EmitterCollector& emitters) {
  std::vector<AnalyticShape> shapes;
  for (const PosedShape& posed : posed_shapes) {
    const Track<float> track = frame_->poses.add(posed.motion);
    shapes.emplace_back(posed.type, track, frame_->poses, frame_->surfaces.size());
    Surface<float>& surface = frame_->add_surface(posed.appearance, track, {});
    surface.shape_type = static_cast<std::uint32_t>(posed.type);
    if (is_emissive(*posed.appearance.material)) surface.first_emitter = emitters.add_shape(posed);
  }
  frame_->shapes = AnalyticBvh{std::move(shapes)};
}

void SceneCompiler::add_meshes(std::span<const PosedMesh> posed_meshes, EmitterCollector& emitters) {
  auto earlier = std::exchange(rigid_meshes_, {});
  const auto compiled = [&](const PosedMesh& posed) {
    if (!posed.deformations.empty()) return std::make_shared<const CompiledMesh>(posed);
    rigid_meshes_.insert(earlier.extract(posed.mesh.get()));
    std::shared_ptr<const CompiledMesh>& mesh = rigid_meshes_[posed.mesh.get()];
    return mesh ? mesh : mesh = std::make_shared<const CompiledMesh>(posed);
  };
  for (const PosedMesh& posed : posed_meshes) {
    check_stop_in_loop();
    const std::shared_ptr<const CompiledMesh> mesh = compiled(posed);
    const Material& material = *posed.appearance.material;
    const auto number = static_cast<std::uint32_t>(frame_->surfaces.size());
    const Track<float> track = frame_->poses.add(posed.motion, Affine<double>::translation(mesh->origin));
    Surface<float>& surface = frame_->add_surface(posed.appearance, track, mesh->view);
    surface.radius =
        static_cast<float>(posed.mesh->radius * std::cbrt(abs(posed.motion[posed.motion.size() / 2].determinant())));

    const auto [entry, is_new] = frame_->alpha_tests.try_emplace({posed.mesh.get(), &material});
    std::optional<AlphaTest>& alpha = entry->second;
    if (is_new && AlphaTest::is_needed(*posed.mesh, material)) alpha.emplace(*posed.mesh, material);
    if (alpha) frame_->alpha_of_surface.back() = &*alpha;
    frame_->mesh_uses.push_back({mesh, track, number, surface.radius, alpha.has_value()});
    if (is_emissive(material) && posed.mesh->topology == Topology::kTriangles && !alpha) {
      surface.first_emitter = emitters.add_mesh(mesh, material, track, number);
    }
  }
}

void SceneCompiler::update_environment(const Environment& environment, Method method) {
  const std::tuple source{environment.map, environment.color, environment.strength, method};
  if (environment_ && source == environment_source_) return;
  environment_.emplace(environment, method == Method::kPath);
  environment_source_ = source;
}

SceneView SceneCompiler::compile(PosedScene posed, Method method, const BuildEffort& effort) {
  tessellate_shapes(posed);
  require_room(posed);
  const std::vector<Bounds<double>> bounds = instance_bounds(posed, mesh_bounds_);
  SceneView view;
  view.camera_advance = static_cast<float>(bring_orthographic_camera_near(posed.camera, bounds));
  require_span(posed.camera, bounds);
  frame_.reset();
  frame_ = std::make_unique<FrameArrays>(working_origin(posed.camera, bounds));
  FrameArrays& frame = *frame_;

  view.camera = optics_of(posed.camera, posed.size);
  view.camera_track = frame.poses.add(posed.camera.motion);
  view.has_moving_contents = has_moving_contents(posed);
  view.has_motion = view.has_moving_contents || posed.camera.motion.size() > 1;

  EmitterCollector emitters{frame.poses, emitter_cache_};
  add_shapes(posed.shapes, emitters);
  tbb::parallel_invoke(
      [&] {
        add_meshes(posed.meshes, emitters);
        bvh_.update(frame.mesh_uses, frame.poses, effort, view.accel);
      },
      [&] { update_environment(posed.environment, method); });
  emitters.add_environment(*environment_);
  for (const PosedLight& light : posed.lights) emitters.add_lamp(light);
  frame.lights = std::move(emitters).finish();

  view.poses = view.accel.poses = frame.poses.data();
  view.surfaces = frame.surfaces.data();
  view.surface_flags = frame.surface_flags.data();
  for (const std::uint32_t flags : frame.surface_flags) view.all_surface_flags |= flags;
  view.meshes = frame.meshes.data();
  view.materials = frame.materials.view();
  view.lights = frame.lights.view();
  view.environment = environment_->view(turned_about_y(posed.environment.rotate));
  view.accel.shapes = frame.shapes.view();
  view.accel.alpha_tests = frame.alpha_of_surface.data();
  return view;
}

}  // namespace sfumato
