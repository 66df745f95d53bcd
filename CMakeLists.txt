cmake_minimum_required(VERSION 3.22)
project(retronim VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "research solver for Nim and its variants")
include(GNUInstallDirs)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME main)

option(RETRONIM_TESTS "Build the tests" OFF)
option(RETRONIM_BENCH "Build the benchmarks" OFF)
option(RETRONIM_MODULE "Build the Python module" OFF)
option(RETRONIM_MPI "Build retronim-mpi, which divides one table among machines" OFF)
option(RETRONIM_FUZZ "Build the fuzzer, which needs clang and the tests" OFF)
option(RETRONIM_WERROR "Treat warnings as errors" OFF)
option(RETRONIM_UNITY "Compile each folder as one unit; without, a small change rebuilds sooner" ON)
set(RETRONIM_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Runs of values are viewed at several widths, hence -fno-strict-aliasing.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-missing-field-initializers
                    -fno-strict-aliasing)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options(-Wno-restrict)  # false alarms inside std::string
endif()
if(RETRONIM_WERROR)
  add_compile_options(-Werror)
endif()
if(RETRONIM_SANITIZE)
  add_compile_options(-fsanitize=${RETRONIM_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${RETRONIM_SANITIZE})
endif()
if(RETRONIM_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

if(RETRONIM_MODULE)
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
  set(CMAKE_CXX_VISIBILITY_PRESET hidden)  # so that calls are as direct as in a program
endif()

find_package(PkgConfig REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)

# The sources of one folder are compiled together, since most of a file's time goes on the same
# headers. So their private names must differ. Highway's kernels stay alone, as each includes itself,
# and so does the use of oneTBB, which a benchmark and the test for races replace.
function(group_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${RETRONIM_UNITY} UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS ARGN)
    file(STRINGS ${source} stays_alone REGEX "#include <(hwy/foreach_target|tbb/)")
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME folder)
    if(NOT stays_alone)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
    endif()
  endforeach()
endfunction()

# Makes a library of the sources in the current folder. It sees its own headers, through a link
# in the build tree, and those of the libraries that it links. So an #include that points the wrong
# way does not compile.
function(add_folder_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(retronim_${name} STATIC ${sources})
  group_by_folder(retronim_${name} ${sources})
  set(headers ${PROJECT_BINARY_DIR}/include/${name})
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  cmake_path(GET folder PARENT_PATH parent)
  file(MAKE_DIRECTORY ${headers}/${parent})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${headers}/${folder} SYMBOLIC)
  target_include_directories(retronim_${name} PUBLIC ${headers})
endfunction()

if(RETRONIM_TESTS)
  include(tests/find_python.cmake)
endif()
add_subdirectory(solver)
add_subdirectory(storage)
add_subdirectory(tools/operations)
add_subdirectory(tools/cli)
if(RETRONIM_MODULE)
  add_subdirectory(tools/python)
endif()
if(RETRONIM_MPI)
  add_subdirectory(tools/mpi)
endif()
if(RETRONIM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(RETRONIM_BENCH)
  add_subdirectory(bench)
endif()

install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs results TYPE DOC)

# The program holds code of these libraries, whose licences ask for their notices to go with it. HDF5
# is linked statically, and the others have code in their headers. The notices are Debian's copies.
foreach(package libhdf5-dev nlohmann-json3-dev libtomlplusplus-dev libhwy-dev libfmt-dev libtbb-dev
                libxxhash-dev)
  install(FILES /usr/share/doc/${package}/copyright RENAME ${package}.txt
          DESTINATION ${CMAKE_INSTALL_DOCDIR}/third-party OPTIONAL)
endforeach()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_MAINTAINER "The retronim project")
set(CPACK_DEBIAN_PACKAGE_SECTION math)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_MAIN_PACKAGE_NAME retronim)
set(CPACK_DEBIAN_MAIN_PACKAGE_RECOMMENDS "gnuplot-nox | gnuplot, graphviz, fonts-dejavu-core")
set(CPACK_DEBIAN_MAIN_DESCRIPTION
    "Solves whole state spaces, checks them against the theory, and writes HDF5 tables.")

# A package of its own, so that only those who want MPI get it.
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_COMPONENTS_ALL main)
if(RETRONIM_MPI)
  list(APPEND CPACK_COMPONENTS_ALL mpi)
  set(CPACK_DEBIAN_MPI_PACKAGE_DEPENDS "retronim (= ${PROJECT_VERSION})")
  set(CPACK_DEBIAN_MPI_PACKAGE_RECOMMENDS mpi-default-bin)
  set(CPACK_DEBIAN_MPI_DESCRIPTION "Divides one table among the ranks of an MPI job.")
endif()
include(CPack)
