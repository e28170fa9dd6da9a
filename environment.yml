name: rigkiln
channels:
  - conda-forge
dependencies:
  - qt6-main=6.12
  - assimp=6.0.5
  - draco=1.5
  - meshoptimizer=1.0
  - glm=1.0
  - libhwy=1.4
  - tbb-devel
  - openexr=3.4
  - libdeflate
  - xxhash=0.8
  - cli11=2
  - cxx-compiler
  - cmake
  - ninja
  - ccache
  - python=3.13 # runs tools/
  - ruff
  - mypy
  - glslang # compiles the engines' decoders in a test
  - nodejs=22 # plays the three.js one
  - clang=22 # clang-tidy needs its headers
  - clang-tools=22
  # Linux only; ./dev leaves these out elsewhere.
  - mold # [linux]
  - patchelf # [linux]
  - vulkan-headers # [linux]
  - libgl-devel # [linux]
  - libegl-devel # [linux]
  - libopengl-devel # [linux]
