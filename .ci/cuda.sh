# Finds or fetches the CUDA compiler. Sourced after conda.sh by ./dev and .ci/run.
# shellcheck shell=bash

has_card() { [[ $(nvidia-smi --list-gpus 2>/dev/null) == GPU* ]]; }

# Whether this nvcc is of version 12.8 or later.
is_recent_nvcc() {
    [[ $("$1" --version 2>/dev/null) =~ release\ ([0-9]+)\.([0-9]+) ]] && ((BASH_REMATCH[1] * 100 + BASH_REMATCH[2] >= 1208))
}

# find_cuda FILE yes|no: exports CUDACXX if there is a toolkit. Without one, it fetches that which FILE lists if the
# machine has a card, or if told to in any case.
find_cuda() {
    local nvcc fetched=${cache:?}/cuda/bin/nvcc
    [[ -n ${CUDACXX:-} || ${JOSTLE_CMAKE_ARGS:-} == *JOSTLE_CUDA=OFF* ]] && return
    nvcc=$(PATH=$PATH:/usr/local/cuda/bin:/opt/cuda/bin type -P nvcc || true)
    if is_recent_nvcc "$nvcc"; then
        export CUDACXX=$nvcc
    elif [[ $2 == yes || -x $fetched ]] || has_card; then
        ensure_environment cuda "$1"
        export CUDACXX=$fetched
    fi
}
