#include "io/gltf/draco.hpp"

#include <draco/compression/decode.h>
#include <fmt/format.h>

#include <array>
#include <utility>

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

}  // namespace

DracoMesh::DracoMesh(Document& document, const Json& extension) {
  const std::string_view bytes = document.view_bytes(extension["bufferView"].in("bufferViews"));
  draco::DecoderBuffer buffer;
  buffer.Init(bytes.data(), bytes.size());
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
