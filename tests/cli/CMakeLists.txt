sfumato_test(cli SOURCES cli_test.cpp long_render_test.cpp overwrite_test.cpp video_test.cpp LINKS sfumato_image)
target_compile_definitions(cli_test PRIVATE SFUMATO_PROGRAM="$<TARGET_FILE:sfumato_cli>")
add_dependencies(cli_test sfumato_cli)

if(TARGET sfumato_mpi)
  target_sources(cli_test PRIVATE mpi_test.cpp)
  set_property(SOURCE mpi_test.cpp PROPERTY COMPILE_DEFINITIONS
    SFUMATO_MPIRUN="${MPIEXEC_EXECUTABLE}" SFUMATO_MPI_PROGRAM="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/sfumato-mpi")
  add_dependencies(cli_test sfumato_mpi)
endif()
