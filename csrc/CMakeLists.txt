find_package(Threads REQUIRED)

add_library(neurowordle_core STATIC
  wordle/notation.cpp
  population/action_filter.cpp
  population/breeding.cpp
  population/population.cpp
  population/vocabulary.cpp
  population/cpu/backend.cpp
  population/cpu/breed.cpp
  population/cpu/forward.cpp
  population/cpu/score.cpp
  population/cpu/tree.cpp
  solver/absurdle.cpp
  solver/bound_cache.cpp
  solver/dominance.cpp
  solver/estimate.cpp
  solver/fewest_losses.cpp
  solver/heuristic.cpp
  solver/lexicon.cpp
  solver/optimal.cpp
  solver/pattern_table.cpp
  solver/position.cpp
  solver/scores.cpp
  solver/search.cpp
  solver/strategy.cpp
  training/arena.cpp)
target_include_directories(neurowordle_core PUBLIC .)
target_link_libraries(neurowordle_core PUBLIC Threads::Threads)

function(add_simd_level level)
  add_library(kernels_${level} OBJECT population/cpu/kernels.cpp solver/kernels.cpp)
  target_include_directories(kernels_${level} PRIVATE .)
  target_compile_definitions(kernels_${level} PRIVATE NEUROWORDLE_SIMD=${level} NEUROWORDLE_SIMD_${level})
  # These three let the loops fuse and vectorise. None reorders a sum.
  target_compile_options(kernels_${level} PRIVATE
    -ffp-contract=fast -fno-math-errno -fno-trapping-math ${ARGN})
  target_sources(neurowordle_core PRIVATE $<TARGET_OBJECTS:kernels_${level}>)
endfunction()

add_simd_level(portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_simd_level(avx2 -mavx2 -mfma -mf16c)
  add_simd_level(avx512 -mavx512f -mavx512dq -mavx512bw -mavx512vl -mavx512vnni -mfma
    -mprefer-vector-width=512)
  target_compile_definitions(neurowordle_core PRIVATE NEUROWORDLE_X86_KERNELS)
endif()

if(NEUROWORDLE_HAS_CUDA)
  target_sources(neurowordle_core PRIVATE
    population/cuda/backend.cu
    population/cuda/breed.cu
    population/cuda/embedding.cu
    population/cuda/evaluator.cu
    population/cuda/exchange.cu
    population/cuda/forward.cu
    population/cuda/score.cu
    population/cuda/tally.cu
    population/cuda/tree.cu
    population/cuda/workspace.cu
    training/gpu_costs.cu)
else()
  target_sources(neurowordle_core PRIVATE population/cuda/absent.cpp training/absent.cpp)
endif()

if(SKBUILD)
  find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
  find_package(pybind11 CONFIG REQUIRED)
  pybind11_add_module(_native NO_EXTRAS
    bindings/module.cpp
    bindings/model.cpp
    bindings/outcomes.cpp
    bindings/population.cpp
    bindings/solver.cpp
    bindings/training.cpp
    bindings/wordle.cpp)
  target_link_libraries(_native PRIVATE neurowordle_core)
  install(TARGETS _native DESTINATION neurowordle)
endif()
