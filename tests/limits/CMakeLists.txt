sfumato_test(limits SOURCES limits_test.cpp stop_test.cpp LINKS sfumato_render sfumato_scene_file)
