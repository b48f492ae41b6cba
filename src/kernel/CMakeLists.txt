sfumato_layer(kernel SOURCES isa.cpp LINKS sfumato_compile)

foreach(isa IN LISTS SFUMATO_ISAS)
  sfumato_add_isa(sfumato_kernel ${isa} ENTRY sfumato_tracer_${isa}
    SOURCES add_to_film.cpp aovs.cpp cached_light.cpp camera_rays.cpp find_hits.cpp integrator.cpp lighting.cpp shade.cpp
            shadow_catcher.cpp shadow_rays.cpp surface.cpp texturing.cpp
    LINKS sfumato_compile TRACES_RAYS)
endforeach()
