set(documents rigkiln.app/Contents/Resources)
set(RIGKILN_SIGN_IDENTITY - CACHE STRING "For codesign, such as \"Developer ID Application: ...\"; - signs ad hoc")

list(JOIN extensions "</string><string>" rigExtensions)
configure_file(macos/Info.plist.in Info.plist @ONLY)
set_target_properties(rigkiln PROPERTIES
    MACOSX_BUNDLE ON
    MACOSX_BUNDLE_INFO_PLIST ${CMAKE_CURRENT_BINARY_DIR}/Info.plist
    INSTALL_RPATH @executable_path/../Frameworks)

# macdeployqt leaves out the plugin for SVG pictures, which the theme needs, unless the program links to this.
find_package(Qt6 REQUIRED COMPONENTS Svg)
target_link_libraries(rigkiln PRIVATE Qt6::Svg)
target_link_options(rigkiln PRIVATE "LINKER:-needed_library,$<TARGET_FILE:Qt6::Svg>")

install(TARGETS rigkiln BUNDLE DESTINATION .)
install(FILES macos/rigkiln.icns DESTINATION ${documents})
qt_generate_deploy_app_script(TARGET rigkiln OUTPUT_SCRIPT deploy NO_TRANSLATIONS
    DEPLOY_TOOL_OPTIONS -libpath=${QT6_INSTALL_PREFIX}/lib)
install(SCRIPT ${deploy})

set(CPACK_GENERATOR DragNDrop)
set(CPACK_DMG_VOLUME_NAME Rigkiln)
set(CPACK_RIGKILN_SIGN_IDENTITY ${RIGKILN_SIGN_IDENTITY})
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/sign.cmake)
