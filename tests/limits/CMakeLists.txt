sfumato_test(limits SOURCES limits_test.cpp LINKS sfumato_render sfumato_scene_file)
