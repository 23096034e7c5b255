#!/bin/sh
# Usage: environment.sh GROUP
# Installs that group of environment.yml into the user's cache, once, and prints its folder.
set -euf
group=$1
packages=$(sed -n "s/^ *- \(.*\) # $group\$/\1/p" "$(dirname "$0")/../environment.yml")
cache=${DRIFTLINE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/driftline}
prefix=$cache/$group-$(echo "$packages" | cksum | cut -d' ' -f1)

if [ ! -e "$prefix/.complete" ]; then
  installer=$(command -v micromamba || command -v mamba || command -v conda) || {
    echo "Driftline needs micromamba, mamba or conda on PATH to install:" $packages >&2
    echo "Install one of them, or install these yourself and set CMAKE_PREFIX_PATH and PATH." >&2
    exit 1
  }
  echo "Installing into $prefix:" $packages >&2
  rm -rf "$prefix"
  "$installer" create --yes --quiet --prefix "$prefix" --override-channels -c conda-forge $packages >&2
  touch "$prefix/.complete"
fi
echo "$prefix"
