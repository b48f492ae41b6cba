# `./dev bench rays` races our traversal against Embree 4, which nothing else needs.
find_package(embree 4 QUIET)
if(embree_FOUND)
  add_executable(bench_rays EXCLUDE_FROM_ALL rays.cpp)
  target_link_libraries(bench_rays PRIVATE sfumato_ray_probe sfumato_scene_file sfumato_statistics embree)
endif()
