find_package(CLI11 REQUIRED)

# All that sfumato and sfumato-mpi have in common. It sees the public headers alone.
add_library(sfumato_commands STATIC
  compare.cpp frame_scheduler.cpp frames.cpp help.cpp info.cpp inspect.cpp interrupt.cpp
  main.cpp merge.cpp pattern.cpp progress.cpp render.cpp run_statistics.cpp
  output/frame_folder.cpp output/gif.cpp output/output_guard.cpp output/outputs.cpp output/video.cpp)
target_include_directories(sfumato_commands INTERFACE .)
target_compile_definitions(sfumato_commands PRIVATE SFUMATO_VERSION="${PROJECT_VERSION}")
target_compile_options(sfumato_commands PRIVATE -O1)  # nothing here is hot, and CLI11 is slow to compile
target_link_libraries(sfumato_commands PUBLIC sfumato_common PRIVATE sfumato_viewer CLI11::CLI11 fmt::fmt)

add_executable(sfumato_cli sfumato.cpp)
target_link_libraries(sfumato_cli PRIVATE sfumato_commands)
set_target_properties(sfumato_cli PROPERTIES OUTPUT_NAME sfumato)
