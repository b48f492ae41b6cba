#include "io/gltf/draco.hpp"

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>
#include <fmt/format.h>

#include <array>
#include <utility>

#include "util/stop.hpp"

namespace sfumato::gltf {
namespace {

Component component_of(const draco::PointAttribute& attribute, const Json& id) {
  constexpr std::array<std::pair<draco::DataType, Component>, 6> kComponents{
      {{draco::DT_INT8, Component::kByte},
       {draco::DT_UINT8, Component::kUnsignedByte},
       {draco::DT_INT16, Component::kShort},
       {draco::DT_UINT16, Component::kUnsignedShort},
       {draco::DT_UINT32, Component::kUnsignedInt},
       {draco::DT_FLOAT32, Component::kFloat}}};
  for (const auto& [type, component] : kComponents) {
    if (type == attribute.data_type()) return component;
  }
  id.fail("names an attribute of a type that glTF does not have");
}

draco::DecoderBuffer buffer_of(Document& document, const Json& extension) {
  const std::string_view bytes = document.view_bytes(extension["bufferView"].in("bufferViews"));
  draco::DecoderBuffer buffer;
  buffer.Init(bytes.data(), bytes.size());
  return buffer;
}

}  // namespace

// The layout is that of the Draco bitstream specification, with the fields that versions before 2.2 had.
DracoCounts counts_in_header(Document& document, const Json& extension) {
  const auto require = [&](bool holds) {
    if (!holds) extension.fail("cannot be decompressed: its header is damaged");
  };
  draco::DecoderBuffer buffer = buffer_of(document, extension);
  draco::DracoHeader header{};
  require(draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok());
  const int version = 100 * header.version_major + header.version_minor;
  if (version >= 103 && (header.flags & METADATA_FLAG_MASK) != 0) {
    draco::GeometryMetadata skipped;
    require(draco::MetadataDecoder{}.DecodeGeometryMetadata(&buffer, &skipped));
  }
  const bool is_sequential = header.encoder_method == draco::MESH_SEQUENTIAL_ENCODING;
  const auto take_count = [&] {
    std::uint32_t count = 0;
    require(version < (is_sequential ? 202 : 200) ? buffer.Decode(&count) : draco::DecodeVarint(&count, &buffer));
    return static_cast<double>(count);
  };
  if (is_sequential) return {.triangles = take_count(), .vertices = take_count()};

  std::uint8_t traversal = 0;
  require(buffer.Decode(&traversal));
  if (version < 202) take_count();
  const double vertices = take_count();
  return {.triangles = take_count(), .vertices = vertices};
}

DracoMesh::DracoMesh(Document& document, const Json& extension) {
  check_stop();
  draco::DecoderBuffer buffer = buffer_of(document, extension);
  auto decoded = draco::Decoder{}.DecodeMeshFromBuffer(&buffer);
  if (!decoded.ok()) extension.fail(fmt::format("cannot be decompressed: {}", decoded.status().error_msg_string()));
  mesh_ = std::move(decoded).value();
}

std::vector<std::uint32_t> DracoMesh::indices() const {
  std::vector<std::uint32_t> corners;
  corners.reserve(std::size_t{3} * mesh_->num_faces());
  for (draco::FaceIndex face{0}; face < mesh_->num_faces(); ++face) {
    for (const draco::PointIndex& corner : mesh_->face(face)) corners.push_back(corner.value());
  }
  return corners;
}

Accessor DracoMesh::attribute(const Json& id, const Json& accessor) const {
  const draco::PointAttribute* source = mesh_->GetAttributeByUniqueId(static_cast<std::uint32_t>(id.whole()));
  if (source == nullptr || source->buffer() == nullptr) id.fail("names no attribute of the compressed mesh");
  const bool maps_all = source->is_mapping_identity() || source->indices_map_size() >= mesh_->num_points();
  if (source->num_components() == 0 || !maps_all) id.fail("has too few values");

  // Draco stores each distinct value once, and maps the vertices to them.
  const Accessor values{
      .json = accessor,
      .component = component_of(*source, id),
      .normalized = accessor["normalized"].is_true(),
      .width = source->num_components(),
      .count = source->size(),
      .stride = static_cast<std::size_t>(source->byte_stride()),
      .bytes = {reinterpret_cast<const char*>(source->buffer()->data()), source->buffer()->data_size()}};
  std::vector<std::uint32_t> rows(mesh_->num_points());
  for (std::uint32_t vertex = 0; vertex < rows.size(); ++vertex) {
    rows[vertex] = source->mapped_index(draco::PointIndex{vertex}).value();
    if (rows[vertex] * values.stride + values.element_size() > values.bytes.size()) id.fail("has too few values");
  }
  return values.select(rows);
}

}  // namespace sfumato::gltf
