# Enables CUDA if it is wanted and there is an nvcc for it, and sets NEUROWORDLE_HAS_CUDA.
set(NEUROWORDLE_HAS_CUDA OFF)
if(NOT NEUROWORDLE_CUDA)
  return()
endif()

if(NEUROWORDLE_CUDA STREQUAL "AUTO")
  include(CheckLanguage)
  check_language(CUDA)
  if(NOT CMAKE_CUDA_COMPILER)
    message(STATUS "No working nvcc: building for the CPU alone")
    unset(CMAKE_CUDA_COMPILER CACHE) # look again next time
    return()
  endif()
endif()

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND "$ENV{CUDAARCHS}" STREQUAL "")
  set(NEUROWORDLE_EVERY_GPU ON CACHE INTERNAL "No architectures were asked for")
endif()
enable_language(CUDA)

if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12.0)
  set(too_old "nvcc ${CMAKE_CUDA_COMPILER_VERSION} is too old: the GPU build needs 12.0 or later")
  if(NOT NEUROWORDLE_CUDA STREQUAL "AUTO")
    message(FATAL_ERROR "${too_old}")
  endif()
  message(WARNING "${too_old}. Building for the CPU alone")
  return()
endif()

# Those without -real carry PTX too, which the driver compiles for GPUs that are not listed.
# 90a is the H100 and H200, with their own matrix instructions; plain 90 would run the main path there.
if(NEUROWORDLE_EVERY_GPU AND CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12.8)
  set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 86-real 89-real 90a-real 90-virtual)
elseif(NEUROWORDLE_EVERY_GPU)
  set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 86-real 89-real 90a-real 90-virtual 100-real 120)
endif()

set(CMAKE_CUDA_STANDARD 20)
if(CMAKE_VERSION VERSION_LESS 3.25.2) # as in Debian 12: it doesn't know nvcc's flag for that
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
endif()
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
set(CMAKE_CUDA_RUNTIME_LIBRARY Static) # so that the module loads where there is no driver
add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall;-lineinfo>")
set(NEUROWORDLE_HAS_CUDA ON)
