sfumato_layer(trace SOURCES isa.cpp LINKS sfumato_compile)

foreach(isa IN LISTS SFUMATO_ISAS)
  sfumato_add_isa(sfumato_trace ${isa} ENTRY sfumato_tracer_${isa}
    SOURCES add_to_film.cpp camera_rays.cpp find_hits.cpp integrator.cpp intersect.cpp labels.cpp lighting.cpp
            scouting.cpp shade.cpp shadow_catcher.cpp surface.cpp texturing.cpp
    LINKS sfumato_compile)
endforeach()
