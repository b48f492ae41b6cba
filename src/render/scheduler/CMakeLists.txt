sfumato_layer(scheduler SOURCES film_accumulator.cpp tile_queue.cpp LINKS sfumato_guiding sfumato_kernel)
