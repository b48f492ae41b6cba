// Nanoseconds a ray on one thread, for Sfumato's traversal and for Embree 4, on the same triangles and the same rays.
// The rays are those of a path tracer: from the camera, from three diffuse bounces, and from each hit toward a light.
#include <embree4/rtcore.h>
#include <fmt/format.h>

#include <chrono>
#include <vector>

#include "accel/ray_probe.hpp"
#include "compile/scene_compiler.hpp"
#include "kernel/tracer.hpp"
#include "scene/resolved_scene.hpp"
#include "sfumato/load.hpp"
#include "support/statistics.hpp"

namespace sfumato {
namespace {

using Queries = std::vector<RayQuery<float>>;

constexpr int kPixels = 160 * 90, kSamples = 16, kBounces = 3, kRepeats = 5;
constexpr double kRaysOfDefaultPicture = 1e8;

std::array<Vec3<float>, 3> corners_of(const SceneView& scene, std::uint32_t surface, std::size_t primitive) {
  const Affine<float>& pose = scene.poses[scene.surfaces[surface].track.first];
  const auto corner = [&](int i) { return pose.point(scene.meshes[surface].position_at(primitive, i, 0)); };
  return {corner(0), corner(1), corner(2)};
}

class Embree {
 public:
  Embree(const SceneView& scene, const PosedScene& posed, const Isa& isa)
      : device_(rtcNewDevice(fmt::format("max_isa={}", isa.name == "sse4" ? "sse4.2" : isa.name).c_str())),
        scene_(rtcNewScene(device_)) {
    for (std::uint32_t surface = 0; surface < posed.meshes.size(); ++surface) {
      const MeshView& mesh = scene.meshes[surface];
      const std::size_t triangles = posed.meshes[surface].mesh->indices.size() / 3;
      RTCGeometry geometry = rtcNewGeometry(device_, RTC_GEOMETRY_TYPE_TRIANGLE);
      auto* vertices = static_cast<Vec3<float>*>(
          rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, 12, mesh.vertex_count));
      for (std::size_t i = 0; i < mesh.vertex_count; ++i)
        vertices[i] = scene.poses[scene.surfaces[surface].track.first].point(mesh.vertices[i].position);
      rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, mesh.indices, 0, 12, triangles);
      rtcCommitGeometry(geometry);
      rtcAttachGeometry(scene_, geometry);
      rtcReleaseGeometry(geometry);
    }
    rtcCommitScene(scene_);
  }
  Embree(const Embree&) = delete;
  ~Embree() {
    rtcReleaseScene(scene_);
    rtcReleaseDevice(device_);
  }

  /// In packets of kWidth rays, or one by one if that is 1. Returns the seconds, without those of packing the rays.
  template <class RayHit, std::size_t kWidth>
  double trace(const Queries& queries, RayKind kind, auto intersect, auto occluded) const {
    constexpr std::size_t kQueueSize = 1024;
    std::vector<RayHit> packets(kQueueSize / kWidth);
    RTCIntersectArguments arguments;
    rtcInitIntersectArguments(&arguments);
    if (kind == RayKind::kCamera) arguments.flags = RTC_RAY_QUERY_FLAG_COHERENT;
    std::chrono::duration<double> seconds{};
    for (std::size_t start = 0; start + kQueueSize <= queries.size(); start += kQueueSize) {
      for (std::size_t i = 0; i < kQueueSize; ++i) {
        const auto& [origin, direction, time] = queries[start + i].ray;
        const std::array words{origin.x,
                               origin.y,
                               origin.z,
                               0.f,
                               direction.x,
                               direction.y,
                               direction.z,
                               0.f,
                               queries[start + i].hit.t,
                               std::bit_cast<float>(~0U),
                               0.f,
                               0.f};
        auto* const ray = reinterpret_cast<float*>(&packets[i / kWidth].ray);
        for (std::size_t word = 0; word < words.size(); ++word) ray[word * kWidth + i % kWidth] = words[word];
      }
      const auto before = std::chrono::steady_clock::now();
      for (RayHit& packet : packets)
        kind == RayKind::kShadow ? occluded(scene_, &packet.ray, nullptr) : intersect(scene_, &packet, &arguments);
      seconds += std::chrono::steady_clock::now() - before;
    }
    return seconds.count();
  }

  /// The best of single rays and of packets as wide as the instruction set's.
  [[nodiscard]] double trace(const Queries& queries, RayKind kind, std::uint32_t lanes) const {
    const auto all_valid = [](auto function) {
      return [function](auto... arguments) {
        alignas(64) static constexpr std::array<int, 16> kValid{-1, -1, -1, -1, -1, -1, -1, -1,
                                                                -1, -1, -1, -1, -1, -1, -1, -1};
        function(kValid.data(), arguments...);
      };
    };
    const double in_packets =
        lanes == 16  ? trace<RTCRayHit16, 16>(queries, kind, all_valid(rtcIntersect16), all_valid(rtcOccluded16))
        : lanes == 8 ? trace<RTCRayHit8, 8>(queries, kind, all_valid(rtcIntersect8), all_valid(rtcOccluded8))
                     : trace<RTCRayHit4, 4>(queries, kind, all_valid(rtcIntersect4), all_valid(rtcOccluded4));
    return min(in_packets, trace<RTCRayHit, 1>(queries, kind, rtcIntersect1, rtcOccluded1));
  }

