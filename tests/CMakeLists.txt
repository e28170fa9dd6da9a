# Each FOLDER/NAME_test.cpp is a suite, and a test of CTest's. They are linked into two executables: core's, which needs
# only the core library, and one for all that takes a device, a window, a browser or the program itself.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
set(RIGKILN_RIGS ${PROJECT_SOURCE_DIR}/../shared/rigs CACHE PATH "Rigs with known poses; their tests skip without it")

# `pattern` chooses the executable's sources by their paths.
function(rigkiln_tests name label pattern)
    list(FILTER sources INCLUDE REGEX "${pattern}")
    add_executable(${name} ${sources})
    rigkiln_target(${name} <QTest> <random>)
    set_target_properties(${name} PROPERTIES AUTOMOC ON)
    rigkiln_add_windows_resources(${name})
    target_link_libraries(${name} PRIVATE Qt6::Test draco::draco hwy::hwy meshoptimizer::meshoptimizer ${ARGN})
    if(NOT MSVC)
        target_compile_options(${name} PRIVATE -O0) # Three times quicker to build; the product is still optimised.
        # Otherwise the linker would give the product these unoptimised copies of glm's functions.
        target_compile_definitions(${name} PRIVATE GLM_FORCE_INLINE)
    endif()

    list(FILTER sources INCLUDE REGEX "_test\\.cpp$")
    foreach(file IN LISTS sources)
        string(REPLACE "_test.cpp" "" suite ${file})
        set(launcher ${CMAKE_CROSSCOMPILING_EMULATOR})
        if(LINUX AND suite MATCHES "^(render|ui)/")
            set(launcher xvfb-run --auto-servernum "--server-args=-screen 0 1600x1000x24")
        endif()
        add_test(NAME ${suite} COMMAND ${launcher} $<TARGET_FILE:${name}> ${suite})
        set_tests_properties(${suite} PROPERTIES LABELS ${label} TIMEOUT 900 ENVIRONMENT
            "RIGKILN_PROGRAM=$<TARGET_FILE:rigkiln>;RIGKILN_RIGS=${RIGKILN_RIGS};RIGKILN_VALIDATE=1;QT_FORCE_STDERR_LOGGING=1;RIGKILN_SOURCE=${PROJECT_SOURCE_DIR}")
        # A connection that fails is only a warning of Qt's, and leaves a control that does nothing.
        set_tests_properties(${suite} PROPERTIES FAIL_REGULAR_EXPRESSION "QObject::connect")
        if(suite MATCHES "^(app|engines|render|ui/window)/|default_bake") # The long ones start first, so no core idles at the end.
            set_tests_properties(${suite} PROPERTIES COST 1000)
        endif()
    endforeach()
endfunction()

rigkiln_tests(rigkiln_core_tests core "^(core/|support/[^/]+$)" rigkiln_core)
rigkiln_tests(rigkiln_tests program "^(app|engines|render|support|ui)/" rigkiln_ui Qt6::GuiPrivate)
add_dependencies(rigkiln_tests rigkiln)

if(LINUX)
    add_library(crashing_driver MODULE app/crashing_driver.c)
    set_target_properties(crashing_driver PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
    add_dependencies(rigkiln_tests crashing_driver)
endif()

# Unreal's decoder is compiled against engines/unreal/stubs.h, so the engine's headers that it names are empty here.
foreach(header CoreMinimal Algo/BinarySearch Components/InstancedStaticMeshComponent Engine/DataAsset Engine/StaticMesh
        Engine/World GameFramework/Actor RigkilnVatComponent.generated)
    file(CONFIGURE OUTPUT unreal/${header}.h CONTENT "")
endforeach()
target_include_directories(rigkiln_tests PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/unreal)
set_source_files_properties(engines/unreal/player.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

if(LINUX)
    # `./dev screenshots` works the editor with this. It is built with the tests, so that it keeps up with the window.
    add_executable(rigkiln_screenshot ../tools/manual/screenshot.cpp support/program/editor.cpp support/suite.cpp)
    rigkiln_target(rigkiln_screenshot)
    target_compile_options(rigkiln_screenshot PRIVATE -O0)
    target_compile_definitions(rigkiln_screenshot PRIVATE GLM_FORCE_INLINE)
    target_link_libraries(rigkiln_screenshot PRIVATE rigkiln_ui Qt6::Test Qt6::GuiPrivate)
    set_target_properties(rigkiln_screenshot PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)

    find_package(Python3 REQUIRED)
    foreach(part commands links)
        add_test(NAME manual/${part} COMMAND ${Python3_EXECUTABLE} -B ${PROJECT_SOURCE_DIR}/tools/manual/check_${part}.py)
        set_tests_properties(manual/${part} PROPERTIES LABELS program TIMEOUT 900
            ENVIRONMENT RIGKILN_PROGRAM=$<TARGET_FILE:rigkiln>)
    endforeach()
    set_tests_properties(manual/commands PROPERTIES COST 1000)
endif()
