sfumato_layer(file SOURCES file.cpp output.cpp parse.cpp LINKS sfumato_scene)
add_subdirectory(image)
add_subdirectory(gltf)
add_subdirectory(mesh)
