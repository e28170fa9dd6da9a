#!/usr/bin/env bash
# Installs a .deb in a clean Debian, uses it with no display, on X11 and on Wayland, and removes it. It needs root.
# usage: test_install.sh PACKAGE.deb
set -euo pipefail

make_root_and_enter() {
    local root
    root=$(mktemp -d)
    # shellcheck disable=SC2064 # The mounts end with their namespace, before this runs.
    trap "rm -rf --one-file-system '$root'" EXIT
    chmod 755 "$root"
    debootstrap --variant=minbase bookworm "$root" >/dev/null
    cp "$1" "$root/rigkiln.deb"
    cp "$0" "$root/test_install.sh"
    unshare --mount --pid --fork --root="$root" --mount-proc \
        env -i PATH=/usr/sbin:/usr/bin HOME=/root LANG=C.UTF-8 DEBIAN_FRONTEND=noninteractive \
        bash /test_install.sh --inside
}

install() {
    apt-get install -y -qq -o Dpkg::Options::=--force-unsafe-io "$@" >/tmp/apt.log 2>&1 || { cat /tmp/apt.log; false; }
}

# Runs a command until it succeeds, for up to a minute.
await() {
    for _ in {1..120}; do
        "$@" >/dev/null 2>&1 && return
        sleep 0.5
    done
    echo "never succeeded: $*" >&2
    return 1
}

inside() {
    cd /tmp
    echo "With only what it depends on"
    install --no-install-recommends /rigkiln.deb
    rigkiln bake sample:character -o baked >/dev/null
    rigkiln verify baked/character_vat.json >/dev/null
    rigkiln match sample:character /usr/share/doc/rigkiln/docs/guides/wave.bvh >/dev/null # The manual is there too.
    printf 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n' >triangle.obj
    rigkiln render triangle.obj --backend cpu -o triangle.png

    echo "With the system's drivers, and no display"
    install --no-install-recommends mesa-vulkan-drivers libegl-mesa0 libglx-mesa0 libgl1-mesa-dri xvfb xdotool weston \
        shared-mime-info desktop-file-utils
    for backend in vulkan opengl; do
        rigkiln compare sample:character --backend $backend --size 320x180 | tail -1
    done
    grep -q 'application/x-rigkiln:\*.rigkiln' /usr/share/mime/globs2
    desktop-file-validate /usr/share/applications/org.rigkiln.Rigkiln.desktop
    grep -q 'model/x-fbx=org.rigkiln.Rigkiln.desktop' /usr/share/applications/mimeinfo.cache

    echo "On X11"
    Xvfb :1 -screen 0 1366x768x24 2>/dev/null &
    DISPLAY=:1 await xdotool getdisplaygeometry
    DISPLAY=:1 rigkiln sample:character &
    DISPLAY=:1 await xdotool search --onlyvisible --name 'sample:character'
    kill $!

    echo "On Wayland"
    XDG_RUNTIME_DIR=$(mktemp -d)
    export XDG_RUNTIME_DIR
    weston --backend=headless-backend.so --use-pixman --socket=wayland-1 >weston.log 2>&1 &
    await test -S "$XDG_RUNTIME_DIR/wayland-1"
    WAYLAND_DISPLAY=wayland-1 WAYLAND_DEBUG=client rigkiln sample:character 2>wayland.log &
    await grep -q 'set_title("sample:character' wayland.log
    await grep -q 'wl_surface.*attach(wl_buffer' wayland.log
    kill $!

    echo "Removed"
    apt-get purge -y -qq rigkiln >/dev/null 2>&1
    local left
    left=$(find / -xdev \( -path /tmp -o -path /root -o -path /var -o -path /rigkiln.deb \) -prune -o -iname '*rigkiln*' -print)
    [[ -z $left ]] || { echo "left behind: $left" >&2; false; }
}

if [[ ${1:?usage: test_install.sh PACKAGE.deb} == --inside ]]; then
    inside
else
    make_root_and_enter "$1"
fi
