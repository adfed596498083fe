# shellcheck shell=bash
# What the programs should print, worked out by tools that share no code with them.

ALPHABET=ABCDEFGHIJKLMNOPQRSTUVWXYZ
DEFAULT_KEY=GXSQFAROWBLMTHCVPNZUIEYDKJ

# expected_sequence N
expected_sequence() {
    seq 3 "$1" $((3 + 511 * $1)) | xargs printf '%5d %5d %5d %5d %5d %5d %5d %5d\n'
}

# expected_vectors "32 INTEGERS"
expected_vectors() {
    awk -v list="$1" '
        function row(name, vector,    i) {
            printf "%-8s:", name
            for (i = 0; i < 8; i++) printf " %2d", vector[i]
            print ""
        }
        BEGIN {
            split(list, values)
            for (item = 0; item < 4; item++) {
                large = 0
                for (i = 0; i < 8; i++) {
                    v[i] = values[8 * item + i + 1]; v1[i] = 2 + i; v2[i] = i - 9
                    large += v[i] > 17
                }
                for (i = 0; i < 8; i++)
                    if (large) results[i] = v[i] > 17 ? v1[i] : v2[i]
                    else results[i] = i < 4 ? v1[i] : v2[i - 4]
                printf "%sWork-item %d\n", item ? "\n" : "", item
                row("v", v); row("v1", v1); row("v2", v2); row("results", results)
            }
        }'
}

# shifted_alphabet N
shifted_alphabet() {
    local shift=$((($1 % 26 + 26) % 26))
    echo "${ALPHABET:shift}${ALPHABET:0:shift}"
}

# substitute [KEY], from stdin to stdout
substitute() {
    local key=${1:-$DEFAULT_KEY}
    LC_ALL=C tr 'a-zA-Z' "$key$key"
}

upper_case() {
    substitute "$ALPHABET"
}

# Reads lines of `factor` and prints "N COUNT" for each.
count_factors() {
    awk '{
        count = NF > 1; run = 1
        for (i = 2; i <= NF; i++) {
            run++
            if ($i "" != $(i + 1) "") { count *= run; run = 1 }
        }
        print substr($1, 1, length($1) - 1), count
    }'
}

# expected_factors N..., as pamt2 --no-timing prints them
expected_factors() {
    local n count verdict
    for n; do
        count=0
        if ((n > 1)); then count=$(factor "$n" | count_factors | cut -d' ' -f2); fi
        verdict=$( ((count == 2)) && echo prime || echo not prime)
        printf '\nCalculating number of factors for %s with %s function1()\n  [%s]\nNumber of factors: %s\n%s is %s\n' \
            "$n" sequential 'be patient with large values' "$count" "$n" "$verdict" \
            "$n" OpenMP 'be less patient' "$count" "$n" "$verdict"
        printf '\n\n'
    done
}

# expected_game MOVE...: each is a cell from 0 to 8, or "bad". Looks for a win on the board itself.
expected_game() {
    awk -v list="$*" '
        function show(    i) {
            print "-------"
            for (i = 0; i < 9; i += 3) printf "|%1s|%1s|%1s|\n-------\n", cell[i], cell[i + 1], cell[i + 2]
        }
        BEGIN {
            count = split(list, moves); split("012 345 678 036 147 258 048 246", lines)
            show()
            for (m = 1; ; m++) {
                player = played % 2 + 1; mark = player == 1 ? "X" : "O"
                printf "Player %d, please enter your move: ", player
                if (m > count) exit
                print ""
                if (moves[m] == "bad") continue
                cell[moves[m]] = mark; played++
                show()
                for (l in lines)
                    if (cell[substr(lines[l], 1, 1)] cell[substr(lines[l], 2, 1)] cell[substr(lines[l], 3, 1)] == mark mark mark) {
                        printf "Player %d Won!\n", player
                        exit
                    }
                if (played == 9) { print "It\047s a tie!"; exit }
            }
        }'
}

# typed_moves CELL...
typed_moves() {
    local cell
    for cell; do echo "($((cell / 3)),$((cell % 3)))"; done
}
