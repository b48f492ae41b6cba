# The programs, the headers, and the layers' objects as one shared library, which needs nothing else to be found.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

get_property(layers GLOBAL PROPERTY SFUMATO_LAYERS)
list(TRANSFORM layers REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
add_library(sfumato_shared SHARED ${objects})
target_link_libraries(sfumato_shared PRIVATE ${layers})
target_link_options(sfumato_shared PRIVATE LINKER:-Bsymbolic-functions)
target_compile_features(sfumato_shared INTERFACE cxx_std_20)
target_include_directories(sfumato_shared INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
set_target_properties(sfumato_shared PROPERTIES
  OUTPUT_NAME sfumato EXPORT_NAME sfumato SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
set_target_properties(sfumato_cli PROPERTIES EXPORT_NAME program)
set_target_properties(sfumato_shared sfumato_cli sfumato_importer PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/sfumato)
install(TARGETS sfumato_shared sfumato_cli sfumato_importer EXPORT sfumato
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/sfumato TYPE INCLUDE)
install(EXPORT sfumato NAMESPACE sfumato:: FILE sfumato-targets.cmake DESTINATION ${config_folder})
install(FILES LICENSE README.md TYPE DOC)

# The build folder is a package too, from which python/ builds its module without compiling the library again.
export(EXPORT sfumato NAMESPACE sfumato:: FILE sfumato-targets.cmake)
configure_file(cmake/sfumato-config.cmake . COPYONLY)
write_basic_package_version_file(sfumato-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/sfumato-config.cmake ${PROJECT_BINARY_DIR}/sfumato-config-version.cmake DESTINATION ${config_folder})
