#!/usr/bin/env bash
# Uses the library as others do, in the project tests/outside. Usage: .ci/library.sh [installed] [fetched] [mingw]
#   installed  find_package, from ./dev's build, installed and then moved. It also tests the adapter for Bullet.
#   fetched    FetchContent from a git URL, with Debian's compiler and libraries, and no conda.
#   mingw      Cross-compiles the core for Windows, with no other library at all.
set -euo pipefail
cd "$(dirname "$0")/.."
root=$PWD
work=$root/build/outside
source .ci/conda.sh

# Unoptimised and in batches, to be quick.
quickly=(-G Ninja --log-level=WARNING -DJOSTLE_BATCHES=ON -DJOSTLE_WERROR=ON --no-warn-unused-cli)

without_conda() { env -i HOME="$HOME" PATH=/usr/bin:/bin CMAKE_BUILD_PARALLEL_LEVEL="$jobs" "$@"; }

installed() (
    ensure_environment peers bench/peers/environment.yml
    activate env
    cmake --build build/release --target jostle jostle_library
    rm -rf "$work"/{first,prefix,installed,older}
    cmake --install build/release --component library --prefix "$work/first" >/dev/null
    mv "$work/first" "$work/prefix"
    cmake -S tests/outside -B "$work/installed" "${quickly[@]}" -DCMAKE_PREFIX_PATH="$work/prefix" \
        -DBULLET_ROOT="$cache/peers" -DWITH_BULLET=ON -DWITH_ADAPTER_TESTS=ON
    cmake --build "$work/installed" --parallel "$jobs"
    ctest --test-dir "$work/installed" --output-on-failure
    build/release/bin/jostle replay "$work/installed/bullet.jrec" --screenshot "$work/bullet.png" --at 0.2
    build/release/bin/jostle info "$work/installed/shapes.jrec" >/dev/null

    # The same package serves an older compiler than the one that built it.
    without_conda cmake -S tests/outside -B "$work/older" "${quickly[@]}" -DCMAKE_PREFIX_PATH="$work/prefix" \
        -DCMAKE_DISABLE_FIND_PACKAGE_Bullet=ON
    without_conda cmake --build "$work/older"
    without_conda ctest --test-dir "$work/older" --output-on-failure

    # Only the public names may show.
    ! nm --dynamic --defined-only --demangle "$work"/prefix/lib*/libjostle.so | grep -vE ' (jostle[A-Z]|(.* for )?jostle::v1::)'
)

fetched() {
    # A repository of the files as they are, committed or not.
    rm -rf "$work"/{origin.git,fetched}
    local git=(git --git-dir="$work/origin.git" --work-tree="$root" -c user.name=CI -c user.email=)
    git init --quiet --bare --initial-branch=main "$work/origin.git"
    "${git[@]}" add --all
    "${git[@]}" commit --quiet --message="As it is"
    without_conda cmake -S tests/outside -B "$work/fetched" "${quickly[@]}" -DJOSTLE_URL="file://$work/origin.git" \
        -DWITH_BULLET=ON
    without_conda cmake --build "$work/fetched"
    without_conda ctest --test-dir "$work/fetched" --output-on-failure
}

mingw() {
    local for_windows=("${quickly[@]}" --toolchain "$root/cmake/mingw.cmake")
    rm -rf "$work"/windows{,-prefix,-outside}
    without_conda cmake -S . -B "$work/windows" "${for_windows[@]}" -DJOSTLE_PROGRAM=OFF
    without_conda cmake --build "$work/windows"
    without_conda cmake --install "$work/windows" --prefix "$work/windows-prefix" >/dev/null
    without_conda cmake -S tests/outside -B "$work/windows-outside" "${for_windows[@]}" \
        -Djostle_DIR="$work/windows-prefix/lib/cmake/jostle"
    without_conda cmake --build "$work/windows-outside"
}

jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
mkdir -p "$work"
(($#)) || set -- installed fetched mingw
for way; do
    [[ $way =~ ^(installed|fetched|mingw)$ ]] || fail "there is no way \"$way\": use installed, fetched or mingw."
    began=$SECONDS
    $way
    say "$way: passed in $((SECONDS - began)) s"
done
