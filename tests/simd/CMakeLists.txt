sfumato_test(simd SOURCES isa_test.cpp LINKS sfumato_kernel sfumato_statistics)

foreach(isa IN LISTS SFUMATO_ISAS)
  sfumato_add_isa(simd_test ${isa} ENTRY sfumato_probe_${isa} SOURCES probe.cpp LINKS sfumato_compile sfumato_statistics)

  if(NOT isa STREQUAL "neon")
    set(sealed "$<FILTER:$<TARGET_PROPERTY:sfumato_kernel,SOURCES>,INCLUDE,_${isa}[.]o$>")
    add_test(NAME Tracer.ExportsOnlyItsEntry/${isa} COMMAND ${CMAKE_NM} --extern-only --defined-only ${sealed})
    set_tests_properties(Tracer.ExportsOnlyItsEntry/${isa} PROPERTIES
      PASS_REGULAR_EXPRESSION "^[0-9a-f]+ T sfumato_tracer_${isa}\n$")
  endif()
endforeach()
