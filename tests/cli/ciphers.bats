#!/usr/bin/env bats
# The bytes that task2a, task2b and task2c produce, against tr.

load helpers

# round_trip KEY COMMAND...: the command turns plaintext.txt into the files that tr would.
round_trip() {
    rm -f ciphertext.txt decrypted.txt
    quietly "${@:2}" >report
    substitute "$1" <plaintext.txt | cmp - ciphertext.txt
    upper_case <plaintext.txt | cmp - decrypted.txt
    grep -q "($(wc -c <plaintext.txt) bytes)" report
}

# Every byte value beside every other, since the tuned kernels pack bytes into words.
write_all_pairs() {
    awk 'BEGIN { for (a = 0; a < 256; a++) for (b = 0; b < 256; b++) printf "%02X%02X", a, b }' |
        basenc --base16 --decode >plaintext.txt
}

# each_kernel KEY COMMAND...
each_kernel() {
    round_trip "$@" --variant plain
    OCLAB_TUNE_FOR=cpu round_trip "$@"
    OCLAB_TUNE_FOR=gpu round_trip "$@"
}

# at_each_length KEY COMMAND...: around each vector, work-group and chunk size, and a long text.
at_each_length() {
    random_bytes 1 21000003 >noise
    for length in 0 1 15 16 17 63 64 65 4095 4097 8191 8193 16383 16384 16385 131071 131072 131073 \
        1048575 1048576 1048577 4194303 4194304 4194305 21000003; do
        head -c "$length" noise >plaintext.txt
        "$@"
    done
}

@test "task2a and task2b match tr for every byte and every shift" {
    write_all_pairs
    for n in $(seq 0 25); do
        round_trip "$(shifted_alphabet "$n")" task2a "$n"
        round_trip "$(shifted_alphabet "$n")" task2b "$n"
    done
    for n in 0 1 12 25; do each_kernel "$(shifted_alphabet "$n")" task2b "$n"; done
}

@test "extreme shifts wrap" {
    cp "$ROOT/data/plaintext.txt" .
    for n in -1 -26 26 -129 256 2147483648 -4294967297 9223372036854775807 -9223372036854775808; do
        round_trip "$(shifted_alphabet "$n")" task2a "$n"
        round_trip "$(shifted_alphabet "$n")" task2b "$n"
    done
    fails 1 overflows task2a 9223372036854775808
}

@test "task2c matches tr for every byte, with random keys" {
    write_all_pairs
    each_kernel "$DEFAULT_KEY" task2c
    for seed in 1 2 3; do
        key=$(fold -w1 <<<"$ALPHABET" | shuf --random-source <(random_bytes "$seed" 999) | tr -d '\n')
        each_kernel "$key" task2c --key "${key,,}"
    done
}

@test "task2c says what is wrong with a key" {
    fails 1 'the letter Q is repeated' task2c --key "${ALPHABET/A/q}"
    fails 1 'the letter B is repeated' task2c --key "${ALPHABET}B"
    fails 1 'needs 26 letters, but has 3' task2c --key abc
    fails 1 'character 2 of the key' task2c --key "${ALPHABET/B/?}"
}

@test "task2a is right at every boundary length" {
    at_each_length round_trip "$(shifted_alphabet 7)" task2a 7
}

@test "task2b is right at every boundary length" {
    at_each_length each_kernel "$(shifted_alphabet 7)" task2b 7
}

@test "task2c is right at every boundary length" {
    at_each_length each_kernel "$DEFAULT_KEY" task2c
}

@test "the kernels are right in work-groups of one" {
    random_bytes 2 5003 >plaintext.txt
    export POCL_MAX_WORK_GROUP_SIZE=1
    each_kernel "$(shifted_alphabet 3)" task2b 3
    each_kernel "$DEFAULT_KEY" task2c
}

@test "filters encrypt and decrypt through pipes" {
    [ "$(echo "The ‘quick’ brown fox" | task2a --encrypt -3)" = "QEB ‘NRFZH’ YOLTK CLU" ]
    random_bytes 3 9000001 | task2a --encrypt 11 | task2b --decrypt 11 | task2c --encrypt |
        tee middle | task2c --decrypt | cmp - <(random_bytes 3 9000001 | upper_case)
    random_bytes 3 9000001 | substitute | cmp - middle

    fails 2 'as an argument' task2a --encrypt
    fails 2 'not both' task2c --encrypt --decrypt
    fails 2 'use stdin and stdout' task2b --encrypt --input middle 1
}

@test "a filter answers a line without waiting for the end" {
    mkfifo questions answers
    task2a --encrypt 1 <questions >answers 3>&- &
    exec 5>questions
    echo a >&5
    read -r -t 60 answer <answers
    exec 5>&-
    [ "$answer" = B ]
}

