sfumato_layer(guiding SOURCES fit_distribution.cpp partition.cpp statistics.cpp trainer.cpp LINKS sfumato_compile)
