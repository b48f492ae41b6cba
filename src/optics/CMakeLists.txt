sfumato_layer(display SOURCES display.cpp)
sfumato_layer(optics SOURCES albedo_table.cpp pixel_filter.cpp texture.cpp LINKS sfumato_sampling TBB::tbb)
