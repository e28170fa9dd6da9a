# The editor.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp *.h)
add_library(rigkiln_ui STATIC ${sources})
rigkiln_target(rigkiln_ui <QWidget>)
rigkiln_check_order(rigkiln_ui)
set_target_properties(rigkiln_ui PROPERTIES AUTOMOC ON)
target_link_libraries(rigkiln_ui PUBLIC rigkiln_render Qt6::Widgets)

set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB icons CONFIGURE_DEPENDS ${resources}/icons/*.svg)
qt_add_resources(rigkiln_ui resources PREFIX / BASE ${resources} FILES ${icons} ${resources}/theme.qss)
