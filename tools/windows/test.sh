#!/usr/bin/env bash
# Usage: test.sh [build [TARGET] | suites [CTEST ARGS] | compare [BACKEND] | installer]
# Builds Rigkiln for Windows and runs it under Wine. `./dev test-windows` sets it up.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
root=$here/../..
build=$root/build/windows
# shellcheck source=tools/windows/wine.sh
source "$here/wine.sh"
export PATH=$PATH:$RIGKILN_WINDOWS/host/bin
export WINEPATH="$RIGKILN_WINDOWS/target/bin;$RIGKILN_WINDOWS/host/x86_64-w64-mingw32/lib"
use_wine_prefix "$RIGKILN_WINDOWS/wine"

build() {
    python3 -B "$here/libraries.py"
    cp --update "$RIGKILN_WINDOWS/runtime/Library/bin/libwinpthread-1.dll" "$RIGKILN_WINDOWS/target/bin"
    cp --update --recursive "$RIGKILN_WINDOWS/host/share/licenses/." "$RIGKILN_WINDOWS/target/share/licences"
    [[ -f $build/build.ninja ]] ||
        cmake -S "$root" --preset release -B "$build" --toolchain "$here/mingw.cmake" --log-level=WARNING
    cmake --build "$build" --parallel "$(nproc)" --target "${@:-all}" -- -k 0
}

suites() {
    build
    # A window keeps Wine's desktop running. One that a test had started would keep that test's output open.
    wine notepad >/dev/null 2>&1 &
    trap 'wineserver --kill' EXIT
    sleep 3
    # The other backends that Wine has are Linux's own, which `./dev test` runs.
    RIGKILN_ONLY_BACKEND=${RIGKILN_ONLY_BACKEND:-d3d11} ctest --test-dir "$build" --output-on-failure --no-tests=error --parallel 2 "$@"
}

# Usage: expect_code CODE ARGUMENTS...
expect_code() {
    local code=0 output
    output=$(wine "$build/bin/rigkiln.exe" "${@:2}" 2>&1) || code=$?
    # Wine's own failures have the code 1 too.
    [[ $code == "$1" && $output == *coverage* ]] || die "$output"$'\n'"rigkiln ${*:2} ended with $code, and not $1"
    echo "ok: rigkiln ${*:2}"
}

# Every sample must pass, and every injected fault must be caught.
compare() {
    build rigkiln
    local on=(--backend "${1:-d3d11}" --size 480x270) sample fault
    for sample in character crowd pointskin cape hair skin flag shatter fluid particles; do
        expect_code 0 compare "sample:$sample" "${on[@]}"
    done
    for fault in character:{stale-pose,drop-influence,flip-normals} crowd:{vat-row-shift,vat-srgb} \
        cape:stale-cloth hair:no-pull skin:no-scatter; do
        expect_code 1 compare "sample:${fault%:*}" "${on[@]}" --time 0.5 --inject "${fault#*:}"
    done
}

installer() {
    build rigkiln rigkiln-editor
    rm -f "$root"/dist/Rigkiln-*.exe
    cpack --config "$build/CPackConfig.cmake"
    env -u WINEPATH "$here/test_installer.sh" "$root"/dist/Rigkiln-*.exe "$build/editor.png"
}

case ${1:-all} in
all)
    suites
    compare
    installer
    ;;
build | suites | compare | installer) "$@" ;;
*) die "$1 is no step; give build, suites, compare or installer" ;;
esac
