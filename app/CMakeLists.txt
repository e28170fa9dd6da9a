# The program: its commands, and the way into the editor.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
set(programs rigkiln)
if(WIN32)
    # A Windows program either always has a console or never: the first is for commands, the second for shortcuts.
    list(APPEND programs rigkiln-editor)
endif()
foreach(program IN LISTS programs)
    add_executable(${program} ${sources})
    rigkiln_target(${program})
    target_link_libraries(${program} PRIVATE rigkiln_ui Qt6::GuiPrivate CLI11::CLI11)
endforeach()
rigkiln_check_order(rigkiln)
set_source_files_properties(cli/flags.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
