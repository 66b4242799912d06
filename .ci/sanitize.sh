# The instrumented builds, in build/address and build/thread. Sourced by ./dev.
# shellcheck shell=bash disable=SC2154

# build_sanitized address|thread TARGET...: compiles with Clang, for libFuzzer, against the usual libraries.
build_sanitized() {
    local triple=x86_64-conda-linux-gnu flags=(-gline-tables-only -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS)
    case $1 in
        # A null pointer or an overrun is the address sanitizer's to find, and checking twice doubles the build.
        address) flags+=("-fsanitize=address,undefined" "-fno-sanitize=null,object-size" -fno-sanitize-recover=all) ;;
        thread) flags+=(-fsanitize=thread) ;;
        *) fail "the sanitizer is address or thread, not '$1'." ;;
    esac
    enter_toolchain
    ensure_environment sanitize "$root/.ci/sanitize.yml"
    local tools=$cache/sanitize/bin
    flags+=("--target=$triple" "--gcc-toolchain=$CONDA_PREFIX" "--sysroot=$CONDA_PREFIX/$triple/sysroot")
    build=$root/build/$1
    configure -B "$build" -DCMAKE_C_COMPILER="$tools/clang-22" -DCMAKE_CXX_COMPILER="$tools/clang++-22" \
        -DCMAKE_{C,CXX}_FLAGS_RELEASE="-O1 -DNDEBUG" -DCMAKE_{C,CXX}_FLAGS="${flags[*]} -isystem $CONDA_PREFIX/include" \
        -DCMAKE_{EXE,SHARED}_LINKER_FLAGS="$LDFLAGS --ld-path=$tools/ld.lld" \
        -DJOSTLE_SANITIZER="$1" -DJOSTLE_CUDA=OFF -DJOSTLE_REQUIRE_CUDA=OFF -DJOSTLE_WERROR=OFF
    cmake --build "$build" --target "${@:2}" >&2
}

# A report ends the program with a status that no test expects.
set_sanitizer_options() {
    local common="exitcode=99:external_symbolizer_path=$cache/sanitize/bin/llvm-symbolizer-22"
    export ASAN_OPTIONS="$common:quarantine_size_mb=64:malloc_context_size=12:${ASAN_OPTIONS:-}"
    export LSAN_OPTIONS="suppressions=$root/.ci/leaks.supp:print_suppressions=0:${LSAN_OPTIONS:-}"
    export UBSAN_OPTIONS="$common:print_stacktrace=1:${UBSAN_OPTIONS:-}"
    export TSAN_OPTIONS="$common:halt_on_error=1:suppressions=$root/.ci/threads.supp:${TSAN_OPTIONS:-}"
}

# sanitize address|thread [CTEST ARGS]
sanitize() {
    local targets=(all) selection=()
    if [[ ${1:-} == thread ]]; then
        targets=(jostle engine_tests collision_tests shape_tests crowd_tests learn_tests rod_tests viewer_tests)
        selection=(-R "[Tt]hread|^A check (is of|that is no)|^A save that|^A saved history|command line: Repeating|studies: Shards")
    fi
    build_sanitized "${1:-}" "${targets[@]}"
    set_sanitizer_options
    exec ctest --test-dir "$build" --output-on-failure --no-tests=error --timeout 3600 \
        -j "$CMAKE_BUILD_PARALLEL_LEVEL" "${selection[@]}" "${@:2}"
}

fuzz() {
    build_sanitized address fuzzer
    set_sanitizer_options
    exec python3 "$root/tests/fuzz/fuzz.py" "$build/bin/fuzzer" "$root/build/fuzz" "$@"
}
