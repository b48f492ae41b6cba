find_package(draco REQUIRED)
find_package(meshoptimizer REQUIRED)

sfumato_layer(gltf
  SOURCES accessor.cpp animation.cpp container.cpp document.cpp draco.cpp footprint.cpp hierarchy.cpp json.cpp
          json_fault.cpp materials.cpp meshopt.cpp nodes.cpp parts.cpp primitive.cpp radius.cpp read_gltf.cpp
          textures.cpp uri.cpp
  LINKS sfumato_image)
target_link_libraries(sfumato_gltf PRIVATE draco::draco meshoptimizer::meshoptimizer simdjson::simdjson)
