# Also a project of its own, as one that uses an installed Sfumato would be.
cmake_minimum_required(VERSION 3.25)
if(NOT TARGET sfumato::sfumato)
  project(Embed LANGUAGES CXX)
  find_package(sfumato 0.1 REQUIRED)
endif()

add_executable(embed embed.cpp)
target_link_libraries(embed PRIVATE sfumato::sfumato)
set_target_properties(embed PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_test(NAME Examples.TheLibraryRendersASceneMadeInCode COMMAND embed)

file(GLOB scenes *.toml)
add_test(NAME Examples.EverySceneRenders
  COMMAND sfumato::program render ${scenes} --size 64x36 --samples 4 --no-denoise -o ${CMAKE_CURRENT_BINARY_DIR})
