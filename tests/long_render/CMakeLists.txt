sfumato_test(long_render SOURCES release_test.cpp resume_test.cpp LINKS sfumato sfumato_file sfumato_render)
target_compile_definitions(long_render_test PRIVATE SFUMATO_RELEASED="${CMAKE_CURRENT_SOURCE_DIR}/released")
