set(documents .)
set(RIGKILN_SIGN_COMMAND "" CACHE STRING "Signs the file that is put after it; a list, such as signtool;sign;/a")

set_target_properties(rigkiln-editor PROPERTIES WIN32_EXECUTABLE ON)
foreach(program rigkiln rigkiln-editor)
    target_sources(${program} PRIVATE windows/rigkiln.manifest windows/rigkiln.rc)
endforeach()

# The libraries that the programs link to, and then Qt's plugins.
install(TARGETS rigkiln rigkiln-editor RUNTIME_DEPENDENCY_SET libraries RUNTIME DESTINATION bin)
install(RUNTIME_DEPENDENCY_SET libraries
    DIRECTORIES ${QT6_INSTALL_PREFIX}/bin ${QT6_INSTALL_PREFIX}/..
    PRE_EXCLUDE_REGEXES "^api-ms-" "^ext-ms-"
    POST_EXCLUDE_REGEXES "[Ss]ystem32"
    RUNTIME DESTINATION bin)
qt_generate_deploy_app_script(TARGET rigkiln-editor OUTPUT_SCRIPT deploy NO_TRANSLATIONS NO_COMPILER_RUNTIME)
install(SCRIPT ${deploy})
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
