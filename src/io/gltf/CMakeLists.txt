find_package(draco REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)

sfumato_layer(gltf
  SOURCES accessor.cpp animation.cpp document.cpp draco.cpp hierarchy.cpp json.cpp materials.cpp
          meshopt.cpp nodes.cpp parts.cpp primitive.cpp read_gltf.cpp size_estimate.cpp textures.cpp uri.cpp
  LINKS sfumato_image sfumato_polygon_mesh)
target_link_libraries(sfumato_gltf
  PRIVATE draco::draco meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json simdjson::simdjson)
