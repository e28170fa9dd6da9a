# Sourced by the scripts beside it. `./dev test-windows` sets RIGKILN_WINDOWS and RIGKILN_FXC.
export WINEDEBUG=-all LC_ALL=C.UTF-8 # Wine reads the names of files in the locale's encoding.
export WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe=;d3dcompiler_47=n"
export WINEQT_FORCE_STDERR_LOGGING=1 # Wine passes on no variable of Qt's but by such a name.

# Uses this folder for Wine's own files, and makes them if they are new: a Windows 10 with Microsoft's shader compiler.
use_wine_prefix() {
    export WINEPREFIX=$1
    if ! cmp -s "$RIGKILN_FXC" "$1/drive_c/windows/system32/d3dcompiler_47.dll"; then
        wine winecfg -v win10 2>/dev/null
        wine reg add 'HKCU\Software\Wine\WineDbg' /v ShowCrashDialog /t REG_DWORD /d 0 /f >/dev/null
        cp --remove-destination "$RIGKILN_FXC" "$1/drive_c/windows/system32/d3dcompiler_47.dll"
    fi
    # Wine's services would otherwise start anew for each program, and keep its output open for seconds after it.
    wineserver --persistent=15 || true
    wine cmd /c exit >/dev/null 2>&1
}

die() {
    echo "test-windows: $*" >&2
    exit 1
}
