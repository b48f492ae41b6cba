find_package(simdjson REQUIRED)

sfumato_layer(file
  SOURCES expansion.cpp file.cpp json.cpp lines.cpp listings.cpp model_files.cpp output.cpp parse.cpp
  LINKS sfumato_scene)
target_link_libraries(sfumato_file PRIVATE simdjson::simdjson)
add_subdirectory(image)
add_subdirectory(gltf)
add_subdirectory(mesh)
add_subdirectory(scene_file)
