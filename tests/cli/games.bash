# shellcheck shell=bash
# Games of debug2, played by the command in the arguments. The ARM suite plays them too.

# play "CELL..." COMMAND...
play() {
    local cells
    read -ra cells <<<"$1"
    typed_moves "${cells[@]}" >moves
    quietly "${@:2}" <moves >game
    expected_game "${cells[@]}" | cmp - game
}

every_line_wins_for_both_players() {
    # Each row: a line, then three cells off it that make no line.
    while read -r a b c x y z; do
        play "$a $x $b $y $c" "$@"
        [ "$(tail -1 game)" = 'Player 1 Won!' ]
        play "$x $a $y $b $z $c" "$@"
        [ "$(tail -1 game)" = 'Player 2 Won!' ]
    done <<'END'
0 1 2 3 4 8
3 4 5 0 1 8
6 7 8 0 1 5
0 3 6 1 2 5
1 4 7 0 2 5
2 5 8 0 1 4
0 4 8 1 2 3
2 4 6 0 1 3
END
}

recorded_games_match() {
    local case
    for case in "$ROOT"/data/cases/debug2/*/stdout; do
        case=${case%/*}
        "$@" <"$case/stdin" 2>errors | cmp - "$case/stdout"
        if [ -f "$case/stderr" ]; then cmp errors "$case/stderr"; else [ ! -s errors ]; fi
    done
}

bad_moves_get_their_message() {
    while IFS='|' read -r move message; do
        "$@" <<<"$move" 2>errors | cmp - <(expected_game bad)
        [ "$(cat errors)" = "$message" ]
    done <<'END'
|Missing left paren
x(1,1)|Missing left paren
(a|Missing middle comma
(,1|xIndex not a number
(1 1,1)|xIndex not a number
(1,x|Missing right paren
(1,)|yIndex not a number
(1,1,1) x|yIndex not a number
(9,9))|Extra characters after right paren
(0,-1)|Invalid position
(4294967296,0)|Invalid position
(0,-99999999999999999999)|Invalid position
END
}
