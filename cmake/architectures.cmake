# Which GPUs to compile for. In CMake's lists, 86-real is machine code for compute capability 8.6,
# and 86-virtual is PTX, which the driver compiles for that GPU or any newer one.

# Sets `result` to the capabilities, such as 86, of this machine's GPUs that the code supports,
# and `too_old` to those of the others.
function(gpus_in_sight result too_old)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
    RESULT_VARIABLE status OUTPUT_VARIABLE listing ERROR_QUIET TIMEOUT 30)
  set(gpus "")
  set(others "")
  if(status EQUAL 0)
    string(REGEX MATCHALL "[0-9]+\\.[0-9]" capabilities "${listing}")
    foreach(capability IN LISTS capabilities)
      if(capability VERSION_GREATER_EQUAL 7.5)
        string(REPLACE "." "" gpu ${capability})
        list(APPEND gpus ${gpu})
      else()
        list(APPEND others ${capability})
      endif()
    endforeach()
  endif()
  set(${result} "${gpus}" PARENT_SCOPE)
  set(${too_old} "${others}" PARENT_SCOPE)
endfunction()

# What was asked for, or else the GPUs in sight, or else every one.
function(choose_architectures nvcc asked gpus result)
  if(NOT asked MATCHES "^(all|native|)$")
    set(${result} "${asked}" PARENT_SCOPE)
    return()
  endif()

  run_nvcc("${nvcc}" listing --list-gpu-code)
  string(REGEX MATCHALL "[0-9]+" known "${listing}")
  list(SORT known COMPARE NATURAL)

  if(asked STREQUAL "all" OR NOT gpus)
    set(chosen 75-real 80-real 86-real 89-real 90-real 90-virtual)
    if(120 IN_LIST known)
      list(APPEND chosen 100-real 120-real 120-virtual)
    endif()
  else()
    list(SORT gpus COMPARE NATURAL)
    set(chosen "")
    foreach(gpu IN LISTS gpus)
      foreach(candidate IN LISTS known)
        if(candidate LESS_EQUAL gpu)
          set(nearest ${candidate})
        endif()
      endforeach()
      if(nearest EQUAL gpu)
        list(APPEND chosen ${gpu}-real)
      else() # the GPU is newer than this nvcc
        list(APPEND chosen ${nearest}-virtual)
      endif()
    endforeach()
    list(APPEND chosen ${nearest}-virtual)
    list(REMOVE_DUPLICATES chosen)
  endif()

  # 90a has the H100's own matrix instructions, where plain 90 would run the main path.
  list(TRANSFORM chosen REPLACE "^90-real$" 90a-real)
  set(${result} "${chosen}" PARENT_SCOPE)
endfunction()
