add_library(test_support STATIC
  support/fixtures.cpp support/harness.cpp support/plain_rules.cpp support/replay.cpp)
target_include_directories(test_support PUBLIC .)
target_compile_definitions(test_support PRIVATE
  NEUROWORDLE_DATA="${PROJECT_SOURCE_DIR}/python/neurowordle/data")
target_link_libraries(test_support PUBLIC neurowordle_core)

# The plain references in these files take most of the tests' time, so they are always optimised and
# never sanitized. The libraries that they call still are, and so are model_test and wordle_test.
set_source_files_properties(
  heuristic_test.cpp moves_test.cpp search_test.cpp support/plain_rules.cpp support/replay.cpp
  PROPERTIES COMPILE_OPTIONS "-O3;-fno-trapping-math;-fno-sanitize=all")

function(add_test_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE test_support)
endfunction()

# A program that is given a device exits with 77 if this machine lacks it.
function(add_labelled_test name label)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES LABELS ${label} SKIP_RETURN_CODE 77)
endfunction()

foreach(area common wordle model arena)
  add_test_program(${area}_test ${area}_test.cpp)
  add_labelled_test(${area} cpu ${area}_test)
endforeach()

foreach(area evaluate course breed moves)
  add_test_program(${area}_test ${area}_test.cpp)
  foreach(level avx512 avx2 portable)
    add_labelled_test(${area}.${level} cpu ${area}_test ${level})
  endforeach()
  add_labelled_test(${area}.cuda gpu ${area}_test cuda)
endforeach()

add_test_program(heuristic_test heuristic_test.cpp)
foreach(level avx512 avx2 portable)
  add_labelled_test(heuristic.${level} cpu heuristic_test ${level})
endforeach()

# Every level gives the same integers, which heuristic_test checks, so one level is enough here.
add_test_program(search_test search_test.cpp)
add_labelled_test(search cpu search_test)
set_tests_properties(search PROPERTIES COST 100) # the longest, so it starts first
add_labelled_test(search.quick cpu search_test portable a_sample_of_those_games
  dropping_dominated_guesses_changes_no_cost the_cache_keeps_to_its_size_and_never_mixes_up_keys)

if(NEUROWORDLE_HAS_CUDA)
  foreach(area device every_kernel)
    add_test_program(${area}_test ${area}_test.cu)
    add_labelled_test(${area} gpu ${area}_test cuda)
  endforeach()
endif()

# `scripts/test --quick` leaves these out, and so do the sanitizers in .ci/run.
set_property(TEST search evaluate.avx512 evaluate.portable heuristic.avx512 heuristic.portable
  APPEND PROPERTY LABELS slow)
