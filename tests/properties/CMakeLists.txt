sfumato_test(properties SOURCES any_scene.cpp any_scene_test.cpp LINKS sfumato sfumato_render)
