find_package(assimp REQUIRED)

add_library(sfumato_sandbox STATIC sandbox.cpp)
target_include_directories(sfumato_sandbox INTERFACE .)

# It links none of the library, and shares with it only the header io/assimp/imported.hpp.
add_executable(sfumato_importer main.cpp)
add_executable(sfumato::importer ALIAS sfumato_importer)
target_include_directories(sfumato_importer PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(sfumato_importer PRIVATE sfumato_sandbox assimp::assimp)
set_target_properties(sfumato_importer PROPERTIES OUTPUT_NAME sfumato-import EXPORT_NAME importer)
add_dependencies(sfumato_model sfumato_importer)

# The library looks for it beside itself, in bin below that, and last in this folder. A project that includes this one
# may put its programs anywhere in its build tree; a package must hold no path of the machine that built it.
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_INSTALL_LIBDIR lib CACHE PATH "Where libraries are installed")
  include(GNUInstallDirs)
  file(RELATIVE_PATH folder ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_BINDIR})
else()
  set(folder $<TARGET_FILE_DIR:sfumato_importer>)
endif()
target_compile_definitions(sfumato_model PRIVATE SFUMATO_PROGRAM_FOLDER="${folder}")
