sfumato_layer(camera SOURCES pixel_filter.cpp)
