sfumato_layer(sampler SOURCES poisson_disk.cpp)
