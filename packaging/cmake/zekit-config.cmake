# find_package(zekit) gives the targets zekit::zekit and, except on Windows, zekit::static.
if(TARGET zekit::zekit)
  return()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/zekit-installed.cmake")
get_filename_component(_zekit_lib "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(_zekit_lib "${_zekit_lib}/../.." ABSOLUTE)
get_filename_component(_zekit_include "${_zekit_lib}/${_zekit_include}" ABSOLUTE)

add_library(zekit::zekit SHARED IMPORTED)
set_target_properties(zekit::zekit PROPERTIES
  IMPORTED_LOCATION "${_zekit_lib}/${_zekit_shared}"
  INTERFACE_INCLUDE_DIRECTORIES "${_zekit_include}")
if(_zekit_import)
  set_target_properties(zekit::zekit PROPERTIES IMPORTED_IMPLIB "${_zekit_lib}/${_zekit_import}")
endif()

if(_zekit_static)
  add_library(zekit::static STATIC IMPORTED)
  set_target_properties(zekit::static PROPERTIES
    IMPORTED_LOCATION "${_zekit_lib}/${_zekit_static}"
    INTERFACE_INCLUDE_DIRECTORIES "${_zekit_include}"
    INTERFACE_LINK_LIBRARIES "${_zekit_static_needs}")
endif()
