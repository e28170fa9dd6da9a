set(documents .)
set(RIGKILN_SIGN_COMMAND "" CACHE STRING "Signs the file that is put after it; a list, such as signtool;sign;/a")

set_target_properties(rigkiln-editor PROPERTIES WIN32_EXECUTABLE ON)
foreach(program rigkiln rigkiln-editor)
    target_sources(${program} PRIVATE windows/rigkiln.manifest windows/rigkiln.rc)
endforeach()

# conda-forge's Qt looks for its plugins beside the program, which in the build folder has none.
file(WRITE ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/qt.conf
    "[Paths]\nPrefix = ${QT6_INSTALL_PREFIX}\nPlugins = ${QT6_INSTALL_PLUGINS}\n")

# Qt's tool brings Qt and its plugins, but not the libraries that those link to.
install(TARGETS rigkiln rigkiln-editor RUNTIME DESTINATION bin)
qt_generate_deploy_app_script(TARGET rigkiln-editor OUTPUT_SCRIPT deploy NO_TRANSLATIONS NO_COMPILER_RUNTIME)
install(SCRIPT ${deploy})
install(CODE "set(libraryFolders [[${QT6_INSTALL_PREFIX}/bin]] [[${QT6_INSTALL_PREFIX}/..]])")
install(CODE [[
    file(GLOB_RECURSE deployed ${CMAKE_INSTALL_PREFIX}/*.dll)
    file(GET_RUNTIME_DEPENDENCIES RESOLVED_DEPENDENCIES_VAR libraries CONFLICTING_DEPENDENCIES_PREFIX alreadyThere
        EXECUTABLES ${CMAKE_INSTALL_PREFIX}/bin/rigkiln.exe MODULES ${deployed} DIRECTORIES ${libraryFolders}
        PRE_EXCLUDE_REGEXES "^api-ms-" "^ext-ms-" POST_EXCLUDE_REGEXES "[Ss]ystem32")
    file(COPY ${libraries} DESTINATION ${CMAKE_INSTALL_PREFIX}/bin)]])
include(InstallRequiredSystemLibraries)
if(RIGKILN_SIGN_COMMAND)
    install(CODE "set(sign [[${RIGKILN_SIGN_COMMAND}]])")
    install(CODE [[
        foreach(program rigkiln rigkiln-editor)
            execute_process(COMMAND ${sign} ${CMAKE_INSTALL_PREFIX}/bin/${program}.exe COMMAND_ERROR_IS_FATAL ANY)
        endforeach()]])
endif()

set(CPACK_GENERATOR NSIS)
set(CPACK_PACKAGE_INSTALL_DIRECTORY Rigkiln)
set(CPACK_PACKAGE_EXECUTABLES rigkiln-editor Rigkiln)
set(CPACK_NSIS_MUI_ICON ${CMAKE_CURRENT_LIST_DIR}/rigkiln.ico)
set(CPACK_NSIS_INSTALLED_ICON_NAME [[bin\rigkiln-editor.exe]])
set(CPACK_NSIS_IGNORE_LICENSE_PAGE ON)
set(CPACK_NSIS_MANIFEST_DPI_AWARE ON)
set(CPACK_NSIS_MODIFY_PATH ON)
set(CPACK_NSIS_ENABLE_UNINSTALL_BEFORE_INSTALL ON)

# Projects open in Rigkiln. Rigs keep their program, and gain Rigkiln under "Open with".
set(CPACK_NSIS_EXTRA_INSTALL_COMMANDS [[
    WriteRegStr SHCTX "Software\Classes\Rigkiln.File\DefaultIcon" "" "$INSTDIR\bin\rigkiln-editor.exe"
    WriteRegStr SHCTX "Software\Classes\Rigkiln.File\shell\open\command" "" '"$INSTDIR\bin\rigkiln-editor.exe" "%1"'
    WriteRegStr SHCTX "Software\Classes\.rigkiln" "" "Rigkiln.File"
]])
set(CPACK_NSIS_EXTRA_UNINSTALL_COMMANDS [[
    DeleteRegKey SHCTX "Software\Classes\Rigkiln.File"
    DeleteRegKey SHCTX "Software\Classes\.rigkiln"
]])
foreach(extension IN LISTS extensions)
    set(value "SHCTX \"Software\\Classes\\.${extension}\\OpenWithProgids\" \"Rigkiln.File\"")
    string(APPEND CPACK_NSIS_EXTRA_INSTALL_COMMANDS "    WriteRegStr ${value} \"\"\n")
    string(APPEND CPACK_NSIS_EXTRA_UNINSTALL_COMMANDS "    DeleteRegValue ${value}\n")
endforeach()
