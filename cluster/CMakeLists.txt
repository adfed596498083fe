# pkg-config finds Open MPI by name, where FindMPI would take any MPI.
find_package(PkgConfig QUIET)
if(PkgConfig_FOUND AND NOT CMAKE_CROSSCOMPILING)
  pkg_check_modules(OPEN_MPI QUIET IMPORTED_TARGET GLOBAL ompi-c>=4.1)
  find_program(MPIRUN NAMES mpirun.openmpi mpirun HINTS "${OPEN_MPI_PREFIX}/bin")
endif()
if(OPEN_MPI_FOUND AND MPIRUN)
  set(CLUSTER_FOUND TRUE)
endif()
oclab_require(CLUSTER_FOUND oclab-cluster "libopenmpi-dev, openmpi-bin and pkg-config")
if(NOT CLUSTER_FOUND OR NOT OpenCL_FOUND)
  return()
endif()

add_library(cluster-extensions INTERFACE)
target_include_directories(cluster-extensions INTERFACE include)
install(
  DIRECTORY include/oclab
  TYPE INCLUDE
  COMPONENT library)

file(GLOB sources CONFIGURE_DEPENDS wire/*.c)
add_library(wire STATIC ${sources})
set_target_properties(wire PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(wire PUBLIC wire)
target_compile_definitions(wire PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(wire PUBLIC oclab::base PkgConfig::OPEN_MPI m)

file(GLOB sources CONFIGURE_DEPENDS dpp/*.c footprint/*.c schedule/*.c)
list(FILTER sources EXCLUDE REGEX "/main.c$")
add_library(distribution STATIC ${sources})
set_target_properties(distribution PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(distribution PUBLIC dpp footprint schedule)
target_include_directories(distribution SYSTEM PUBLIC ${OpenCL_INCLUDE_DIRS})
target_compile_definitions(distribution PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(distribution PUBLIC wire oclab-system)
oclab_add_program(
  oclab-dpp
  SOURCES dpp/main.c
  LIBRARIES distribution
  LABEL distributed
  ORDER 810
  DEMO "A kernel that says which bytes it reads and writes"
       "oclab-dpp --describe kernels/dist-heat.cl")

# The driver, its preprocessor and the service lie beside each other, outside the PATH.
set(private_folder ${CMAKE_INSTALL_LIBDIR}/oclab)
file(RELATIVE_PATH private_from_bin "${CMAKE_INSTALL_FULL_BINDIR}"
     "${CMAKE_INSTALL_FULL_LIBDIR}/oclab")

file(GLOB sources CONFIGURE_DEPENDS node/*.c)
add_executable(oclab-node ${sources})
target_compile_definitions(oclab-node PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(oclab-node PRIVATE distribution cluster-extensions OpenCL::OpenCL)

# The driver defines the OpenCL calls under their own names, so it must not link the loader. It
# sees the newest headers, because it has to answer the newer calls too.
file(GLOB sources CONFIGURE_DEPENDS icd/*.c icd/core/*.c)
add_library(cluster-driver MODULE ${sources})
oclab_embed_kernel(cluster-driver icd/measure.cl)
target_include_directories(cluster-driver SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
target_compile_definitions(
  cluster-driver PRIVATE CL_TARGET_OPENCL_VERSION=300 CL_USE_DEPRECATED_OPENCL_1_1_APIS
                         CL_USE_DEPRECATED_OPENCL_1_2_APIS)
target_link_libraries(cluster-driver PRIVATE distribution cluster-extensions ${CMAKE_DL_LIBS})
target_link_options(cluster-driver PRIVATE LINKER:-Bsymbolic,-z,nodelete
                    "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/icd/exports.map")
if(NOT OCLAB_SANITIZE) # whose run-time library may come with the program
  target_link_options(cluster-driver PRIVATE LINKER:--no-undefined)
endif()
set_target_properties(cluster-driver PROPERTIES OUTPUT_NAME oclab-cluster)

# With PMIx, the driver can keep Open MPI from ending the application when mpirun goes away.
pkg_check_modules(PMIX QUIET IMPORTED_TARGET pmix>=3)
if(PMIX_FOUND)
  target_compile_definitions(cluster-driver PRIVATE HAS_PMIX)
  target_link_libraries(cluster-driver PRIVATE PkgConfig::PMIX)
endif()

add_executable(oclab-preprocess icd/preprocessor/main.c)
target_compile_definitions(oclab-preprocess PRIVATE CL_TARGET_OPENCL_VERSION=120
                                                    CLANG="${OCLAB_CLANG}")
target_link_libraries(oclab-preprocess PRIVATE distribution)
set(private_targets oclab-node oclab-preprocess cluster-driver)

# It is a process of its own, so this LLVM never meets the one that PoCL loads.
find_library(LLVM_LIBRARY NAMES LLVM LLVM-${OCLAB_LLVM_MAJOR} PATHS "${OCLAB_LLVM_LIBDIR}"
             NO_DEFAULT_PATH)
if(OCLAB_LLVM_FOUND AND LLVM_LIBRARY)
  set(ANALYSIS_FOUND TRUE)
endif()
oclab_require(ANALYSIS_FOUND "working out kernels' ranges for oclab-cluster" "clang and llvm-dev")
if(ANALYSIS_FOUND)
  file(GLOB sources CONFIGURE_DEPENDS analysis/*.c)
  add_executable(oclab-analyse ${sources})
  target_include_directories(oclab-analyse SYSTEM PRIVATE "${OCLAB_LLVM_HEADERS}")
  target_compile_definitions(oclab-analyse PRIVATE CL_TARGET_OPENCL_VERSION=120
                                                   CLANG="${OCLAB_CLANG}")
  target_link_libraries(oclab-analyse PRIVATE distribution "${LLVM_LIBRARY}")
  list(APPEND private_targets oclab-analyse)
endif()

set_target_properties(
  ${private_targets}
  PROPERTIES RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/bin/${private_from_bin}>
             LIBRARY_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/bin/${private_from_bin}>
             INSTALL_RPATH_USE_LINK_PATH ON)
install(
  TARGETS ${private_targets}
  DESTINATION ${private_folder}
  COMPONENT programs)

file(GLOB sources CONFIGURE_DEPENDS tool/*.c)
oclab_add_program(
  oclab-cluster
  SOURCES ${sources}
  LIBRARIES wire cluster-extensions oclab::opencl oclab-system
  ORDER 800
  DEMO "Devices on other nodes"
       "oclab-cluster info -n 2"
       "oclab-cluster run -n 2 -- task1a --device 1 3 | tail -1")
target_compile_definitions(oclab-cluster PRIVATE MPIRUN="${MPIRUN}"
                                                 PRIVATE_FROM_BIN="${private_from_bin}")
add_dependencies(oclab-cluster ${private_targets})

add_subdirectory(examples)
