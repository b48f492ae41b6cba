sfumato_test(lanes SOURCES isa_test.cpp LINKS sfumato_trace sfumato_statistics)

foreach(isa IN LISTS SFUMATO_ISAS)
  sfumato_add_isa(lanes_test ${isa} ENTRY sfumato_probe_${isa} SOURCES probe.cpp LINKS sfumato_optics sfumato_statistics)

  if(NOT isa STREQUAL "neon")
    set(sealed "$<FILTER:$<TARGET_PROPERTY:sfumato_trace,SOURCES>,INCLUDE,_${isa}[.]o$>")
    add_test(NAME Tracer.ExportsOnlyItsEntry/${isa} COMMAND ${CMAKE_NM} --extern-only --defined-only ${sealed})
    set_tests_properties(Tracer.ExportsOnlyItsEntry/${isa} PROPERTIES
      PASS_REGULAR_EXPRESSION "^[0-9a-f]+ T sfumato_tracer_${isa}\n$")
  endif()
endforeach()
