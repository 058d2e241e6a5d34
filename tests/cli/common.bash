#!/usr/bin/env bash
# Loaded by every .bats file. A test runs in an empty folder, with firegen on its PATH.
bats_require_minimum_version 1.5.0

ROOT=$(cd "$BATS_TEST_DIRNAME/../.." && pwd)
export ROOT

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# refused STATUS TEXT COMMAND...: the command exits with STATUS and says TEXT on standard error.
refused() {
    local expected=$1 text=$2 code=0
    shift 2
    "$@" >/dev/null 2>"$BATS_TEST_TMPDIR/.stderr" || code=$?
    cat "$BATS_TEST_TMPDIR/.stderr"
    [ "$code" -eq "$expected" ] && grep -qF -- "$text" "$BATS_TEST_TMPDIR/.stderr"
}
