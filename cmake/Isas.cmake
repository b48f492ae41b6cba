# The instruction sets that lane code is built for.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(SFUMATO_ISAS sse4 avx2 avx512 CACHE STRING "Instruction sets to build: any of sse4, avx2, avx512")
else()
  set(SFUMATO_ISAS neon CACHE STRING "Instruction sets to build")
endif()

set(sfumato_sse4_flags -march=x86-64-v2 -DSFUMATO_HWY_TARGETS=HWY_SSE4)
set(sfumato_avx2_flags -march=x86-64-v3 -DSFUMATO_HWY_TARGETS=HWY_AVX2)
set(sfumato_avx512_flags -march=x86-64-v4 -DSFUMATO_HWY_TARGETS=HWY_AVX3)
set(sfumato_neon_flags "-DSFUMATO_HWY_TARGETS=~(HWY_SCALAR|HWY_EMU128)")

# Sanitizers turn off here the checks that take the address of every pack, and so keep them all out of registers.
set(SFUMATO_LANE_OPTIONS "" CACHE STRING "More compiler options for lane code")

find_package(hwy REQUIRED)
find_program(SFUMATO_GNU_LINKER NAMES ld.bfd ld REQUIRED)  # older versions of lld cannot dissolve section groups

# Compiles SOURCES for one instruction set, and adds them to `target` as one object that exports only ENTRY.
# With TRACES_RAYS, the object also holds the BVH traversal.
#
# Inline functions, those of std:: too, are emitted by every file that uses them, and a linker keeps any one copy. An
# AVX-512 copy would then run on processors without it. So each instruction set is linked by itself first, and all its
# other symbols are made local.
function(sfumato_add_isa target isa)
  cmake_parse_arguments(PARSE_ARGV 2 arg "TRACES_RAYS" "ENTRY" "SOURCES;LINKS")
  set(objects ${target}_${isa})
  add_library(${objects} OBJECT ${arg_SOURCES})
  if(arg_TRACES_RAYS)
    set(accel ${PROJECT_SOURCE_DIR}/src/accel)
    target_sources(${objects} PRIVATE ${accel}/intersector.cpp ${accel}/traversal.cpp)
    set_source_files_properties(${accel}/traversal.cpp PROPERTIES COMPILE_OPTIONS -ffp-contract=off)  # see leaf_test.hpp
  endif()
  set_target_properties(${objects} PROPERTIES UNITY_BUILD OFF)  # each stage would inline all the others
  target_link_libraries(${objects} PRIVATE ${arg_LINKS} hwy::hwy)
  target_compile_definitions(${objects} PRIVATE
    SFUMATO_ISA=${isa} SFUMATO_ENTRY=${arg_ENTRY} HWY_COMPILE_ONLY_STATIC HWY_DISABLE_PCLMUL_AES)
  target_compile_options(${objects} PRIVATE
    ${sfumato_${isa}_flags} -ffp-contract=fast -fno-trapping-math -Wno-psabi $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>
    ${SFUMATO_LANE_OPTIONS})
  target_compile_definitions(${target} PRIVATE SFUMATO_HAS_${isa})
  target_link_libraries(${target} PRIVATE $<LINK_ONLY:hwy::hwy>)  # for its assertions, in a debug build

  if(isa STREQUAL "neon")  # it has no rival to be confused with
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${objects}>)
    return()
  endif()
  set(sealed ${CMAKE_CURRENT_BINARY_DIR}/${objects}.o)
  add_custom_command(OUTPUT ${sealed}
    COMMAND ${SFUMATO_GNU_LINKER} -r --force-group-allocation $<TARGET_OBJECTS:${objects}> -o ${sealed}
    # Clang's address sanitizer needs one flag for the whole program.
    COMMAND ${CMAKE_OBJCOPY} --keep-global-symbol=${arg_ENTRY} --keep-global-symbol=___asan_globals_registered ${sealed}
    DEPENDS ${objects} $<TARGET_OBJECTS:${objects}>
    COMMAND_EXPAND_LISTS VERBATIM)
  target_sources(${target} PRIVATE ${sealed})
endfunction()
