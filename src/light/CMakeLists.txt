sfumato_layer(light SOURCES environment_light.cpp light_bvh.cpp LINKS sfumato_texture sfumato_util)
