#!/usr/bin/env bats

load helpers
load games

@test "every line wins for both players" {
    every_line_wins_for_both_players debug2
}

@test "bad moves get their message, in the order of the checks" {
    bad_moves_get_their_message debug2
}

@test "random games end as the board says" {
    for seed in $(seq 40); do
        play "$(shuf -i 0-8 --random-source <(random_bytes "$seed" 99) | xargs)" debug2
    done
}

@test "an overlong line or a NUL is one bad move" {
    printf '(0,0)%100000s\n(0,0)\0\n(1,1)\n' x | debug2 2>errors | cmp - <(expected_game bad bad 4)
    [ "$(wc -l <errors)" -eq 2 ]
}

@test "moves saved on Windows play the same game" {
    printf '\xEF\xBB\xBF(0,0)\r\n(1,1)' | quietly debug2 | cmp - <(expected_game 0 4)
    printf '(0,0)\r\n(1,1)\r\n' | iconv -t UTF-16 | quietly debug2 | cmp - <(expected_game 0 4)
}
