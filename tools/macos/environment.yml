# The headers of the standard library that a Mac builds with.
name: rigkiln-libcxx
channels:
  - conda-forge
dependencies:
  - libcxx-devel=22
