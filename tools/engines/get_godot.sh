#!/usr/bin/env bash
# Usage: get_godot.sh FOLDER
# Unpacks Godot 4 from Debian's unstable suite into FOLDER, with its own libraries and software drivers, and writes the
# launcher FOLDER/godot. It changes nothing outside the folder.
set -euo pipefail
folder=$1
state=$(mktemp -d)
trap 'rm -rf "$state"' EXIT

mkdir -p "$folder"
"$(dirname "$0")/../debian_apt.sh" "$state" deb sid install --yes --download-only --no-install-recommends godot libgl1 \
    libegl1 libgl1-mesa-dri libglx-mesa0 mesa-vulkan-drivers libvulkan1 libxcursor1 libxinerama1 libxi6 libxrandr2 \
    libxkbcommon0 libfontconfig1 >/dev/null || {
    echo "get_godot.sh: install Godot 4.4 or later as \"godot\" on the PATH instead" >&2
    exit 1
}
for package in "$state"/cache/archives/*.deb; do
    dpkg-deb --extract "$package" "$folder"
done

cat >"$folder/godot" <<'END'
#!/usr/bin/env bash
here=$(dirname "$(readlink -f "$0")")
lib=$here/usr/lib/x86_64-linux-gnu
drivers=("$here"/usr/share/vulkan/icd.d/lvp_icd*.json)
export LIBGL_DRIVERS_PATH=$lib/dri VK_DRIVER_FILES=${drivers[0]} __EGL_VENDOR_LIBRARY_DIRS=$here/usr/share/glvnd/egl_vendor.d
exec "$lib/ld-linux-x86-64.so.2" --library-path "$lib:$lib/pulseaudio" "$here/usr/bin/godot" "$@"
END
chmod +x "$folder/godot"