@test "a pipe may bring its largest piece while the kernel works on smaller ones" {
    needs_pocl
    cat >lingers.cl <<'END'
kernel void shift_letters_tuned(global const uint16 *input, global uint16 *output, int shift)
{
    size_t id = get_global_id(0);
    for (volatile int i = 0; (uchar)input[id].s0 == '!' && i < 500000000; i++) {}
    output[id] = input[id];
}
END
    printf '%-64s%-60000s' '!' '!' >largest
    mkfifo in out
    POCL_MAX_PTHREAD_COUNT=4 task2b --kernel lingers.cl --variant tuned --encrypt 3 <in >out 3>&- &
    pid=$!
    exec 5>in 6<out

    # Enough text to start every worker. Waiting for each answer keeps the pieces apart.
    for _ in {1..40}; do
        head -c 32768 /dev/zero >&5
        head -c 32768 <&6 >/dev/null
    done
    for _ in 1 2; do
        printf '!' >&5
        sleep 0.03
    done
    cat largest >&5
    exec 5>&-
    cmp - <(printf '!!' && cat largest) <&6
    wait "$pid"
}

@test "a wrong kernel shows its first wrong bytes beside the right ones, and writes nothing" {
    printf 'abc\tuvw xyz' >plaintext.txt
    sed 's/moved >= (uchar)26/moved > (uchar)26/' "$ROOT/kernels/task2b.cl" >wrong.cl
    fails 1 'is wrong' task2b --kernel wrong.cl 3
    last_stderr | tail -5 | diff - <(
        cat <<'END'
task2b: the ciphertext is wrong, first at byte 8
  made from   abc\x09uvw xyz
  should be   DEF\x09XYZ ABC
  but is      DEF\x09XYZ [BC
                         ^
END
    )
    [ "$(echo *)" = 'plaintext.txt wrong.cl' ]

    echo abc >plaintext.txt
    fails 1 'the decrypted text is wrong, first at byte 0' task2b --kernel wrong.cl 3
}

@test "a kernel that undoes itself, but is not the cipher, fails in every mode" {
    { head -c 5000000 /dev/zero && echo ABC; } >plaintext.txt
    for kernel in shift_letters{,_tuned}'(global uchar16 *in, global uchar16 *out, int shift)' \
        substitute_letters{,_tuned}'(global uchar16 *in, global uchar16 *out, uchar16 a, uchar16 b)'; do
        echo "kernel void $kernel { out[get_global_id(0)] = in[get_global_id(0)]; }"
    done >copies.cl
    # A work-item of task2b's tuned kernel for a GPU takes a uchar16 too.
    export OCLAB_TUNE_FOR=gpu
    for command in 'task2b -3' 'task2b --variant tuned -3' task2c; do
        read -ra words <<<"$command --kernel copies.cl"
        fails 1 'the ciphertext is wrong, first at byte 5000000' "${words[@]}"
        fails 1 'the ciphertext is wrong' "${words[@]}" --encrypt <plaintext.txt
        fails 1 'the decrypted text is wrong' "${words[@]}" --decrypt <plaintext.txt
    done
}

@test "--variant tuned runs a --kernel file's tuned kernel, where it has one" {
    cp "$ROOT/data/plaintext.txt" .
    kernel_file_gives_both_variants task2b.cl shift_letters task2b 3
    kernel_file_gives_both_variants task2c.cl substitute_letters task2c
    kernel_file_gives_both_variants pamt2.cl count_divisors pamt2 12
}

@test "the plain hosts are filters too, and take UTF-16" {
    random_bytes 3 3000001 >noise
    task2b --variant plain --encrypt 11 <noise | task2b --variant plain --decrypt 11 |
        task2c --variant plain --encrypt | tee middle | task2c --variant plain --decrypt |
        cmp - <(upper_case <noise)
    substitute <noise | cmp - middle
    [ "$(echo 'Zoë' | iconv -f UTF-8 -t UTF-16 | task2b --variant plain --encrypt 1)" = APë ]
}

@test "UTF-16 and UTF-32 give the same files as UTF-8, with one note" {
    { cat "$ROOT/data/plaintext.txt" && echo '😀'; } >clean
    for encoding in UTF-16LE UTF-16BE UTF-32LE UTF-32BE; do
        { printf '\xEF\xBB\xBF' && cat clean; } | iconv -f UTF-8 -t "$encoding" >plaintext.txt
        fails 0 "is $encoding" task2c
        [ "$(last_stderr | wc -l)" -eq 1 ]
        substitute <clean | cmp - ciphertext.txt
        round_trip "$DEFAULT_KEY" task2c --raw
    done
}

@test "a UTF-8 BOM, CRLF and the start of a BOM pass through" {
    for text in '\xEF\xBB\xBFa\r\nb\r\n' '\xFF' '\xFFa' '\x00\x00\xFE' 'caf\xE9'; do
        printf '%b' "$text" >plaintext.txt
        round_trip "$(shifted_alphabet 1)" task2a 1
    done
}

@test "broken UTF-16 is refused with its place" {
    printf '\xFF\xFEa\x00\x00\xDCb\x00' >plaintext.txt
    fails 1 'invalid character at byte 4' task2a 1
    printf '\xFF\xFEa\x00b' >plaintext.txt
    fails 1 'ends in the middle of a character' task2a 1
    [ "$(ls -A)" = plaintext.txt ]
}

# bats test_tags=slow
@test "a text past 4 GiB is counted and checked" {
    for command in 'task2a 3' 'task2b 3' task2c; do
        sh -c "$command --input /dev/stdin --ciphertext /dev/null --decrypted /dev/null" \
            < <(yes | head -c 4294967301) | grep -F '(4294967301 bytes)'
    done
}
