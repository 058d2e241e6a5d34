#!/usr/bin/env bats
# The manual is true: its commands run, its presets load and its links lead somewhere.
load common

# blocks LANGUAGE PAGE: writes each fenced block to block-N.LANGUAGE.
blocks() {
    awk -v language="$1" '/^```/ { file = $0 == "```" language ? sprintf("block-%03d.%s", ++n, language) : ""; next }
                          file { print >file }' "$2"
}

@test "the commands of each page run, in order" {
    for page in "$ROOT"/README.md "$ROOT"/docs/*.md; do
        echo "$page"
        mkdir "$(basename "$page")"
        (
            cd "$(basename "$page")"
            blocks sh "$page"
            find . -name 'block-*.sh' | sort | xargs cat >page.sh
            HOME=$PWD MAKEFLAGS='' bash -euo pipefail page.sh >/dev/null </dev/null
        )
    done
}

@test "the presets of each page load" {
    for page in "$ROOT"/README.md "$ROOT"/docs/*.md; do
        mkdir "$(basename "$page")"
        (cd "$(basename "$page")" && blocks json "$page")
    done
    grep -l '"target"' ./*/*.json | xargs firegen check -q --strict
}

@test "the examples in the help run" {
    firegen manual -f commands | sed -n '/^Examples:/,/^```/s/^  \([^ ]\)/\1/p' >examples.sh
    [ "$(wc -l <examples.sh)" -ge 12 ]
    bash -euxo pipefail examples.sh >/dev/null </dev/null
}

@test "the reference pages are current (make reference)" {
    for page in commands c64 particles; do
        firegen manual -f $page | diff "$ROOT/docs/reference-$page.md" -
    done
}

@test "links lead to files" {
    for page in "$ROOT"/README.md "$ROOT"/docs/*.md; do
        while read -r target; do
            ls -d "$(dirname "$page")/$target"
        done < <(grep -o '](\([^):#]\+\)[)#]' "$page" | sed 's/^](//; s/.$//')
    done
}

@test "includes run only as the architecture page says" {
    for folder in "$ROOT"/lib/*/; do
        name=$(basename "$folder")
        allowed=$(grep "^| .lib/$name. " "$ROOT/docs/architecture.md" | cut -d'|' -f4)
        while read -r used; do
            echo "$name includes $used"
            [[ " base $name ${allowed//[^a-z0-9]/ } " == *" $used "* ]]
        done < <(grep -rhoE '^#include "[a-z0-9]+/' "$folder" | tr -d '"/' | cut -d' ' -f2 | sort -u)
    done
}
