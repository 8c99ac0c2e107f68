# One library for each folder. A folder can include only the folders that it NEEDS.
include(${PROJECT_SOURCE_DIR}/cmake/folders.cmake)
find_package(Threads REQUIRED)

add_folder(common
  SOURCES simd.cpp
  WITH_CUDA cuda/runtime.cu
  WITHOUT_CUDA cuda/absent.cpp)
target_link_libraries(neurowordle_common PUBLIC Threads::Threads)

add_folder(wordle NEEDS common
  SOURCES any_word.cpp notation.cpp)

add_folder(model NEEDS wordle
  SOURCES action_filter.cpp)

add_folder(solver NEEDS wordle
  SOURCES
    absurdle.cpp
    boards.cpp
    bound_cache.cpp
    dominance.cpp
    glance.cpp
    grouping.cpp
    heuristic.cpp
    lexicon.cpp
    opener_totals.cpp
    optimal.cpp
    pattern_table.cpp
    position.cpp
    scores.cpp
    search.cpp
    strategy.cpp
  EACH_SIMD_LEVEL kernels.cpp)

add_folder(advice NEEDS solver
  SOURCES adviser.cpp options.cpp search.cpp)

add_folder(population NEEDS model
  SOURCES
    breeding.cpp
    course_table.cpp
    population.cpp
    vocabulary.cpp
    cpu/backend.cpp
    cpu/breed.cpp
    cpu/forward.cpp
    cpu/score.cpp
    cpu/tree.cpp
  EACH_SIMD_LEVEL cpu/kernels.cpp
  WITH_CUDA
    cuda/courses.cu
    cuda/forecast.cpp
    cuda/forward.cu
    cuda/score.cu
  SMALL_CUDA
    cuda/backend.cu
    cuda/breed.cu
    cuda/embedding.cu
    cuda/evaluator.cu
    cuda/exchange.cu
    cuda/grader.cu
    cuda/small_tree.cu
    cuda/tally.cu
    cuda/tree.cu
    cuda/weight_maps.cu
    cuda/workspace.cu
  WITHOUT_CUDA cuda/absent.cpp)

add_folder(moves NEEDS population
  SOURCES search.cpp cpu/backend.cpp cpu/step.cpp cpu/trial.cpp
  SMALL_CUDA cuda/backend.cu cuda/step.cu cuda/trial.cu
  WITHOUT_CUDA cuda/absent.cpp)

add_folder(training NEEDS model solver
  SOURCES arena.cpp
  WITH_CUDA gpu_costs.cu
  WITHOUT_CUDA absent.cpp)

# All of the above, for the bindings and the tests.
add_library(neurowordle_core INTERFACE)
target_link_libraries(neurowordle_core INTERFACE
  neurowordle_advice neurowordle_moves neurowordle_population neurowordle_training)

if(SKBUILD)
  find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
  find_package(pybind11 CONFIG REQUIRED)
  pybind11_add_module(_native NO_EXTRAS
    bindings/module.cpp
    bindings/heuristics.cpp
    bindings/advice.cpp
    bindings/model.cpp
    bindings/moves.cpp
    bindings/population.cpp
    bindings/solver.cpp
    bindings/training.cpp
    bindings/wordle.cpp)
  # As one file, pybind11's templates are compiled once, in a third of the time. The bindings do no
  # arithmetic that would gain from -O3.
  set_target_properties(_native PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_compile_options(_native PRIVATE $<$<CONFIG:Release>:-O2>)
  expose_headers(_native bindings)
  target_link_libraries(_native PRIVATE neurowordle_core)
  install(TARGETS _native DESTINATION neurowordle)
endif()
