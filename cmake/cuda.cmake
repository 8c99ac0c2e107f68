# Enables CUDA if it is wanted and there is an nvcc for it, and sets NEUROWORDLE_HAS_CUDA.
include(${CMAKE_CURRENT_LIST_DIR}/architectures.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/nvcc.cmake)

set(NEUROWORDLE_HAS_CUDA OFF)
string(TOUPPER "${NEUROWORDLE_CUDA}" cuda_mode)
if(cuda_mode MATCHES "^(OFF|0|NO|N|FALSE)$")
  return()
elseif(NOT cuda_mode MATCHES "^(AUTO|WHEELS|ON|1|YES|Y|TRUE)$")
  message(FATAL_ERROR "NEUROWORDLE_CUDA must be AUTO, ON, OFF or WHEELS, not '${NEUROWORDLE_CUDA}'")
endif()

find_nvcc(nvcc)
if(NOT nvcc)
  if(NOT cuda_mode STREQUAL "AUTO")
    stop_for_nvcc("NEUROWORDLE_CUDA is ${NEUROWORDLE_CUDA}, but there is no nvcc on the PATH.")
  endif()
  gpus_in_sight(gpus)
  if(gpus)
    message(WARNING "This machine has a GPU, but no nvcc on the PATH: building for the CPU alone. "
      "docs/install.md says how to get one.")
  else()
    message(STATUS "No nvcc: building for the CPU alone")
  endif()
  return()
endif()

if(NOT NEUROWORDLE_WORKING_NVCC STREQUAL nvcc)
  require_working("${nvcc}")
  set(NEUROWORDLE_WORKING_NVCC "${nvcc}" CACHE INTERNAL "")
endif()
choose_architectures("${nvcc}" architectures)
set(CMAKE_CUDA_ARCHITECTURES "${architectures}" CACHE STRING "The GPUs to compile for" FORCE)
message(STATUS "Building for CUDA architectures ${architectures}, with ${nvcc}")

set(CMAKE_CUDA_COMPILER "${nvcc}" CACHE STRING "CUDA compiler")
add_library_folder_of_wheel("${nvcc}")
set(CMAKE_CUDA_ARCHITECTURES 75-real) # for CMake's own tests, which are quicker with one
enable_language(CUDA)
set(CMAKE_CUDA_ARCHITECTURES ${architectures})

set(CMAKE_CUDA_STANDARD 20)
if(CMAKE_VERSION VERSION_LESS 3.25.2) # as in Debian 12: it doesn't know nvcc's flag for that
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
endif()
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
set(CMAKE_CUDA_RUNTIME_LIBRARY Static) # so that the module loads where there is no driver
add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall;-lineinfo>")
set(NEUROWORDLE_HAS_CUDA ON)
