# Finding an nvcc, and making sure that it works. Nothing is fetched here: where NVIDIA's wheels are
# needed, pip has installed them, and build_support/backend.py names their nvcc in CUDACXX.

set(NEUROWORDLE_USUAL_TOOLKIT /usr/local/cuda CACHE PATH "Tried last, and only if there is a GPU")

# Sets `result` to the command, or to nothing. build_support/nvcc_wheels.py looks in the same places.
function(find_nvcc gpus result)
  if(CMAKE_CUDA_COMPILER)
    set(nvcc ${CMAKE_CUDA_COMPILER})
  elseif(NOT "$ENV{CUDACXX}" STREQUAL "")
    get_filename_component(program "$ENV{CUDACXX}" PROGRAM PROGRAM_ARGS arguments)
    separate_arguments(arguments UNIX_COMMAND "${arguments}")
    set(nvcc ${program} ${arguments})
    if(NOT program)
      stop_for_nvcc("CUDACXX is $ENV{CUDACXX}, but there is no such program.")
    endif()
  else()
    set(toolkits $ENV{CUDA_HOME} $ENV{CUDA_PATH})
    if(gpus)
      list(APPEND toolkits ${NEUROWORDLE_USUAL_TOOLKIT})
    endif()
    list(TRANSFORM toolkits APPEND /bin)
    find_program(nvcc nvcc PATHS ENV PATH ${toolkits} NO_DEFAULT_PATH NO_CACHE)
  endif()
  set(${result} ${nvcc} PARENT_SCOPE)
endfunction()

function(stop_for_nvcc problem)
  message(FATAL_ERROR "${problem}\n"
    "To build for the CPU alone, set NEUROWORDLE_CUDA=OFF. To let pip or scripts/run take an nvcc "
    "from NVIDIA's PyPI wheels, set NEUROWORDLE_CUDA=WHEELS.")
endfunction()

# Runs nvcc, and stops with its own words if it fails.
function(run_nvcc nvcc result)
  execute_process(COMMAND ${nvcc} ${ARGN}
    RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
  if(NOT status EQUAL 0)
    string(REPLACE "\n" "\n  " output "${output}") # CMake leaves indented lines as they are
    stop_for_nvcc("${nvcc} fails (${status}):\n  ${output}")
  endif()
  set(${result} "${output}" PARENT_SCOPE)
endfunction()

# NVIDIA's wheels keep their libraries in lib/, while their nvcc looks in lib64/.
function(add_library_folder_of_wheel nvcc)
  list(GET nvcc 0 program)
  get_filename_component(root "${program}/../.." ABSOLUTE)
  if(EXISTS "${root}/lib/libcudart_static.a" AND NOT EXISTS "${root}/lib64")
    string(JOIN ":" folders "${root}/lib" $ENV{LIBRARY_PATH})
    set(ENV{LIBRARY_PATH} "${folders}") # for CMake's own tests of the compiler
    link_directories("${root}/lib")
  endif()
endfunction()

# CMake's own test buries the compiler's error in pages of its commands, so this one comes first.
function(require_working nvcc)
  run_nvcc("${nvcc}" banner --version)
  if(banner MATCHES "release ([0-9.]+)" AND CMAKE_MATCH_1 VERSION_LESS 12.0)
    stop_for_nvcc("${nvcc} is version ${CMAKE_MATCH_1}, and the GPU build needs 12.0 or later.")
  endif()

  separate_arguments(flags UNIX_COMMAND "$ENV{CUDAFLAGS} ${CMAKE_CUDA_FLAGS}")
  if(NOT "$ENV{CUDAHOSTCXX}" STREQUAL "")
    list(APPEND flags "-ccbin=$ENV{CUDAHOSTCXX}")
  elseif(CMAKE_CUDA_HOST_COMPILER)
    list(APPEND flags "-ccbin=${CMAKE_CUDA_HOST_COMPILER}")
  endif()
  set(probe "${CMAKE_BINARY_DIR}/CMakeFiles/nvcc_probe")
  file(WRITE "${probe}.cu" "#include <cmath>\n__global__ void probe() {}\n")
  run_nvcc("${nvcc}" output ${flags} -std=c++20 -arch=sm_75 -c "${probe}.cu" -o "${probe}.o")
endfunction()

# What an nvcc builds runs only on a driver of the same major version of CUDA, or a later one.
function(require_driver_for nvcc)
  run_nvcc("${nvcc}" banner --version)
  execute_process(COMMAND nvidia-smi OUTPUT_VARIABLE report ERROR_QUIET TIMEOUT 30)
  if(report MATCHES "CUDA (UMD )?Version *: *([0-9]+)")
    set(driver ${CMAKE_MATCH_2})
    if(banner MATCHES "release ([0-9]+)" AND CMAKE_MATCH_1 GREATER driver)
      message(FATAL_ERROR "${nvcc} is from CUDA ${CMAKE_MATCH_1}, but the driver supports only CUDA "
        "${driver}, so this GPU could not run the build. Update the driver, or use an older nvcc. "
        "To build for other machines, set CUDAARCHS=all; for the CPU alone, NEUROWORDLE_CUDA=OFF.")
    endif()
  endif()
endfunction()
