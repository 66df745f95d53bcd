include(CheckSymbolExists)

find_package(Boost 1.74 CONFIG REQUIRED)
find_package(TBB 2021 REQUIRED)
pkg_check_modules(HWY REQUIRED IMPORTED_TARGET libhwy>=1.0)
pkg_check_modules(LUAJIT REQUIRED IMPORTED_TARGET luajit>=2.1)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash>=0.8)

add_folder_library(solver)
target_link_libraries(retronim_solver PUBLIC fmt::fmt PRIVATE Boost::headers TBB::tbb PkgConfig::HWY
                      PkgConfig::LUAJIT PkgConfig::XXHASH)
target_compile_definitions(retronim_solver PUBLIC RETRONIM_VERSION="${PROJECT_VERSION}")

# The build fails if an #include goes against the order of the folders.
file(GLOB_RECURSE code CONFIGURE_DEPENDS *.cpp *.hpp *.inc)
add_custom_command(OUTPUT folder_order.checked DEPENDS folder_order.cmake ${code}
                   COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_SOURCE_DIR}/folder_order.cmake
                   COMMAND ${CMAKE_COMMAND} -E touch folder_order.checked
                   COMMENT "Checking the order of solver's folders")
target_sources(retronim_solver PRIVATE folder_order.checked)

# Each .lua file becomes a header that holds its text: "solver/games/rules/box_form.lua.hpp" has
# kBoxFormLua. So their names must differ.
target_include_directories(retronim_solver PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
file(GLOB_RECURSE lua_files RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.lua)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${lua_files})
foreach(lua_file IN LISTS lua_files)
  cmake_path(GET lua_file FILENAME name)
  string(REGEX MATCHALL "[a-z0-9]+" words ${name})
  set(constant k)
  foreach(word IN LISTS words)
    string(SUBSTRING ${word} 0 1 initial)
    string(SUBSTRING ${word} 1 -1 rest)
    string(TOUPPER ${initial} initial)
    string(APPEND constant ${initial}${rest})
  endforeach()
  file(READ ${lua_file} text)
  file(CONFIGURE OUTPUT solver/${lua_file}.hpp @ONLY CONTENT [[
#pragma once
#include <string_view>
namespace retronim {
constexpr std::string_view @constant@ = R"lua(@text@)lua";
}
]])
endforeach()

set(CMAKE_REQUIRED_LIBRARIES PkgConfig::XXHASH)
check_symbol_exists(XXH3_128bits_dispatch xxh_x86dispatch.h XXHASH_HAS_DISPATCH)
if(XXHASH_HAS_DISPATCH)
  target_compile_definitions(retronim_solver PRIVATE RETRONIM_XXHASH_DISPATCH)
endif()
