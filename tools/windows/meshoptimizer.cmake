# Builds the sources of meshoptimizer, which Debian has in a new enough version only inside Godot's.
cmake_minimum_required(VERSION 3.29)
project(meshoptimizer CXX)

file(GLOB sources *.cpp)
add_library(meshoptimizer ${sources})
install(TARGETS meshoptimizer EXPORT meshoptimizerConfig INCLUDES DESTINATION include)
install(EXPORT meshoptimizerConfig NAMESPACE meshoptimizer:: DESTINATION lib/cmake/meshoptimizer)
install(FILES meshoptimizer.h TYPE INCLUDE)
