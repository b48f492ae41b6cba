sfumato_layer(texture SOURCES texture.cpp)
