# `cpack` writes the installer on Windows and macOS. Linux has linux/package.py, which chooses libraries one by one.
if(NOT WIN32 AND NOT APPLE)
    return()
endif()

set(CPACK_PACKAGE_VENDOR "The Rigkiln project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Inspect rigs and bake vertex animation textures")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_SOURCE_DIR}/dist)
set(CPACK_VERBATIM_VARIABLES ON)
# The system is told to open the formats that have a media type with Rigkiln.
file(READ ${PROJECT_SOURCE_DIR}/resources/formats.json formats)
string(JSON formatCount LENGTH "${formats}")
math(EXPR lastFormat "${formatCount} - 1")
set(extensions "")
foreach(index RANGE ${lastFormat})
    string(JSON mime ERROR_VARIABLE absent GET "${formats}" ${index} mime)
    if(mime)
        string(JSON extension GET "${formats}" ${index} extension)
        list(APPEND extensions ${extension})
    endif()
endforeach()

if(WIN32)
    include(windows/installer.cmake)
else()
    include(macos/installer.cmake)
endif()

# The manual's files keep their places, so that the links between them hold.
if(POLICY CMP0177)
    cmake_policy(SET CMP0177 NEW) # A destination may start with "./".
endif()
file(STRINGS manual.txt patterns)
list(TRANSFORM patterns PREPEND ${PROJECT_SOURCE_DIR}/)
file(GLOB manual CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${patterns})
foreach(file IN LISTS manual)
    cmake_path(GET file PARENT_PATH folder)
    install(FILES ${PROJECT_SOURCE_DIR}/${file} DESTINATION ${documents}/${folder})
endforeach()
if(RIGKILN_LICENCES) # The libraries were built from source, and each left its texts there.
    install(DIRECTORY ${RIGKILN_LICENCES}/ DESTINATION ${documents}/licences)
else()
    find_package(Python3 REQUIRED)
    file(TO_CMAKE_PATH "$ENV{CONDA_PREFIX}" environment)
    install(CODE "execute_process(
        COMMAND [[${Python3_EXECUTABLE}]] [[${CMAKE_CURRENT_SOURCE_DIR}/licences.py]] [[${environment}]]
                \${CMAKE_INSTALL_PREFIX} \${CMAKE_INSTALL_PREFIX}/${documents}
        COMMAND_ERROR_IS_FATAL ANY)")
endif()
include(CPack)
