# Rigs, bakes, scenes and the CPU reference. No widget and no QRhi.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
add_library(rigkiln_core STATIC ${sources})
rigkiln_target(rigkiln_core)
rigkiln_check_order(rigkiln_core)
target_link_libraries(rigkiln_core
    PUBLIC Qt6::Gui glm::glm-header-only
    PRIVATE assimp::assimp draco::draco hwy::hwy meshoptimizer::meshoptimizer OpenEXR::OpenEXR OpenEXR::OpenEXRCore
            TBB::tbb
            $<IF:$<TARGET_EXISTS:libdeflate::libdeflate_shared>,libdeflate::libdeflate_shared,libdeflate::libdeflate_static>)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
target_include_directories(rigkiln_core SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
if(APPLE)
    target_link_libraries(rigkiln_core PRIVATE objc)
endif()
set_source_files_properties(base/versions.cpp PROPERTIES
    COMPILE_DEFINITIONS RIGKILN_VERSION="${PROJECT_VERSION}" SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)

set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB_RECURSE decoders CONFIGURE_DEPENDS ${resources}/decoders/* ${resources}/import/* ${resources}/scenes/*)
qt_add_resources(rigkiln_core decoders PREFIX / BASE ${resources} FILES ${decoders} ${resources}/formats.json)
