# find_package(sfumato) gives the library, sfumato::sfumato; the command line, sfumato::program; and the program that
# the library starts to read FBX and COLLADA, sfumato::importer.
include(${CMAKE_CURRENT_LIST_DIR}/sfumato-targets.cmake)

# The archive brings the C++ runtime that it was built for, which may be newer than the compiler's own.
get_filename_component(_sfumato_runtime ${CMAKE_CURRENT_LIST_DIR}/../../libstdc++.so.6 ABSOLUTE)
if(EXISTS ${_sfumato_runtime})
  set_property(TARGET sfumato::sfumato PROPERTY INTERFACE_LINK_LIBRARIES ${_sfumato_runtime})
endif()
unset(_sfumato_runtime)
