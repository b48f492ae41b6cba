add_library(sfumato_ray_probe STATIC ray_probe.cpp)
target_include_directories(sfumato_ray_probe PUBLIC ..)
target_link_libraries(sfumato_ray_probe PUBLIC sfumato_kernel)
foreach(isa IN LISTS SFUMATO_ISAS)
  sfumato_add_isa(sfumato_ray_probe ${isa} ENTRY sfumato_rays_${isa} SOURCES ray_probe_lanes.cpp
    LINKS sfumato_compile sfumato_statistics TRACES_RAYS)
endforeach()

sfumato_test(accel SOURCES traversal_test.cpp LINKS sfumato_ray_probe sfumato_statistics)
