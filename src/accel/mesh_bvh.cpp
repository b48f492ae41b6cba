#include "accel/mesh_bvh.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "util/require.hpp"
#include "util/stop.hpp"

namespace sfumato {
namespace {

/// A still mesh is copied for each use while the copies come to no more than this many indices: rays cross one flat
/// tree faster than they enter instances.
constexpr std::size_t kMostIndicesCopied = 300'000;
constexpr std::size_t kMostIndicesCopiedInAll = 15'000'000;

constexpr std::size_t kMostSegments = RTC_MAX_TIME_STEP_COUNT - 1;

void check(RTCDevice device) {
  const RTCError code = rtcGetDeviceError(device);
  if (code == RTC_ERROR_NONE) return;
  if (code == RTC_ERROR_OUT_OF_MEMORY) throw Error{{{}, "the meshes do not fit in memory", "use smaller models"}};
  throw Error{{{}, fmt::format("Embree failed with code {}", static_cast<int>(code)), "please report this scene"}};
}

void commit(RTCScene scene, RTCDevice device) {
  const auto carry_on = [](void* token, double) { return !static_cast<StopToken*>(token)->stop_requested(); };
  rtcSetSceneProgressMonitorFunction(scene, carry_on, StopToken::current());
  rtcCommitScene(scene);
  check_stop();
  check(device);
}

/// The meshes that may be copied for each of their uses.
std::unordered_set<const Mesh*> worth_copying(std::span<const PosedMesh* const> meshes) {
  std::unordered_map<const Mesh*, std::size_t> uses;
  for (const PosedMesh* posed : meshes) ++uses[posed->mesh.get()];

  std::unordered_set<const Mesh*> chosen;
  std::size_t left = kMostIndicesCopiedInAll;
  for (const PosedMesh* posed : meshes) {
    const Mesh* mesh = posed->mesh.get();
    const std::size_t copied = (uses[mesh] - 1) * mesh->indices.size();
    if (copied <= min(kMostIndicesCopied, left) && chosen.insert(mesh).second) left -= copied;
  }
  return chosen;
}

/// At least this much, with Embree's tree.
double bytes_to_build(const PosedMesh& posed) {
  constexpr std::size_t kBytesOfIndex = 16;
  const std::size_t steps = std::max<std::size_t>(posed.deformations.size(), 1);
  return double(steps * posed.mesh->positions.size() * sizeof(Vertex<float>) +
                posed.mesh->indices.size() * kBytesOfIndex);
}
constexpr double kBytesOfInstance = 400;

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

MeshBvh::Blas::Blas(RTCDevice device, const PosedMesh& posed, const Affine<double>& baked)
    : mesh(posed, baked),
      opacity(*posed.appearance.material),
      geometry(rtcNewGeometry(device, geometry_type(posed.mesh->topology))) {
  rtcSetGeometryTimeStepCount(geometry.get(), mesh.steps);
  for (std::uint32_t step = 0; step < mesh.steps; ++step) {
    rtcSetSharedGeometryBuffer(geometry.get(), RTC_BUFFER_TYPE_VERTEX, step,
                               posed.mesh->topology == Topology::kTriangles ? RTC_FORMAT_FLOAT3 : RTC_FORMAT_FLOAT4,
                               &mesh.vertices[std::size_t{step} * mesh.vertex_count], 0, sizeof(Vertex<float>),
                               mesh.vertex_count);
  }
  set_indices(geometry.get(), mesh);
  const Material& material = *posed.appearance.material;
  if (AlphaTest::is_needed(*posed.mesh, material)) alpha_test.emplace(*posed.mesh, material).attach_to(geometry.get());
  rtcCommitGeometry(geometry.get());
}

void MeshBvh::hold(std::span<const PosedMesh* const> meshes, const PoseTable& poses, bool may_edit) {
  const std::unordered_set<const Mesh*> copied = worth_copying(meshes);
  double bytes = 0;
  std::vector<Member> members;
  members.reserve(meshes.size());
  std::vector<bool> is_kept;
  std::ptrdiff_t kept_less_built = 0;  // in indices
  for (const PosedMesh* posed : meshes) {
    const bool is_baked =
        posed->motion.size() == 1 && (copied.contains(posed->mesh.get()) || !posed->deformations.empty());
    Source source{posed->mesh.get(), Opacity{*posed->appearance.material}, is_baked, posed->motion,
                  posed->deformations};
    for (Affine<double>& step : source.motion) step = poses.recentred(step);

    const std::size_t place = members.size();
    is_kept.push_back(place < members_.size() && members_[place].source == source);
    members.push_back(is_kept.back() ? std::move(members_[place]) : Member{std::move(source)});
    if (is_baked) kept_less_built += std::ssize(posed->mesh->indices) * (is_kept.back() ? 1 : -1);
    if (!is_kept.back()) bytes += is_baked ? bytes_to_build(*posed) : kBytesOfInstance;
  }
  const std::size_t earlier = std::exchange(members_, std::move(members)).size();
  if (earlier == members_.size() && std::ranges::count(is_kept, false) == 0) return;

  const bool edits = may_edit && kept_less_built > 0;
  const bool keeps_scene = edits && is_editable_;
  if (keeps_scene) {
    for (std::size_t id = 0; id < earlier; ++id) {
      if (id >= is_kept.size() || !is_kept[id]) rtcDetachGeometry(scene_.get(), id);
    }
  } else {
    scene_.reset(rtcNewScene(device_));
    is_editable_ = edits;
    // These two make Embree keep a tree for each geometry, of the usual quality, under one more.
    if (edits) rtcSetSceneFlags(scene_.get(), RTC_SCENE_FLAG_DYNAMIC);
    if (edits) rtcSetSceneBuildQuality(scene_.get(), RTC_BUILD_QUALITY_LOW);
  }

  require_memory(bytes, "the meshes", {});
  for (std::size_t i = 0; i < meshes.size(); ++i) {
    if (!is_kept[i]) build(members_[i], *meshes[i]);
  }
  std::erase_if(rigid_prototypes_, [](const auto& entry) { return entry.second.use_count() == 1; });
  attach_all(keeps_scene ? is_kept : std::vector<bool>(meshes.size()));
}

void MeshBvh::build(Member& member, const PosedMesh& posed) {
  check_stop_in_loop();
  if (member.source.is_baked) {
    member.blas = std::make_shared<Blas>(device_, posed, member.source.motion.front());
    member.bounds = member.blas->mesh.bounds;
  } else {
    member.blas = prototype_of(posed);
    add_instances(member);
  }
}

std::shared_ptr<MeshBvh::Blas> MeshBvh::prototype_of(const PosedMesh& posed) {
  const bool is_rigid = posed.deformations.empty();
  const Opacity opacity{*posed.appearance.material};
  for (auto [entry, end] = rigid_prototypes_.equal_range(posed.mesh.get()); is_rigid && entry != end; ++entry) {
    if (entry->second->opacity == opacity) return entry->second;
  }
  require_memory(bytes_to_build(posed), "the meshes", {});
  auto blas = std::make_shared<Blas>(device_, posed, Affine<double>::identity());
  blas->prototype.reset(rtcNewScene(device_));
  rtcAttachGeometry(blas->prototype.get(), blas->geometry.get());
  commit(blas->prototype.get(), device_);
  if (is_rigid) rigid_prototypes_.emplace(posed.mesh.get(), blas);
  return blas;
}

/// A motion with more steps than Embree takes becomes several instances, each there for its own stretch of time.
void MeshBvh::add_instances(Member& member) {
  const Motion& motion = member.source.motion;
  const std::size_t segments = motion.size() - 1;
  for (std::size_t first = 0; first < std::max<std::size_t>(segments, 1); first += kMostSegments) {
    const std::size_t last = std::min(first + kMostSegments, segments);
    RTCGeometry instance = member.instances.emplace_back(rtcNewGeometry(device_, RTC_GEOMETRY_TYPE_INSTANCE)).get();
    if (instance == nullptr) check(device_);
    rtcSetGeometryInstancedScene(instance, member.blas->prototype.get());
    rtcSetGeometryTimeStepCount(instance, last - first + 1);
    if (segments > kMostSegments) {
      rtcSetGeometryTimeRange(instance, to_float(first) / to_float(segments), to_float(last) / to_float(segments));
    }
    for (std::size_t step = first; step <= last; ++step) {
      const Affine<float> pose = cast<float>(motion[step]);
      rtcSetGeometryTransform(instance, step - first, RTC_FORMAT_FLOAT3X4_COLUMN_MAJOR, &pose);
      member.bounds.add(transformed(pose, member.blas->mesh.bounds));
    }
    rtcCommitGeometry(instance);
  }
}

void MeshBvh::attach_all(const std::vector<bool>& is_attached) {
  member_of_id_.clear();
  bounds_ = {};
  for (std::size_t i = 0; i < members_.size(); ++i) {
    const Member& member = members_[i];
    using Geometries = std::span<const embree::Geometry>;
    for (const auto& geometry : is_baked(i) ? Geometries{&member.blas->geometry, 1} : Geometries{member.instances}) {
      if (!is_attached[i]) rtcAttachGeometryByID(scene_.get(), geometry.get(), member_of_id_.size());
      member_of_id_.push_back(i);
    }
    bounds_.add(member.bounds);
  }
  bounds_ = padded(bounds_);
  commit(scene_.get(), device_);
}

}  // namespace sfumato
