sfumato_test(cli SOURCES cli_test.cpp LINKS sfumato_image)
target_compile_definitions(cli_test PRIVATE SFUMATO_PROGRAM="$<TARGET_FILE:sfumato_cli>")
add_dependencies(cli_test sfumato_cli)
