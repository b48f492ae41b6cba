#include "guiding/training_samples.hpp"

namespace sfumato {
namespace {

constexpr std::uint32_t kNoVertex = ~0U;

/// The light that each vertex's two rays found, and the vertex that its scattered ray led to.
class PathLinks {
 public:
  explicit PathLinks(const TrainingPaths& paths) : paths_(paths), next_(paths.vertices.size(), kNoVertex) {
    for (std::uint32_t i = 0; i < next_.size(); ++i) {
      const std::uint32_t slot = paths.vertices[i].previous_slot;
      if (slot >= paths.camera_slots) next_[(slot - paths.camera_slots) / 2] = i;
    }
  }

  [[nodiscard]] std::uint32_t next(std::uint32_t vertex) const { return next_[vertex]; }
  [[nodiscard]] Rgb<float> met(std::uint32_t vertex) const {
    return rgb_of(paths_.slots[scatter_slot(vertex, paths_.camera_slots)]);
  }
  [[nodiscard]] float visibility(std::uint32_t vertex) const {
    return paths_.slots[shadow_slot(vertex, paths_.camera_slots)][0];
  }

 private:
  const TrainingPaths& paths_;
  std::vector<std::uint32_t> next_;
};

}  // namespace

std::vector<PositionSample> position_samples(const TrainingPaths& paths) {
  std::vector<PositionSample> samples;
  for (const TrainingVertex<float>& vertex : paths.vertices) {
    if (vertex.is_rough > 0)
      samples.push_back({vertex.position, vertex.normal, vertex.time, vertex.throughput, vertex.depth});
  }
  return samples;
}

void add_guiding_samples(const TrainingPaths& paths, TrainingSamples& samples) {
  const PathLinks links{paths};
  samples.direct.reserve(paths.vertices.size());
  samples.radiance.reserve(paths.vertices.size());
  std::vector<Rgb<float>> outgoing(paths.vertices.size());
  for (auto i = static_cast<std::uint32_t>(outgoing.size()); i-- > 0;) {
    const TrainingVertex<float>& vertex = paths.vertices[i];
    const Rgb<float> incident = links.next(i) == kNoVertex ? links.met(i) : links.met(i) + outgoing[links.next(i)];
    outgoing[i] = vertex.direct * links.visibility(i) + vertex.weight * incident;
    if (vertex.light_estimate > 0) {
      const float light = mean(vertex.direct);
      samples.direct.push_back({vertex.cell, vertex.root, light, light * links.visibility(i), vertex.light_estimate});
    }
    if (vertex.weight_if_white > 0) {
      samples.radiance.push_back({vertex.cell, vertex.bin, mean(incident) / vertex.pdf_ratio, vertex.pdf,
                                  vertex.pdf_ratio, vertex.throughput * mean(vertex.weight) * vertex.pdf_ratio});
    }
  }
}

std::vector<IrradianceSample> irradiance_samples(const TrainingPaths& paths, std::uint32_t bounces,
                                                 std::uint32_t traced_bounces) {
  const PathLinks links{paths};
  std::vector<IrradianceSample> samples;
  samples.reserve(paths.vertices.size());
  for (std::uint32_t i = 0; i < paths.vertices.size(); ++i) {
    const TrainingVertex<float>& first = paths.vertices[i];
    if (first.is_lambertian == 0 || first.depth + bounces - 1 > traced_bounces) continue;
    IrradianceSample& sample = samples.emplace_back(IrradianceSample{first.position, first.normal, first.time, {}});
    Rgb<float> sum = first.direct_if_white * links.visibility(i) + links.met(i) * first.weight_if_white;
    Rgb<float> throughput = splat(first.weight_if_white);
    std::uint32_t scatterings = 1, at = first.weight_if_white > 0 ? links.next(i) : kNoVertex;
    // A path that is at some depth has `bounces - depth` scatterings left, this one included.
    for (std::uint32_t depth = kCachedDepths; depth > 0; --depth) {
      for (; at != kNoVertex && depth + scatterings < bounces; at = links.next(at), ++scatterings) {
        const TrainingVertex<float>& vertex = paths.vertices[at];
        sum += throughput * (vertex.direct * links.visibility(at) + vertex.weight * links.met(at));
        throughput = throughput * vertex.weight;
      }
      sample.radiance[depth - 1] = sum;
    }
  }
  return samples;
}

}  // namespace sfumato
