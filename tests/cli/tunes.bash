#!/usr/bin/env bash

# psid ADDRESS INIT PLAY: writes tune.sid, with three subtunes, from two routines in ca65's syntax. The variables
# MAGIC, PLAY, SPEED and FLAGS replace those fields of the header.
psid() {
    cat >tune.s <<END
.setcpu "6502X"
.byte "${MAGIC:-PSID}"
.dbyt 2, 124, $(($1)), init, ${PLAY:-play}, 3, 2, 0, ${SPEED:-0}
.res 96
.dbyt ${FLAGS:-4}, 0, 0
.org $(($1))
init: $2
rts
play: $3
rts
END
    ca65 tune.s && ld65 -t none -o tune.sid tune.o
}
