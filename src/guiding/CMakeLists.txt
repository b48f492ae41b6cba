sfumato_layer(guiding
  SOURCES cache_builder.cpp fit_distribution.cpp partition.cpp statistics.cpp trainer.cpp training_samples.cpp
  LINKS sfumato_compile)
