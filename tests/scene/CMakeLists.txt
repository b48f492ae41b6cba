sfumato_test(scene SOURCES motion_test.cpp resolved_scene_test.cpp LINKS sfumato_scene)
