find_package(assimp REQUIRED)
find_package(ZLIB REQUIRED)

sfumato_test(mesh
  SOURCES assimp_test.cpp confinement_test.cpp exporters_test.cpp formats_test.cpp obj_test.cpp three_mf_test.cpp
          triangulate_test.cpp
  LINKS sfumato_model assimp::assimp ZLIB::ZLIB)

add_executable(sandboxed sandboxed.cpp)
target_link_libraries(sandboxed PRIVATE sfumato_sandbox)
set_target_properties(sandboxed PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
add_dependencies(mesh_test sandboxed)
