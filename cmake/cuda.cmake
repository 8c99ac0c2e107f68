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

set(asked "$ENV{CUDAARCHS}")
if(DEFINED CMAKE_CUDA_ARCHITECTURES)
  set(asked "${CMAKE_CUDA_ARCHITECTURES}")
endif()
gpus_in_sight(gpus old_gpus)
if(old_gpus AND NOT gpus AND cuda_mode STREQUAL "AUTO" AND asked MATCHES "^(native|)$")
  message(WARNING "This machine's GPU has compute capability ${old_gpus}, and the code needs 7.5: "
    "building for the CPU alone. To build for other machines, set CUDAARCHS=all.")
  return()
endif()

find_nvcc("${gpus}" nvcc)
if(cuda_mode STREQUAL "WHEELS" AND NOT nvcc MATCHES "/nvidia/cu[0-9]+/bin/nvcc")
  message(FATAL_ERROR "NEUROWORDLE_CUDA is WHEELS, but CMake itself fetches nothing. Build with pip "
    "or scripts/run, or name the nvcc of an installed wheel in CUDACXX.")
elseif(NOT nvcc)
  if(NOT cuda_mode STREQUAL "AUTO")
    stop_for_nvcc("NEUROWORDLE_CUDA is ${NEUROWORDLE_CUDA}, but there is no nvcc on the PATH.")
  endif()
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
if(gpus AND asked MATCHES "^(native|)$")
  require_driver_for("${nvcc}")
endif()
choose_architectures("${nvcc}" "${asked}" "${gpus}" architectures)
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
