# The order of the code. A file may include headers of its own folder, and of those that come before it here.
set(order
    core/base

    core/assets/image
    core/assets/rig
    core/assets/deform
    core/assets/formats
    core/assets/retarget
    core/assets/cloth/solver
    core/assets/cloth

    core/playback/vat
    core/playback/lod
    core/playback/crowd
    core/playback/frame
    core/playback/reference

    render/device
    render/platform
    render/model
    render/crowd
    render/passes
    render/renderer

    core/baking/decompose
    core/baking/sources
    core/baking/encodings
    core/baking/measure
    core/baking/compact
    core/baking/targets
    core/baking/bake
    core/baking/inspect
    core/baking/files
    core/baking/verify
    core/baking/labs
    core/baking/pipeline

    core/documents/project
    core/documents/samples
    core/documents/workspace
    core/documents/compare
    core/documents/library
    core/documents/export

    ui/model
    ui/widgets
    ui/viewport
    ui/panels
    ui/compare
    ui/window

    app/cli
    app/bench
    app/commands
    app)

# Beyond that, core draws with no device and shows no widget, and only render touches Qt's graphics interface.
set(barredFrom_core "render/|rhi/|QRhi|QWidget|QtWidgets")
set(barredFrom_render "QWidget|QtWidgets")
set(barredFrom_ui "rhi/|QRhi")

# Sets `rank` to the place in the order of the nearest listed folder that holds `path`, or to -1.
function(rankOf path rank)
    set(found -1)
    while(found EQUAL -1 AND path MATCHES "^(.+)/")
        set(path ${CMAKE_MATCH_1})
        list(FIND order ${path} found)
    endwhile()
    set(${rank} ${found} PARENT_SCOPE)
endfunction()

file(GLOB_RECURSE files RELATIVE ${ROOT} ${FOLDER}/*.h ${FOLDER}/*.cpp)
cmake_path(GET FOLDER FILENAME layer)
set(faults "")
foreach(file IN LISTS files)
    rankOf(${file} own)
    if(own EQUAL -1)
        string(APPEND faults "\n  ${file} is in a folder that has no place in the order")
    endif()
    file(STRINGS ${ROOT}/${file} includes REGEX "^#include [<\"]")
    foreach(line IN LISTS includes)
        string(REGEX REPLACE "^#include [<\"]([^>\"]+).*" "\\1" header "${line}")
        rankOf(${header} other)
        if(other GREATER own OR (barredFrom_${layer} AND header MATCHES "^(${barredFrom_${layer}})"))
            string(APPEND faults "\n  ${file} may not include ${header}")
        endif()
    endforeach()
endforeach()
if(faults)
    message(FATAL_ERROR "These break the order in cmake/order.cmake:${faults}")
endif()
