# Debian's cpp-httplib is a library. Elsewhere it is one header, whose CMake package would link TLS and compression.
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(httplib QUIET IMPORTED_TARGET cpp-httplib)

# Each file of the page becomes one entry of page_files().
file(GLOB page_files CONFIGURE_DEPENDS page/*.css page/*.html page/*.js page/*.svg)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page_files})
set(entries "")
foreach(path IN LISTS page_files)
  cmake_path(GET path FILENAME name)
  file(READ ${path} text)
  string(APPEND entries "{\"${name}\", R\"page(${text})page\"},\n")
endforeach()
file(CONFIGURE OUTPUT page_files.cpp @ONLY CONTENT [[
#include "page_files.hpp"
std::vector<sfumato::viewer::PageFile> sfumato::viewer::page_files() { return {  // NOLINT(readability-function-size)
@entries@}; }
]])

add_library(sfumato_viewer OBJECT
  changes.cpp describe.cpp http.cpp pictures.cpp routes.cpp session.cpp view.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/page_files.cpp)
target_include_directories(sfumato_viewer PRIVATE .)
target_compile_options(sfumato_viewer PRIVATE -O0)  # all the work is the library's, and cpp-httplib is slow to compile
target_link_libraries(sfumato_viewer PRIVATE sfumato_common fmt::fmt Threads::Threads)
if(httplib_FOUND)
  target_link_libraries(sfumato_viewer PRIVATE PkgConfig::httplib)
else()
  find_path(HTTPLIB_INCLUDE_DIR httplib.h REQUIRED)
  target_include_directories(sfumato_viewer SYSTEM PRIVATE ${HTTPLIB_INCLUDE_DIR})
endif()
