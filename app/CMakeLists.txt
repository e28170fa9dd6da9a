# The program: its commands, and the way into the editor.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
add_library(rigkiln_app OBJECT ${sources})
rigkiln_target(rigkiln_app)
rigkiln_check_order(rigkiln_app)
target_link_libraries(rigkiln_app PUBLIC rigkiln_ui Qt6::GuiPrivate CLI11::CLI11)
set_source_files_properties(cli/flags.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

set(programs rigkiln)
if(WIN32)
    # A Windows program either always has a console or never: the first is for commands, the second for shortcuts.
    list(APPEND programs rigkiln-editor)
endif()
foreach(program IN LISTS programs)
    add_executable(${program})
    target_link_libraries(${program} PRIVATE rigkiln_app)
    rigkiln_add_windows_resources(${program})
endforeach()
