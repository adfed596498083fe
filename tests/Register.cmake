# How each kind of test is handed to ctest.

include(Needs.cmake)

# Compiling a kernel is most of a short test's time, so the tests share one cache. The grader gives
# each submission a cache of its own instead.
set(OCLAB_POCL_CACHE
    "${PROJECT_BINARY_DIR}/pocl-cache"
    CACHE PATH "Where PoCL keeps the tests' compiled kernels")

# add_labelled_test(NAME LABELS COMMAND...). A slow or gpu test only exists for `ctest -C All`.
function(add_labelled_test name labels)
  if("slow" IN_LIST labels OR "gpu" IN_LIST labels)
    set(when CONFIGURATIONS All)
  endif()
  add_test(NAME "${name}" COMMAND ${ARGN} ${when})
  set(cache "POCL_CACHE_DIR=${OCLAB_POCL_CACHE}")
  set_tests_properties("${name}" PROPERTIES LABELS "${labels}" ENVIRONMENT "${cache}")
endfunction()

# Stands in for tests that can't run, so that ctest reports them.
function(add_skipped_test name labels reason)
  add_labelled_test("${name}" "${labels}" "${CMAKE_COMMAND}" -E echo "skipped: ${reason}")
  set_tests_properties("${name}" PROPERTIES SKIP_REGULAR_EXPRESSION "skipped")
  test_needs("${name}")
endfunction()

# One test for each folder of data/cases/PROGRAM that has a stdout.
function(add_case_tests program label)
  file(GLOB outputs CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/data/cases/${program}/*/stdout")
  if(outputs AND NOT TARGET ${program})
    add_skipped_test(case.${program} ${label} "${program} was left out")
    return()
  endif()
  foreach(output IN LISTS outputs)
    cmake_path(GET output PARENT_PATH folder)
    cmake_path(GET folder FILENAME case)
    add_labelled_test(
      case.${program}.${case} ${label} "${CMAKE_COMMAND}" "-DPROGRAM=$<TARGET_FILE:${program}>"
      "-DCASE=${folder}" "-DWORK=${CMAKE_CURRENT_BINARY_DIR}/cases/${program}/${case}" -P
      "${CMAKE_CURRENT_SOURCE_DIR}/run_case.cmake")
    test_needs(case.${program}.${case} ${program})
  endforeach()
endfunction()

# Builds unit/NAME.c with cmocka and the project's sources that follow LABEL.
function(add_unit_test name label)
  if(NOT CMOCKA_FOUND OR NOT TARGET oclab::opencl OR NOT OpenMP_C_FOUND)
    add_skipped_test(unit.${name} ${label} "needs cmocka, OpenCL and OpenMP")
    return()
  endif()
  list(TRANSFORM ARGN PREPEND "${PROJECT_SOURCE_DIR}/")
  add_executable(unit_${name} unit/${name}.c ${ARGN})
  target_include_directories(unit_${name} PRIVATE "${PROJECT_SOURCE_DIR}")
  target_link_libraries(unit_${name} PRIVATE oclab::opencl OpenMP::OpenMP_C PkgConfig::CMOCKA m)
  add_labelled_test(unit.${name} ${label} unit_${name})
  test_needs(unit.${name} unit_${name})
endfunction()

# One test for each @test of cli/NAME.bats. A line "# bats test_tags=slow" above it adds labels.
# An optional program that they need may follow LABEL.
function(add_bats_tests name label)
  set_property(DIRECTORY APPEND PROPERTY ADDED_SUITES ${name})
  if(ARGN AND NOT TARGET "${ARGN}")
    add_skipped_test(${name} ${label} "${ARGN} was left out")
    return()
  endif()
  if(NOT BATS OR NOT TARGET oclab::opencl OR NOT OpenMP_C_FOUND)
    add_skipped_test(${name} ${label} "needs bats, OpenCL and OpenMP")
    return()
  endif()
  set(file "${CMAKE_CURRENT_SOURCE_DIR}/cli/${name}.bats")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
  file(STRINGS "${file}" lines REGEX "^(@test|# bats test_tags=)")
  find_suite_needs("${file}" ${label} needs)
  set(cost 0) # for ctest to learn
  if(name IN_LIST long_suites)
    set(cost 1000)
  endif()

  set(labels ${label})
  foreach(line IN LISTS lines)
    if(line MATCHES "test_tags=(.*)")
      string(REPLACE "," ";" labels "${label},${CMAKE_MATCH_1}")
      continue()
    endif()
    string(REGEX REPLACE "^@test \"(.*)\" {$" "\\1" title "${line}")
    string(REGEX REPLACE "[^A-Za-z0-9 ]" "." pattern "${title}")
    add_labelled_test(
      "${name}: ${title}" "${labels}" "${CMAKE_COMMAND}" -E env
      "OCLAB_BUILD=${PROJECT_BINARY_DIR}"
      "${CMAKE_CURRENT_SOURCE_DIR}/run_bats.sh" "${BATS}" "${file}" "^${pattern}$")
    set_tests_properties("${name}: ${title}" PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 1500
                                                        COST ${cost})
    if(name IN_LIST suites_in_turns)
      set_tests_properties("${name}: ${title}" PROPERTIES RESOURCE_LOCK ${name})
    endif()
    test_needs("${name}: ${title}" ${needs} ${ARGN})
    set(labels ${label})
  endforeach()
endfunction()

# Each program's recorded cases, and the suite that is named after it, under the program's label.
function(add_program_tests)
  oclab_list_programs(programs)
  foreach(program IN LISTS programs)
    get_property(label GLOBAL PROPERTY OCLAB_LABEL_OF_${program})
    add_case_tests(${program} ${label})
    if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/cli/${program}.bats")
      add_bats_tests(${program} ${label} ${program})
    endif()
  endforeach()
endfunction()

# No suite is forgotten: one that has not been added yet gets its own name as its label.
function(add_remaining_suites)
  get_directory_property(added ADDED_SUITES)
  file(GLOB files CONFIGURE_DEPENDS cli/*.bats)
  foreach(file IN LISTS files)
    cmake_path(GET file STEM name)
    if(NOT name IN_LIST added)
      add_bats_tests(${name} ${name})
    endif()
  endforeach()
endfunction()
