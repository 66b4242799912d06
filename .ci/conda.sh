# Makes and enters conda-forge environments in the user's cache. Sourced by ./dev and .ci/run.
# shellcheck shell=bash

cache=${XDG_CACHE_HOME:-$HOME/.cache}/jostle

say() { printf '%s: %s\n' "${0##*/}" "$*" >&2; }

fail() {
    say "$@"
    exit 2
}

download() { # URL FILE
    if command -v curl >/dev/null; then
        curl --fail --location --retry 3 --silent --show-error --output "$2" "$1"
    elif command -v wget >/dev/null; then
        wget --quiet --output-document "$2" "$1"
    else
        fail "neither curl nor wget is installed."
    fi
}

fetch_micromamba() {
    local url=https://github.com/mamba-org/micromamba-releases/releases/latest/download/micromamba-linux-64
    local part=$cache/micromamba.part sum
    say "no micromamba, mamba or conda on the path; fetching $url"
    { download "$url" "$part" && download "$url.sha256" "$part.sha256"; } ||
        fail "could not fetch micromamba. Install it, or mamba or conda, and try again."
    read -r sum _ <"$part.sha256" || true
    [[ $(sha256sum <"$part") == "$sum  -" ]] || fail "the download of micromamba does not match its checksum."
    rm "$part.sha256"
    chmod +x "$part"
    mv "$part" "$cache/micromamba"
}

# Runs whichever conda tool there is. All three take the arguments used here.
conda_tool() {
    local tool
    for tool in micromamba mamba conda; do
        if type -P $tool >/dev/null; then
            command $tool "$@"
            return
        fi
    done
    [[ -x $cache/micromamba ]] || fetch_micromamba
    MAMBA_ROOT_PREFIX=$cache/mamba "$cache/micromamba" "$@"
}

# ensure_environment NAME FILE: brings $cache/NAME up to date with the dependencies that FILE lists.
ensure_environment() (
    local prefix=$cache/$1 packages action=install
    [[ $(uname -sm) == "Linux x86_64" ]] ||
        fail "this script knows only Linux on x86-64. Elsewhere, install what $2 lists and run cmake --preset release."
    mapfile -t packages < <(sed -n '/^dependencies:/,$ s/^ *- *\([^[:space:]#]*\).*/\1/p' "$2")
    mkdir -p "$cache"
    exec 9>"$cache/lock"
    flock 9 # Two checkouts may start at once.
    [[ -f $prefix/jostle-packages && $(<"$prefix/jostle-packages") == "${packages[*]}" ]] && return

    if [[ ! -d $prefix/conda-meta ]]; then
        action=create
        rm -rf "${prefix:?}" # What an interrupted first attempt left.
    fi
    say "setting up $prefix from ${2##*/}"
    conda_tool $action --yes --prefix "$prefix" --override-channels --channel conda-forge "${packages[@]}" >&2 ||
        fail "could not install the packages. Try again; if it keeps failing, delete $prefix first."
    echo "${packages[*]}" >"$prefix/jostle-packages"
)

# activate NAME: does what `conda activate` would, without needing a shell that is set up for it.
activate() {
    local script
    [[ ${CONDA_PREFIX:-} == "$cache/$1" ]] && return
    export CONDA_PREFIX=$cache/$1 PATH=$cache/$1/bin:$PATH
    set +eu
    for script in "$CONDA_PREFIX"/etc/conda/activate.d/*.sh; do
        # shellcheck disable=SC1090
        [[ -f $script ]] && source "$script" >&2
    done
    set -eu
}
