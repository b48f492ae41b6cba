sfumato_test(scene_file
  SOURCES input_files_test.cpp load_test.cpp options_test.cpp source_test.cpp whole_scene_test.cpp
  LINKS sfumato_scene_file)
target_compile_definitions(scene_file_test PRIVATE SFUMATO_DOCS="${PROJECT_SOURCE_DIR}/docs")
