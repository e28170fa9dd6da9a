# For the platform win-64: the one library of MinGW's that its packages for Linux lack.
name: rigkiln-windows-runtime
channels:
  - conda-forge
dependencies:
  - libwinpthread
