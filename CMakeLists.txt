# For FetchContent and add_subdirectory: the target zekit::zekit, which cargo builds when needed.
cmake_minimum_required(VERSION 3.20)
project(zekit LANGUAGES C)

if(CMAKE_CROSSCOMPILING)
  message(FATAL_ERROR "zekit's source builds for the host only: use the target's release archive")
endif()

find_program(ZEKIT_CARGO cargo HINTS "$ENV{CARGO_HOME}/bin" "$ENV{HOME}/.cargo/bin" REQUIRED
  DOC "Rust's cargo")
set(ZEKIT_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where cargo builds zekit")

# Always optimised, since nobody debugging a caller wants a slow library. The packages are those of
# packaging/common.sh. The result is copied, as another build in that folder could replace it.
set(built "${ZEKIT_TARGET_DIR}/release")
if(WIN32)
  set(files zekit.dll zekit.dll.lib)
else()
  set(files "libzekit${CMAKE_SHARED_LIBRARY_SUFFIX}")
endif()
list(TRANSFORM files PREPEND "${built}/" OUTPUT_VARIABLE originals)
list(TRANSFORM files PREPEND "${PROJECT_BINARY_DIR}/" OUTPUT_VARIABLE copies)
add_custom_target(zekit-cargo
  COMMAND "${ZEKIT_CARGO}" build --locked --release --package zekit-c --package zekit-cli --lib
          --target-dir "${ZEKIT_TARGET_DIR}"
  COMMAND "${CMAKE_COMMAND}" -E copy_if_different ${originals} "${PROJECT_BINARY_DIR}"
  BYPRODUCTS ${copies}
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  USES_TERMINAL VERBATIM)

list(GET copies 0 library)
add_library(zekit::zekit SHARED IMPORTED GLOBAL)
add_dependencies(zekit::zekit zekit-cargo)
set_target_properties(zekit::zekit PROPERTIES
  IMPORTED_LOCATION "${library}"
  INTERFACE_INCLUDE_DIRECTORIES "${PROJECT_SOURCE_DIR}/include")
if(WIN32)
  set_target_properties(zekit::zekit PROPERTIES IMPORTED_IMPLIB "${library}.lib")
endif()
