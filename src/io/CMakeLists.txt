sfumato_layer(file SOURCES file.cpp LINKS sfumato_scene)
