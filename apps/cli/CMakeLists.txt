find_package(CLI11 REQUIRED)

# It sees the public headers alone.
add_executable(sfumato_cli
  compare.cpp failure.cpp help.cpp info.cpp interrupt.cpp main.cpp outputs.cpp pattern.cpp progress.cpp
  render.cpp tally.cpp video.cpp)
target_compile_definitions(sfumato_cli PRIVATE SFUMATO_VERSION="${PROJECT_VERSION}")
target_compile_options(sfumato_cli PRIVATE -O1)  # nothing here is hot, and CLI11 is slow to compile
target_link_libraries(sfumato_cli PRIVATE sfumato CLI11::CLI11 fmt::fmt)
set_target_properties(sfumato_cli PROPERTIES OUTPUT_NAME sfumato)
