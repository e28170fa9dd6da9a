# What runs on Linux to build for Windows. Qt's tools must be of the version that tools/windows/libraries.py builds.
name: rigkiln-windows
channels:
  - conda-forge
dependencies:
  - gcc_impl_win-64=15
  - gxx_impl_win-64=15
  - qt6-main=6.11.2
  - nsis
