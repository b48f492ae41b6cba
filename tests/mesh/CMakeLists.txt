sfumato_test(mesh SOURCES obj_test.cpp formats_test.cpp LINKS sfumato_model)
