#!/usr/bin/env bash
# Usage: environment.sh FILE
# Prints a conda environment's file without the lines that are marked for other systems, as in "# [linux] [macos]".
set -euo pipefail
case $(uname) in
Linux) system=linux ;;
Darwin) system=macos ;;
*) system=windows ;;
esac
awk -v own="[$system]" '!/# \[/ || index($0, own)' "$1"
