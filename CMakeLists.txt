cmake_minimum_required(VERSION 3.29)
set(CMAKE_OSX_DEPLOYMENT_TARGET 14.4 CACHE STRING "The oldest macOS to run on; this is the oldest that Qt 6.12 allows")
project(Rigkiln VERSION 0.2.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
# Generated files need no library, so all layers compile side by side.
set(CMAKE_ADD_CUSTOM_COMMAND_DEPENDS_EXPLICIT_ONLY ON)
set(CMAKE_AUTOGEN_ORIGIN_DEPENDS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

option(BUILD_TESTING "Build the tests" ON)

set(QT_NO_PRIVATE_MODULE_WARNING ON) # QRhi lives in GuiPrivate.
find_package(Qt6 6.11 REQUIRED COMPONENTS Core Gui GuiPrivate Widgets Test)
if(CMAKE_CROSSCOMPILING)
    # Only the shader compiler is needed, and it runs on the machine that builds.
    find_package(Qt6ShaderToolsTools REQUIRED PATHS ${QT_HOST_PATH} NO_CMAKE_FIND_ROOT_PATH)
else()
    find_package(Qt6 REQUIRED COMPONENTS ShaderTools)
endif()
find_package(assimp 6.0 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(draco REQUIRED)
find_package(glm REQUIRED)
find_package(hwy REQUIRED)
find_package(libdeflate REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(OpenEXR 3.1 REQUIRED)
find_package(TBB REQUIRED)

if(APPLE)
    # The bundle carries conda-forge's libc++, so what an older system's own lacks does not matter.
    add_compile_definitions(_LIBCPP_DISABLE_AVAILABILITY)
elseif(WIN32)
    enable_language(RC)
endif()

include(cmake/targets.cmake)

add_subdirectory(core)
add_subdirectory(render)
add_subdirectory(ui)
add_subdirectory(app)
add_subdirectory(installer)

if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
endif()
