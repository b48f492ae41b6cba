sfumato_test(scene SOURCES motion_test.cpp stage_test.cpp LINKS sfumato_scene)
