# How a folder of csrc/ becomes a library.

# Lets a target, and those that link to it, include "FOLDER/name.hpp". csrc/ itself is on no include
# path, so an include from a folder that a target does not link to fails to compile.
function(expose_headers target folder)
  set(root ${PROJECT_BINARY_DIR}/include/${folder})
  file(MAKE_DIRECTORY ${root})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${folder} ${root}/${folder} SYMBOLIC)
  target_include_directories(${target} PUBLIC ${root})
endfunction()

# Adds a source to a library, compiled with a SIMD level's flags into that level's namespace.
function(add_simd_level library source level)
  set(objects ${library}_${level})
  add_library(${objects} OBJECT ${source})
  target_include_directories(${objects} PRIVATE $<TARGET_PROPERTY:${library},INCLUDE_DIRECTORIES>)
  target_compile_definitions(${objects} PRIVATE NEUROWORDLE_SIMD=${level} NEUROWORDLE_SIMD_${level})
  # These three let the loops fuse and vectorise. None reorders a sum.
  target_compile_options(${objects} PRIVATE
    -ffp-contract=fast -fno-math-errno -fno-trapping-math ${ARGN})
  target_sources(${library} PRIVATE $<TARGET_OBJECTS:${objects}>)
endfunction()

# Makes the library neurowordle_FOLDER. File names are relative to the folder.
#   NEEDS            the folders that it may include, along with those that they need
#   SOURCES          always compiled
#   EACH_SIMD_LEVEL  one file that is compiled once for each level of common/simd.hpp
#   WITH_CUDA        compiled if the build has CUDA, and WITHOUT_CUDA if it does not
#   SMALL_CUDA       like WITH_CUDA, but compiled as one file, so their private names must differ.
#                    For a small file, most of nvcc's time goes into the standard headers.
function(add_folder folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" EACH_SIMD_LEVEL
    "NEEDS;SOURCES;WITH_CUDA;SMALL_CUDA;WITHOUT_CUDA")
  if(NEUROWORDLE_HAS_CUDA)
    set(sources ${arg_SOURCES} ${arg_WITH_CUDA})
  else()
    set(sources ${arg_SOURCES} ${arg_WITHOUT_CUDA})
  endif()
  list(TRANSFORM sources PREPEND ${folder}/)
  list(TRANSFORM arg_NEEDS PREPEND neurowordle_)

  set(library neurowordle_${folder})
  add_library(${library} STATIC ${sources})
  expose_headers(${library} ${folder})
  target_link_libraries(${library} PUBLIC ${arg_NEEDS})

  if(NEUROWORDLE_HAS_CUDA AND arg_SMALL_CUDA) # CMake's own unity builds take CUDA only from 3.31
    list(TRANSFORM arg_SMALL_CUDA REPLACE ".+" "#include \"${folder}/\\0\"\n")
    string(JOIN "" includes ${arg_SMALL_CUDA})
    file(CONFIGURE OUTPUT ${folder}_small.cu CONTENT "${includes}")
    target_sources(${library} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${folder}_small.cu)
  endif()

  if(arg_EACH_SIMD_LEVEL)
    set(source ${folder}/${arg_EACH_SIMD_LEVEL})
    add_simd_level(${library} ${source} portable)
    if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
      add_simd_level(${library} ${source} avx2 -mavx2 -mfma -mf16c)
      add_simd_level(${library} ${source} avx512 -mavx512f -mavx512dq -mavx512bw -mavx512vl
        -mavx512vnni -mfma -mprefer-vector-width=512)
    endif()
  endif()
endfunction()
