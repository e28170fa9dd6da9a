# The program: its commands, and the way into the editor.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(rigkiln ${sources})
rigkiln_target(rigkiln)
target_link_libraries(rigkiln PRIVATE rigkiln_ui Qt6::GuiPrivate CLI11::CLI11)
set_source_files_properties(options.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
