sfumato_layer(sampling SOURCES poisson_disk.cpp)
