# The CMakeLists.txt of a release's archive, so that FetchContent can use it with no Rust.
cmake_minimum_required(VERSION 3.20)
project(zekit LANGUAGES NONE)

include("${CMAKE_CURRENT_LIST_DIR}/lib/cmake/zekit/zekit-config.cmake")
get_directory_property(targets IMPORTED_TARGETS)
foreach(target IN LISTS targets)
  set_target_properties(${target} PROPERTIES IMPORTED_GLOBAL TRUE)
endforeach()
