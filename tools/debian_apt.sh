#!/usr/bin/env bash
# Usage: debian_apt.sh STATE TYPE SUITE ARGUMENTS...
# Runs apt-get on one suite of Debian, with TYPE deb or deb-src. It uses the mirror that this system has for Debian,
# keeps its lists and downloads in the folder STATE, and changes nothing outside it.
set -euo pipefail
state=$1 type=$2 suite=$3
shift 3

# shellcheck disable=SC2016 # apt expands it
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' 2>/dev/null | sed -n 1p || true)
[[ $mirror ]] || {
    echo "debian_apt.sh: this system has no Debian mirror" >&2
    exit 1
}
apt=(apt-get -qq -o "Dir::Etc::SourceList=$state/sources.list" -o "Dir::Etc::SourceParts=$state/parts"
    -o "Dir::State::Lists=$state/lists" -o "Dir::State::status=$state/status" -o "Dir::Cache=$state/cache"
    -o "APT::Sandbox::User=$(id -un)")
if [[ ! -f $state/updated ]]; then
    mkdir -p "$state"/{lists/partial,cache/archives/partial,parts}
    : >"$state/status"
    echo "$type [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main" >"$state/sources.list"
    "${apt[@]}" update >&2
    touch "$state/updated"
fi
"${apt[@]}" "$@"
