sfumato_test(long_render SOURCES resume_test.cpp LINKS sfumato sfumato_file)
