sfumato_layer(display SOURCES display.cpp)
