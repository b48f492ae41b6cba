cmake_minimum_required(VERSION 3.25)
project(Sfumato VERSION 0.1.0 DESCRIPTION "A distribution ray tracer" LANGUAGES C CXX)

option(SFUMATO_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_compile_options(-Wall -Wextra -Wshadow -fno-math-errno -fno-semantic-interposition)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  add_compile_options(-Wno-maybe-uninitialized -Wno-restrict)  # both misfire inside std::string
endif()

find_package(fmt REQUIRED)
find_package(TBB REQUIRED)
include(cmake/Isas.cmake)

# A static library for one folder of src/. It sees the public headers and the folders before it.
function(sfumato_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINKS")
  add_library(sfumato_${name} STATIC ${arg_SOURCES})
  target_include_directories(sfumato_${name} PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(sfumato_${name} PUBLIC ${arg_LINKS})
endfunction()

add_subdirectory(src/sampling)
add_subdirectory(src/optics)
add_subdirectory(src/scene)
add_subdirectory(src/io)
add_subdirectory(src/compile)
add_subdirectory(src/trace)
add_subdirectory(src/render)

# What programs link: the public headers, and every layer behind them.
add_library(sfumato INTERFACE)
add_library(sfumato::sfumato ALIAS sfumato)
target_include_directories(sfumato INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_compile_features(sfumato INTERFACE cxx_std_20)
target_link_libraries(sfumato INTERFACE $<LINK_ONLY:sfumato_render> $<LINK_ONLY:sfumato_scene_file>)

add_subdirectory(apps/cli)

if(SFUMATO_BUILD_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()
