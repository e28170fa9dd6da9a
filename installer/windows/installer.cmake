set(documents .)
set(RIGKILN_SIGN_COMMAND "" CACHE STRING "Signs the file that is put after it; a list, such as signtool;sign;/a")

set_target_properties(rigkiln-editor PROPERTIES WIN32_EXECUTABLE ON)

# conda-forge's Qt looks for its plugins beside the program, which in the build folder has none.
if(NOT CMAKE_CROSSCOMPILING)
    file(WRITE ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/qt.conf
        "[Paths]\nPrefix = ${QT6_INSTALL_PREFIX}\nPlugins = ${QT6_INSTALL_PLUGINS}\n")
endif()

# The plugins are named here, since windeployqt asks a qtpaths that conda-forge keeps elsewhere, and runs only on Windows.
install(TARGETS rigkiln rigkiln-editor RUNTIME DESTINATION bin)
cmake_path(ABSOLUTE_PATH QT6_INSTALL_PLUGINS BASE_DIRECTORY ${QT6_INSTALL_PREFIX} OUTPUT_VARIABLE plugins)
foreach(plugin platforms/qwindows iconengines/qsvgicon imageformats/qjpeg imageformats/qsvg imageformats/qtga
        imageformats/qtiff imageformats/qwebp)
    cmake_path(GET plugin PARENT_PATH kind)
    install(FILES ${plugins}/${plugin}.dll DESTINATION plugins/${kind})
endforeach()
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/qt.conf "[Paths]\nPrefix = ..\nPlugins = plugins\n")
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/qt.conf DESTINATION bin)

# Every library that those need comes along, unless it is Windows' own. conda keeps a few above its Library folder.
set(libraryFolders ${QT6_INSTALL_PREFIX}/bin ${QT6_INSTALL_PREFIX}/.. ${RIGKILN_RUNTIME_FOLDERS})
install(CODE "set(libraryFolders [[${libraryFolders}]])")
install(CODE [[
    set(CMAKE_GET_RUNTIME_DEPENDENCIES_PLATFORM windows+pe)
    # CMake looks in System32 first, where another program may have left a library of the same name as one of ours.
    list(GET libraryFolders 0 ownFolder)
    file(GLOB namesakes RELATIVE ${ownFolder} ${ownFolder}/*.dll)
    list(FILTER namesakes EXCLUDE REGEX "^ucrtbase")
    file(TO_CMAKE_PATH "$ENV{SystemRoot}/System32" system)
    list(TRANSFORM namesakes PREPEND ${system}/)
    file(GLOB_RECURSE plugins ${CMAKE_INSTALL_PREFIX}/plugins/*.dll)
    file(GET_RUNTIME_DEPENDENCIES RESOLVED_DEPENDENCIES_VAR libraries UNRESOLVED_DEPENDENCIES_VAR missing
        CONFLICTING_DEPENDENCIES_PREFIX alreadyThere
        EXECUTABLES ${CMAKE_INSTALL_PREFIX}/bin/rigkiln.exe MODULES ${plugins} DIRECTORIES ${libraryFolders}
        PRE_EXCLUDE_REGEXES "^api-ms-" "^ext-ms-" POST_EXCLUDE_REGEXES "[Ss]ystem32" POST_INCLUDE_FILES ${namesakes})
    if(missing AND CMAKE_HOST_WIN32) # Elsewhere, Windows' own are among them.
        message(FATAL_ERROR "The installer would lack ${missing}")
    endif()
    file(GLOB own RELATIVE ${ownFolder} ${ownFolder}/*.dll)
    string(TOLOWER "${missing}" missing)
    foreach(name IN LISTS own) # On Linux, CMake misses each that has a capital in its name.
        string(TOLOWER ${name} lowered)
        list(FIND missing ${lowered} place)
        if(place GREATER -1)
            list(APPEND libraries ${ownFolder}/${name})
        endif()
    endforeach()
    list(TRANSFORM libraries REPLACE ".*[Ss]ystem32" "${ownFolder}")
    file(COPY ${libraries} DESTINATION ${CMAKE_INSTALL_PREFIX}/bin)]])
if(MSVC)
    include(InstallRequiredSystemLibraries)
endif()
if(RIGKILN_SIGN_COMMAND)
    install(CODE "set(sign [[${RIGKILN_SIGN_COMMAND}]])")
    install(CODE [[
        foreach(program rigkiln rigkiln-editor)
            execute_process(COMMAND ${sign} ${CMAKE_INSTALL_PREFIX}/bin/${program}.exe COMMAND_ERROR_IS_FATAL ANY)
        endforeach()]])
endif()

set(CPACK_GENERATOR NSIS)
set(CPACK_STRIP_FILES ${MINGW})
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
