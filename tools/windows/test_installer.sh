#!/usr/bin/env bash
# Usage: test_installer.sh INSTALLER.exe SCREENSHOT.png
# Installs Rigkiln in a new Wine prefix, uses it as an artist would, and removes it.
set -euo pipefail
# shellcheck source=tools/windows/wine.sh
source "$(dirname "$0")/wine.sh"
scratch=$(mktemp -d)
trap 'wineserver --kill; rm -rf "$scratch"' EXIT
use_wine_prefix "$scratch/wine"
drive=$WINEPREFIX/drive_c
home="$drive/Program Files/Rigkiln"
rigkiln() { wine "$home/bin/rigkiln.exe" "$@"; }

wine "$1" /S
[[ -s $(find "$home/licences/qtbase" -name 'LGPL*' | head -1) ]] || die "Qt's licence was not installed"
find "$drive" -name Rigkiln.lnk | grep -q . || die "the Start menu has no shortcut"
wine reg query 'HKLM\Software\Classes\.rigkiln' >/dev/null || die "projects are not associated"

# An OBJ goes through the import's child process, and the skinned GLB through our own reader.
work='C:\Мои модели\騎士 1'
mkdir -p "$drive/Мои модели/騎士 1"
printf 'v 0 0 0\r\nv 1 0 0\r\nv 0 1 0\r\nf 1 2 3\r\n' >"$drive/Мои модели/騎士 1/τρίγωνο.obj"
rigkiln info "$work\\τρίγωνο.obj" | grep τρίγωνο >/dev/null || die "an OBJ did not open under its name"
rigkiln skin sample:flag -o "$work\\флаг.glb"
rigkiln bake "$work\\флаг.glb" -o "$work\\готово"
rigkiln bake "$work\\флаг.glb" -o "$work\\готово" --preset godot --replace
manifest=$(find "$drive/Мои модели" -name '*_vat.json')
rigkiln verify "$work\\готово\\$(basename "$manifest")" --against "$work\\флаг.glb"

# Under Xvfb, Wine 8 shows no swap chain of a child window, whatever the program.
RIGKILN_NO_SWAP_CHAIN=1 wine "$home/bin/rigkiln-editor.exe" "$work\\флаг.glb" &
editor=$!
timeout 120 xdotool search --sync --name 'флаг' >/dev/null || die "the editor did not open the file"
sleep 45 # The first start checks the backend.
import -window root "$2"
kill "$editor" || die "the editor ended by itself"
wait "$editor" || true
echo "The editor's screenshot is $2"

echo mine >"$home/my notes.txt"
wine "$home/Uninstall.exe" /S
timeout 120 wineserver --wait # The uninstaller goes on in a copy of itself.
left=$(cd "$home" && find . -type f)
[[ $left == "./my notes.txt" && -f $manifest ]] || die "uninstalling left other files than the user's: $left"
! find "$drive" -name Rigkiln.lnk | grep -q . || die "uninstalling left the shortcut"
! wine reg query 'HKLM\Software\Classes\.rigkiln' >/dev/null 2>&1 || die "uninstalling left the association"
echo "The installer works under Wine"
