sfumato_layer(geometry SOURCES compiled_mesh.cpp tessellate.cpp LINKS sfumato_scene)
