find_package(CLI11 REQUIRED)

# It sees the public headers alone.
add_library(sfumato_commands OBJECT
  compare.cpp failure.cpp help.cpp info.cpp interrupt.cpp json.cpp main.cpp outputs.cpp pattern.cpp progress.cpp
  render.cpp tally.cpp video.cpp)
target_include_directories(sfumato_commands PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(sfumato_commands PRIVATE SFUMATO_VERSION="${PROJECT_VERSION}")
target_compile_options(sfumato_commands PRIVATE -O1)  # nothing here is hot, and CLI11 is slow to compile
target_link_libraries(sfumato_commands PRIVATE CLI11::CLI11 fmt::fmt)

if(TARGET sfumato)
  add_executable(sfumato_cli)
  target_link_libraries(sfumato_cli PRIVATE sfumato_commands sfumato)
  set_target_properties(sfumato_cli PROPERTIES OUTPUT_NAME sfumato)
endif()
