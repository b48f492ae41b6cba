sfumato_layer(distributed
  SOURCES checkpoint.cpp fingerprint.cpp merge.cpp pack.cpp rank_scheduler.cpp revision.cpp shard.cpp shard_file.cpp
  LINKS sfumato_adaptive)

# xxHash is used as a header alone.
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
target_include_directories(sfumato_distributed SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