 private:
  RTCDevice device_;
  RTCScene scene_;
};

/// In strips of 8 rows, as the renderer's tiles are.
Queries camera_rays(const SceneView& scene, test::Random& random) {
  const float step = sqrt(scene.camera.size.x * scene.camera.size.y / kPixels);
  const auto columns = static_cast<int>(scene.camera.size.x / step),
             rows = static_cast<int>(scene.camera.size.y / step) / 8 * 8;
  Queries queries;
  for (int i = 0; i < columns * rows * kSamples; ++i) {
    const int pixel = i / kSamples, x = pixel / 8 % columns, y = pixel / 8 / columns * 8 + pixel % 8;
    // The pixels are as small as the picture's own, and only fewer.
    const Vec2<float> place = Vec2<float>{to_float(x), to_float(y)} * step + random.point();
    queries.push_back({to_ray(scene.poses[scene.camera_track.first], central_sightline(scene.camera, place), 0.f),
                       0,
                       {kInfinity, 0, 0}});
  }
  return queries;
}

/// The camera's rays, the bounce rays and the shadow rays.
std::array<Queries, 3> path_rays(const SceneView& scene, RayProbe* probe) {
  test::Random random;
  std::array<Queries, 3> rays{camera_rays(scene, random)};
  Queries paths = rays[0];
  for (int bounce = 0; bounce < kBounces; ++bounce) {
    probe(scene.accel, paths, RayKind::kBounce);
    Queries next;
    for (const auto& [ray, seed, hit] : paths) {
      if (hit.t == kInfinity) continue;
      const auto [a, b, c] = corners_of(scene, hit.surface, hit.primitive);
      const Vec3<float> normal = normalize(cross(b - a, c - a) * -dot(cross(b - a, c - a), ray.direction));
      const Vec3<float> origin = ray.at(hit.t) + normal * (1e-5f * max_part(scene.accel.flat.bounds.size()));
      next.push_back(
          {{origin, basis_about(normal).to_world(to_cosine_hemisphere(random.point())), 0}, 0, {kInfinity, 0, 0}});
      const LightBvhNode<float>& light = scene.lights.nodes[random.bits() % scene.lights.roots];
      const Vec3<float> way = light.centre + random.direction() * (0.5f * light.radius) - origin;
      if (dot(way, normal) > 0) rays[2].push_back({{origin, normalize(way), 0}, 0, {0.9f * length(way), 0, 0}});
    }
    paths = next;
    rays[1].insert(rays[1].end(), next.begin(), next.end());
  }
  for (Queries& queries : rays) queries.resize(queries.size() / 1024 * 1024);
  return rays;
}

void race(const std::filesystem::path& file, const Isa& isa) {
  const ResolvedScene resolved = resolve_scene(load(file, {{"without", "motion"}}), print_warning);
  PosedScene posed = pose_scene(resolved.scene, 0);
  posed.shapes.clear();
  SceneCompiler compiler;
  const SceneView scene = compiler.compile(posed, Method::kPath, {isa.lanes, kRaysOfDefaultPicture});
  const Embree embree{scene, posed, isa};
  const std::array<Queries, 3> rays = path_rays(scene, ray_probe(isa.name));

  std::string row =
      fmt::format("| {} | {} |", (file.stem() == "twin" ? file.parent_path() : file).stem().string(), isa.name);
  std::array<double, 2> incoherent{};
  for (const RayKind kind : {RayKind::kCamera, RayKind::kBounce, RayKind::kShadow}) {
    const Queries& queries = rays[static_cast<int>(kind)];
    std::array<double, 2> best{kInfinity, kInfinity};
    for (int repeat = 0; repeat < kRepeats; ++repeat) {
      Queries ours = queries;
      best = {min(best[0], embree.trace(queries, kind, isa.lanes)),
              min(best[1], ray_probe(isa.name)(scene.accel, ours, kind))};
    }
    row += fmt::format(" {:.0f}, {:.0f} |", best[0] * 1e9 / double(queries.size()),
                       best[1] * 1e9 / double(queries.size()));
    if (kind != RayKind::kCamera) incoherent = {incoherent[0] + best[0], incoherent[1] + best[1]};
  }
  fmt::print("{} {:.2f} |\n", row, incoherent[0] / incoherent[1]);
}

}  // namespace
}  // namespace sfumato

int main(int argc, char** argv) try {
  fmt::print(
      "| Nanoseconds a ray: Embree, Sfumato | Set | Camera | Bounce | Shadow | Times faster, bounce and shadow |\n");
  fmt::print("|---|---|--:|--:|--:|--:|\n");
  for (const char* file : std::span{argv, static_cast<std::size_t>(argc)}.subspan(1))
    sfumato::race(file, sfumato::chosen_isa());
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
