# One executable, to link once. Each FOLDER/NAME_test.cpp is a suite, and a test of CTest's.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(rigkiln_tests ${sources})
rigkiln_target(rigkiln_tests <QTest> <random>)
set_target_properties(rigkiln_tests PROPERTIES AUTOMOC ON)
target_link_libraries(rigkiln_tests PRIVATE
    rigkiln_ui Qt6::Test Qt6::GuiPrivate draco::draco hwy::hwy meshoptimizer::meshoptimizer)
if(NOT MSVC)
    target_compile_options(rigkiln_tests PRIVATE -O0) # Three times quicker to build; the product is still optimised.
    # Otherwise the linker would give the product these unoptimised copies of glm's functions.
    target_compile_definitions(rigkiln_tests PRIVATE GLM_FORCE_INLINE)
endif()
add_dependencies(rigkiln_tests rigkiln)

set(RIGKILN_RIGS ${PROJECT_SOURCE_DIR}/../shared/rigs CACHE PATH "Rigs with known poses; their tests skip without it")

file(GLOB_RECURSE suites RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
foreach(file IN LISTS suites)
    string(REPLACE "_test.cpp" "" suite ${file})
    set(launcher "")
    if(LINUX AND suite MATCHES "^(render|ui)/")
        set(launcher xvfb-run --auto-servernum "--server-args=-screen 0 1600x1000x24")
    endif()
    add_test(NAME ${suite} COMMAND ${launcher} $<TARGET_FILE:rigkiln_tests> ${suite})
    set_tests_properties(${suite} PROPERTIES TIMEOUT 600 ENVIRONMENT
        "RIGKILN_PROGRAM=$<TARGET_FILE:rigkiln>;RIGKILN_RIGS=${RIGKILN_RIGS};RIGKILN_VALIDATE=1;RIGKILN_SOURCE=${PROJECT_SOURCE_DIR}")
endforeach()
