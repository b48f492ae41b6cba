cmake_minimum_required(VERSION 3.25)
project(Sfumato VERSION 0.1.0 DESCRIPTION "A distribution ray tracer" LANGUAGES C CXX)

option(SFUMATO_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})

include(cmake/Compiler.cmake)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_package(fmt REQUIRED)
find_package(TBB REQUIRED)
include(cmake/Isas.cmake)

# A static library for one folder of src/. It sees the public headers and the folders before it.
function(sfumato_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINKS")
  add_library(sfumato_${name} STATIC ${arg_SOURCES})
  target_include_directories(sfumato_${name} PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(sfumato_${name} PUBLIC ${arg_LINKS})
  set_property(GLOBAL APPEND PROPERTY SFUMATO_LAYERS sfumato_${name})
endfunction()

foreach(folder util sampler color texture bsdf camera light scene geometry io accel compile guiding film kernel
               distributed render)
  add_subdirectory(src/${folder})
endforeach()

# What programs link: the public headers, and every layer behind them.
add_library(sfumato INTERFACE)
add_library(sfumato::sfumato ALIAS sfumato)
target_include_directories(sfumato INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_compile_features(sfumato INTERFACE cxx_std_20)
target_link_libraries(sfumato INTERFACE $<LINK_ONLY:sfumato_render> $<LINK_ONLY:sfumato_scene_file>)

add_subdirectory(apps/importer)
add_subdirectory(apps/common)
add_subdirectory(apps/viewer)
add_subdirectory(apps/cli)
add_executable(sfumato::program ALIAS sfumato_cli)

if(SKBUILD AND PROJECT_IS_TOP_LEVEL)
  add_subdirectory(python)
elseif(PROJECT_IS_TOP_LEVEL)
  include(cmake/Install.cmake)
  add_subdirectory(apps/mpi)
endif()

if(SFUMATO_BUILD_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
