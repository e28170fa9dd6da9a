# Settings that every target of the project shares.

find_program(CCACHE ccache)
if(CCACHE AND NOT MSVC)
    # The sloppiness is what ccache needs to work with precompiled headers.
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE} sloppiness=pch_defines,time_macros)
endif()
find_program(MOLD mold)
if(MOLD AND LINUX)
    set(CMAKE_LINKER_TYPE MOLD)
endif()

option(RIGKILN_UNITY "Compile the files of each folder together, which more than halves a whole build" ON)

# Most of a file's compile time goes to templates that its neighbours instantiate too. The price is that files of one
# folder cannot have private names in common. `./dev lint` still parses each file alone.
function(rigkiln_compile_by_folder name)
    set_target_properties(${name} PROPERTIES UNITY_BUILD ${RIGKILN_UNITY} UNITY_BUILD_MODE GROUP)
    get_target_property(sources ${name} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.cpp$")
    foreach(source IN LISTS sources)
        file(STRINGS ${source} includesItself REGEX "foreach_target") # Highway compiles such a file once for each CPU.
        if(NOT includesItself)
            cmake_path(GET source PARENT_PATH folder)
            string(REGEX REPLACE "^([^/]+/[^/]+)/.*" "\\1" folder "${folder}") # Deeper folders join their parent.
            string(MAKE_C_IDENTIFIER "in_${folder}" group)
            set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
        endif()
    endforeach()
endfunction()

function(rigkiln_target name)
    target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR})
    target_compile_definitions(${name} PRIVATE
        GLM_FORCE_DEPTH_ZERO_TO_ONE GLM_FORCE_CTOR_INIT QT_NO_KEYWORDS NOMINMAX)
    set_target_properties(${name} PROPERTIES COMPILE_WARNING_AS_ERROR ON)
    if(MSVC)
        target_compile_options(${name} PRIVATE /W3 /utf-8 /permissive- /Zc:preprocessor /bigobj /wd4244 /wd4267 /wd4305)
        target_compile_definitions(${name} PRIVATE _CRT_SECURE_NO_WARNINGS)
    else()
        target_compile_options(${name} PRIVATE
            -Wall -Wextra -Wpedantic -Wfloat-conversion -Wno-missing-field-initializers -fno-math-errno
            $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage> # It takes the files of a unity build for headers.
            $<$<CXX_COMPILER_ID:GNU>:-Wshadow> # Clang's also minds the private names of a unity build's other files.
            $<$<CONFIG:Release>:-O2>)
        if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
            # A multiply and an add are not fused on x86-64, so baselines and levels of detail need the same elsewhere.
            target_compile_options(${name} PRIVATE -ffp-contract=off)
        endif()
    endif()
    rigkiln_compile_by_folder(${name})
    target_precompile_headers(${name} PRIVATE
        <algorithm> <expected> <filesystem> <format> <ranges> <set> <functional> <map> <memory> <span> <vector>
        <glm/glm.hpp> <glm/gtc/quaternion.hpp> <QJsonObject> <QImage> ${ARGN})
endfunction()

# Gives a program its icon, and the manifest that makes its arguments and paths UTF-8.
function(rigkiln_add_windows_resources name)
    if(WIN32)
        target_sources(${name} PRIVATE ${PROJECT_SOURCE_DIR}/installer/windows/rigkiln.rc)
        target_link_options(${name} PRIVATE $<$<BOOL:${MSVC}>:/MANIFEST:NO>) # The linker would add a second.
    endif()
endfunction()

# Fails the build of `target` when a file under the current folder breaks the order in cmake/order.cmake.
function(rigkiln_check_order target)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS *.h *.cpp)
    add_custom_command(OUTPUT order.checked
        COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}
                -P ${PROJECT_SOURCE_DIR}/cmake/order.cmake
        COMMAND ${CMAKE_COMMAND} -E touch order.checked
        DEPENDS ${files} ${PROJECT_SOURCE_DIR}/cmake/order.cmake
        VERBATIM)
    target_sources(${target} PRIVATE order.checked)
endfunction()
