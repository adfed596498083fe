#!/usr/bin/env bats
# How the ciphers treat their files: nothing is lost, whatever goes wrong.

load helpers

write_old_outputs() {
    echo old | tee ciphertext.txt >decrypted.txt
}

outputs_are_untouched() {
    [ "$(cat ciphertext.txt decrypted.txt)" = $'old\nold' ]
    [ "$(find . -mindepth 1 | sort | xargs)" = './ciphertext.txt ./decrypted.txt ./plaintext.txt' ]
}

# interrupt SIGNAL COMMAND...: signals the command once it has taken in a lot of its input.
interrupt() {
    env --default-signal "${@:2}" 3>&- &
    local pid=$! status=0
    exec 5>plaintext.txt
    head -c 20000000 /dev/zero >&5
    find . -name '.oclab-*' >"$BATS_TEST_TMPDIR/temporaries"
    kill -s "$1" "$pid"
    wait "$pid" || status=$?
    exec 5>&-
    [ "$status" -eq $((128 + $(kill -l "$1"))) ]
}

@test "a missing plaintext.txt points to the sample, which works" {
    fails 1 "cannot read 'plaintext.txt': No such file" task2a 3
    sample=$(last_stderr | sed -n "s/.*--input '\(.*\)'/\1/p")
    quietly task2a --input "$sample" 3
    upper_case <"$ROOT/data/plaintext.txt" | cmp - decrypted.txt
    fails 1 'Is a directory' task2a --input . 3
}

@test "other file names appear in the report" {
    echo abc >'my text'
    task2a --input 'my text' --ciphertext c --decrypted d 1 | head -2 |
        cmp - <(printf '%s\n' 'Encrypted my text to c (4 bytes)' 'Decrypted c to d (4 bytes)')
    [ "$(cat c d)" = $'BCD\nABC' ]
}

@test "an output that is the input or the other output is refused under any name" {
    echo text >plaintext.txt
    ln plaintext.txt hard
    ln -s plaintext.txt soft
    ln -s . here
    ln -s ciphertext.txt dangling
    for name in plaintext.txt hard soft here/plaintext.txt; do
        fails 1 'are the same file' task2a --ciphertext "$name" 1
        fails 1 'are the same file' task2c --decrypted "$name"
    done
    for name in ciphertext.txt "$PWD/here/ciphertext.txt" dangling; do
        fails 1 'are the same file' task2b --decrypted "$name" 1
    done
    fails 1 'are the same file' sh -c 'task2a --encrypt 1 <plaintext.txt >>hard'
    [ "$(cat plaintext.txt)" = text ]
    [ ! -e ciphertext.txt ]
}

@test "a failed write leaves both old files" {
    random_bytes 1 9000000 >plaintext.txt
    write_old_outputs
    for command in 'task2a 1' 'task2b 1' task2c; do
        fails 1 "cannot write '/dev/full': No space left" sh -c "$command --decrypted /dev/full"
        fails 1 'File too large' bash -c "ulimit -f 4000; $command"
        fails 1 'No such file' sh -c "$command --decrypted absent/file"
        fails 1 'Is a directory' sh -c "$command --decrypted ."
        outputs_are_untouched
    done
}

@test "a full disk leaves both old files" {
    unshare --map-root-user --mount true || skip "needs a mount namespace"
    random_bytes 1 3000000 >big
    mkdir disk
    fails 1 'No space left on device' unshare --map-root-user --mount sh -c '
        mount -t tmpfs -o size=4m tmpfs disk && cd disk || exit 9
        echo old | tee ciphertext.txt >decrypted.txt
        task2b --input ../big 1 || { grep -r . . | sort >../left; ls -A >>../left; exit 1; }'
    [ "$(xargs <left)" = './ciphertext.txt:old ./decrypted.txt:old ciphertext.txt decrypted.txt' ]
}

@test "a signal leaves the old files and no temporary file" {
    mkfifo plaintext.txt
    write_old_outputs
    for signal in INT TERM HUP KILL; do
        interrupt "$signal" task2a 1
        interrupt "$signal" task2c
        outputs_are_untouched
    done
}

@test "the same holds on a file system without unnamed files" {
    mkfifo plaintext.txt
    write_old_outputs
    like_nfs=(env LD_PRELOAD="$BUILD/tests/bin/libno_tmpfile.so" ASAN_OPTIONS="${ASAN_OPTIONS-}:verify_asan_link_order=0")
    for signal in INT TERM; do
        interrupt "$signal" "${like_nfs[@]}" task2c
        [ "$(wc -l <"$BATS_TEST_TMPDIR/temporaries")" -eq 2 ]
    done
    fails 1 'No space left' "${like_nfs[@]}" task2a --input <(echo a) --decrypted /dev/full 1
    outputs_are_untouched
    quietly "${like_nfs[@]}" task2a --input <(echo a) 1
    [ "$(cat ciphertext.txt)" = B ]
}

@test "a FIFO, a device and a redirected stdout are written to, not replaced" {
    echo abc >plaintext.txt
    mkfifo pipe
    cat pipe >received 3>&- &
    quietly task2a --ciphertext pipe --decrypted /dev/null 1
    wait $!
    [ -p pipe ]
    [ "$(cat received)" = BCD ]
    task2a --ciphertext /dev/stdout 1 >log
    [ "$(head -c 13 log)" = $'BCD\nEncrypted' ]
}

@test "a replaced file keeps its mode and its symbolic link" {
    echo abc >plaintext.txt
    echo old >secret
    chmod 600 secret
    ln -s secret ciphertext.txt
    umask 022
    quietly task2a 1
    [ -L ciphertext.txt ]
    [ "$(cat secret)" = BCD ]
    [ "$(stat -c %a secret decrypted.txt | xargs)" = '600 644' ]
}
