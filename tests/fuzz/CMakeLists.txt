find_package(ZLIB REQUIRED)

add_library(sfumato_fuzz_targets STATIC targets.cpp)
target_include_directories(sfumato_fuzz_targets PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_options(sfumato_fuzz_targets PRIVATE -O1)
target_link_libraries(sfumato_fuzz_targets PUBLIC sfumato_render sfumato_scene_file GTest::gtest ZLIB::ZLIB)

sfumato_test(fuzz SOURCES findings_test.cpp LINKS sfumato_fuzz_targets)
target_compile_definitions(fuzz_test PRIVATE SFUMATO_FINDINGS="${CMAKE_CURRENT_SOURCE_DIR}/findings")

# It links only under the `fuzz` preset.
add_executable(fuzzer EXCLUDE_FROM_ALL fuzzer.cpp)
target_link_libraries(fuzzer PRIVATE sfumato_fuzz_targets)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
