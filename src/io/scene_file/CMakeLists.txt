find_package(tomlplusplus REQUIRED)

sfumato_layer(scene_file
  SOURCES assets.cpp convert.cpp edit.cpp input_files.cpp keys_of.cpp named_file.cpp override.cpp read_part.cpp
          read_scene.cpp scene_source.cpp scene_tree.cpp texture.cpp toml_check.cpp toml_tree.cpp value.cpp
          write_toml.cpp
  LINKS sfumato_file sfumato_image sfumato_model)
target_link_libraries(sfumato_scene_file PRIVATE tomlplusplus::tomlplusplus)
# Reading keys takes no time to speak of, and this halves the time to compile it.
target_compile_options(sfumato_scene_file PRIVATE -O1)
