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
  - cmake
  - ninja
  - ccache
  - python=3.13 # runs tools/
  - ruff
  - mypy
  - glslang # compiles the engines' decoders in a test
  - nodejs=22 # plays the three.js one
  # Each line below is only for the systems that it names; tools/environment.sh chooses them.
  - cxx-compiler # [linux] [windows]
  - clangxx=22 # [macos] cxx-compiler has Clang 21 there, whose libc++ lacks some views
  - clang=22 # [linux] [macos] clang-tidy needs its headers
  - clang-tools=22 # [linux] [macos]
  - vulkan-headers # [linux] [windows]
  - nsis # [windows]
  - mold # [linux]
  - patchelf # [linux]
  - libgl-devel # [linux]
  - libegl-devel # [linux]
  - libopengl-devel # [linux]
