add_custom_target(programs)
add_dependencies(programs sfumato_cli)

find_package(MPI COMPONENTS C QUIET)
if(NOT MPI_C_FOUND)
  message(STATUS "MPI was not found: sfumato-mpi will not be built")
  return()
endif()

add_executable(sfumato_mpi main.cpp world.cpp)
target_compile_definitions(sfumato_mpi PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)  # MPI's own C++ classes are gone
target_link_libraries(sfumato_mpi PRIVATE sfumato_commands MPI::MPI_C)
set_target_properties(sfumato_mpi PROPERTIES OUTPUT_NAME sfumato-mpi INSTALL_RPATH_USE_LINK_PATH ON)
add_dependencies(programs sfumato_mpi)

# Only on request, since it is tied to one MPI and so stays out of packages.
install(TARGETS sfumato_mpi RUNTIME COMPONENT mpi EXCLUDE_FROM_ALL)
