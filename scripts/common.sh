# shellcheck shell=bash
# What the scripts share. Sourcing it moves to the project's root.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Installs those of the Debian packages that are missing.
need_packages() (
    command -v dpkg-query >/dev/null || return 0 # elsewhere, CMake names what is missing
    exec 9<scripts/common.sh
    flock 9 # scripts may run side by side, but apt-get may not
    local package missing=() sudo=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || sudo=(sudo)
    echo "Installing ${missing[*]}" >&2
    "${sudo[@]}" apt-get update -qq
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null 9<&-
)

# Usage: configure FOLDER [CMAKE OPTION...]
configure() {
    local folder=$1 generator=()
    shift
    need_packages build-essential cmake ninja-build pkg-config libsimgrid-dev libboost-dev \
        libxml2-dev libglib2.0-dev libjansson-dev zlib1g-dev libcsv-dev librandom123-dev \
        libgsl-dev libyajl-dev libavro-dev libcmocka-dev python3
    [[ -e $folder/CMakeCache.txt ]] || generator=(-G Ninja)
    cmake -S . -B "$folder" "${generator[@]}" --log-level=WARNING "$@" >/dev/null
}

# Usage: build FOLDER TARGET [CMAKE OPTION...]
build() {
    configure "$1" "${@:3}"
    cmake --build "$1" --target "$2" --parallel "$(nproc)" >&2
}
