sfumato_layer(color SOURCES tone_map.cpp)
