# The module. pip builds it as a part of the whole project; ./dev builds it by itself, against the ordinary build.
cmake_minimum_required(VERSION 3.25)
if(NOT TARGET sfumato::sfumato)
  project(SfumatoPython LANGUAGES CXX)
  include(../cmake/Compiler.cmake)
  find_package(sfumato REQUIRED)
  set(PROJECT_VERSION ${sfumato_VERSION})
endif()

include(Headers.cmake)
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
find_package(nanobind REQUIRED)
find_package(Threads REQUIRED)

nanobind_add_module(_core STABLE_ABI NB_SUPPRESS_WARNINGS NB_DOMAIN sfumato
  binding/arrays.cpp binding/module.cpp binding/scene.cpp)
get_target_property(nanobind_library _core LINK_LIBRARIES)
target_compile_options(${nanobind_library} PRIVATE -Wno-shadow)
target_compile_definitions(_core PRIVATE SFUMATO_VERSION="${PROJECT_VERSION}")
target_link_libraries(_core PRIVATE sfumato::sfumato Threads::Threads)

install(FILES sfumato_command.py DESTINATION .)
install(CODE "execute_process(COMMAND_ERROR_IS_FATAL ANY WORKING_DIRECTORY [[${CMAKE_CURRENT_SOURCE_DIR}/..]]
  COMMAND [[${Python_EXECUTABLE}]] -m release.wheel \"\${CMAKE_INSTALL_PREFIX}/sfumato\"
          [[$<TARGET_FILE:_core>]] [[$<TARGET_FILE:sfumato::program>]] [[$<TARGET_FILE:sfumato::importer>]])")
install(CODE "execute_process(COMMAND_ERROR_IS_FATAL ANY
  COMMAND [[${Python_EXECUTABLE}]] [[${CMAKE_CURRENT_SOURCE_DIR}/tools/stubs.py]] \"\${CMAKE_INSTALL_PREFIX}/sfumato\")")
