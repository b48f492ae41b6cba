#include "compile/mesh_group.hpp"

#include <fmt/format.h>

#include <unordered_map>

#include "sfumato/error.hpp"

namespace sfumato {
namespace {

/// A still mesh is copied for each use while the copies come to no more than this many indices: rays cross one flat
/// tree faster than they enter instances.
constexpr std::size_t kMostIndicesCopied = 300'000;

constexpr std::size_t kMostSegments = RTC_MAX_TIME_STEP_COUNT - 1;

void check(RTCDevice device) {
  const RTCError code = rtcGetDeviceError(device);
  if (code == RTC_ERROR_NONE) return;
  if (code == RTC_ERROR_OUT_OF_MEMORY) throw Error{{{}, "the meshes do not fit in memory", "use smaller models"}};
  throw Error{{{}, fmt::format("Embree failed with code {}", static_cast<int>(code)), "please report this scene"}};
}

RTCGeometryType geometry_type(Topology topology) {
  if (topology == Topology::kTriangles) return RTC_GEOMETRY_TYPE_TRIANGLE;
  return topology == Topology::kLines ? RTC_GEOMETRY_TYPE_ROUND_LINEAR_CURVE : RTC_GEOMETRY_TYPE_SPHERE_POINT;
}

void set_indices(RTCGeometry geometry, const CompiledMesh& mesh) {
  const Topology topology = mesh.source->topology;
  if (topology == Topology::kTriangles) {
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, mesh.indices, 0,
                               3 * sizeof(std::uint32_t), mesh.primitives());
  } else if (topology == Topology::kLines) {
    auto* starts = static_cast<std::uint32_t*>(rtcSetNewGeometryBuffer(
        geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT, sizeof(std::uint32_t), mesh.primitives()));
    for (std::uint32_t line = 0; line < mesh.primitives(); ++line) starts[line] = 2 * line;
  }
}

}  // namespace

embree::Device make_embree_device() {
  embree::Device device{rtcNewDevice(nullptr)};
  if (!device) check(nullptr);
  return device;
}

MeshGroup::MeshGroup(RTCDevice device, std::span<const PosedMesh* const> meshes, const PoseTable& poses)
    : device_(device), scene_(rtcNewScene(device)) {
  std::unordered_map<const Mesh*, std::size_t> uses;
  for (const PosedMesh* posed : meshes) ++uses[posed->mesh.get()];

  for (const PosedMesh* posed : meshes) {
    const std::size_t copied = (uses[posed->mesh.get()] - 1) * posed->mesh->indices.size();
    if (posed->motion.size() == 1 && (copied <= kMostIndicesCopied || !posed->deformations.empty())) {
      const CompiledMesh& mesh = meshes_.emplace_back(*posed, poses.recentred(posed->motion.front()));
      attach(make_geometry(mesh, *posed->appearance.material));
      bounds_.add(mesh.bounds);
      members_.push_back({&mesh, true});
    } else {
      const Prototype& prototype = prototype_of(*posed);
      add_instance(prototype, posed->motion, poses);
      members_.push_back({prototype.mesh, false});
    }
  }
  bounds_ = padded(bounds_);
  rtcCommitScene(scene_.get());
  check(device);
}

embree::Geometry MeshGroup::make_geometry(const CompiledMesh& mesh, const Material& material) {
  const Topology topology = mesh.source->topology;
  embree::Geometry geometry{rtcNewGeometry(device_, geometry_type(topology))};
  rtcSetGeometryTimeStepCount(geometry.get(), mesh.steps);
  for (std::uint32_t step = 0; step < mesh.steps; ++step) {
    rtcSetSharedGeometryBuffer(geometry.get(), RTC_BUFFER_TYPE_VERTEX, step,
                               topology == Topology::kTriangles ? RTC_FORMAT_FLOAT3 : RTC_FORMAT_FLOAT4,
                               &mesh.vertices[std::size_t{step} * mesh.vertex_count], 0, sizeof(Vertex<float>),
                               mesh.vertex_count);
  }
  set_indices(geometry.get(), mesh);
  if (Cutout::is_needed(*mesh.source, material))
    cutouts_.emplace_back(*mesh.source, material).attach_to(geometry.get());
  rtcCommitGeometry(geometry.get());
  return geometry;
}

const MeshGroup::Prototype& MeshGroup::prototype_of(const PosedMesh& posed) {
  const void* shape = posed.deformations.empty() ? static_cast<const void*>(posed.mesh.get()) : &posed;
  Prototype& prototype = prototypes_[{shape, posed.appearance.material}];
  if (prototype.mesh == nullptr) {
    prototype.mesh = &meshes_.emplace_back(posed, Affine<double>::identity());
    prototype.scene.reset(rtcNewScene(device_));
    rtcAttachGeometry(prototype.scene.get(), make_geometry(*prototype.mesh, *posed.appearance.material).get());
    rtcCommitScene(prototype.scene.get());
  }
  return prototype;
}

/// A motion with more steps than Embree takes becomes several instances, each there for its own stretch of time.
void MeshGroup::add_instance(const Prototype& prototype, const Motion& motion, const PoseTable& poses) {
  const std::size_t segments = motion.size() - 1;
  for (std::size_t first = 0; first < std::max<std::size_t>(segments, 1); first += kMostSegments) {
    const std::size_t last = std::min(first + kMostSegments, segments);
    const embree::Geometry instance{rtcNewGeometry(device_, RTC_GEOMETRY_TYPE_INSTANCE)};
    rtcSetGeometryInstancedScene(instance.get(), prototype.scene.get());
    rtcSetGeometryTimeStepCount(instance.get(), last - first + 1);
    if (segments > kMostSegments) {
      rtcSetGeometryTimeRange(instance.get(), to_float(first) / to_float(segments),
                              to_float(last) / to_float(segments));
    }
    for (std::size_t step = first; step <= last; ++step) {
      const Affine<float> pose = cast<float>(poses.recentred(motion[step]));
      rtcSetGeometryTransform(instance.get(), step - first, RTC_FORMAT_FLOAT3X4_COLUMN_MAJOR, &pose);
      bounds_.add(transformed(pose, prototype.mesh->bounds));
    }
    rtcCommitGeometry(instance.get());
    attach(instance);
  }
}

/// As part of the member that is about to be added.
void MeshGroup::attach(const embree::Geometry& geometry) {
  rtcAttachGeometryByID(scene_.get(), geometry.get(), member_of_id_.size());
  member_of_id_.push_back(members_.size());
}

}  // namespace sfumato
