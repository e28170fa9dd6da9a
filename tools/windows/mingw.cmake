# Builds for Windows with MinGW. RIGKILN_WINDOWS names a folder with the tools in host/ and the libraries in target/.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)

set(host $ENV{RIGKILN_WINDOWS}/host)
set(CMAKE_C_COMPILER ${host}/bin/x86_64-w64-mingw32-gcc)
set(CMAKE_CXX_COMPILER ${host}/bin/x86_64-w64-mingw32-g++)
set(CMAKE_RC_COMPILER ${host}/bin/x86_64-w64-mingw32-windres)
set(QT_HOST_PATH ${host} CACHE PATH "")

set(CMAKE_CROSSCOMPILING_EMULATOR wine)

# What the installer takes besides Qt's folder: the compiler's own libraries, and the licence texts.
set(RIGKILN_RUNTIME_FOLDERS ${host}/x86_64-w64-mingw32/lib)
set(RIGKILN_LICENCES $ENV{RIGKILN_WINDOWS}/target/share/licences)

# GCC for Windows keeps AVX vectors on a stack that it has not aligned for them (its bug 54412).
set(CMAKE_C_FLAGS_INIT -Wa,-muse-unaligned-vector-move)
set(CMAKE_CXX_FLAGS_INIT "-Wa,-muse-unaligned-vector-move -Wa,-mbig-obj")

set(CMAKE_FIND_ROOT_PATH $ENV{RIGKILN_WINDOWS}/target)
set(CMAKE_INCLUDE_PATH /include/zlib) # Beside Qt's headers, zlib's would hide those of Qt's own copy.
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
set(PKG_CONFIG_EXECUTABLE false CACHE FILEPATH "It would find Linux's libraries")
