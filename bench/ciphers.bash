# shellcheck shell=bash
# The cipher programs from file to file, against tr and cat.

CIPHERS=('task2a 3' 'task2b 3' task2c)

two_tr_runs() {
    substitute "$(shifted_alphabet 3)" <plaintext.txt >ciphertext.txt
    tr "$(shifted_alphabet 3)" "$ALPHABET" <ciphertext.txt >decrypted.txt
}

two_cat_runs() {
    cat plaintext.txt >ciphertext.txt
    cat ciphertext.txt >decrypted.txt
}

remove_cipher_outputs() {
    rm -f ciphertext.txt decrypted.txt
}

cipher_outputs_are_right() {
    local key
    case $1 in
    two_cat_runs) cmp -s plaintext.txt decrypted.txt && return ;;
    task2c*) key=$DEFAULT_KEY ;;
    *) key=$(shifted_alphabet 3) ;;
    esac
    substitute "$key" <plaintext.txt | cmp -s - ciphertext.txt &&
        upper_case <plaintext.txt | cmp -s - decrypted.txt
}

# write_plaintext BYTES
write_plaintext() {
    head -c "$1" <(yes "$(cat "$ROOT/data/plaintext.txt")") >plaintext.txt
}

cipher_memory_rows() {
    local command words
    local -A peak
    for command in "${CIPHERS[@]}"; do
        read -ra words <<<"$command"
        peak[$command]=$(peak_mib "${words[@]}")
    done
    write_plaintext $(($1 / 10))
    for command in "${CIPHERS[@]}"; do
        read -ra words <<<"$command"
        row "${words[0]} peak memory" MiB "${peak[$command]}" 'a tenth of the text' \
            "$(peak_mib "${words[@]}")" '<= 1.05' 300
    done
}

bench_ciphers() {
    local bytes=$(((1 << 30) / SHRINK)) command gigabytes
    gigabytes=$(calc "$bytes / 1e9")
    write_plaintext "$bytes"
    BEFORE_EACH=remove_cipher_outputs race 5 cipher_outputs_are_right \
        two_tr_runs two_cat_runs "${CIPHERS[@]}"

    for command in "${CIPHERS[@]}"; do
        row "${command% *}, $((bytes >> 20)) MiB" GB/s "$(rate "$gigabytes" "$command")" \
            'two tr runs' "$(rate "$gigabytes" two_tr_runs)" '>= 2'
        row "${command% *}, $((bytes >> 20)) MiB" GB/s "$(rate "$gigabytes" "$command")" \
            'two cat runs' "$(rate "$gigabytes" two_cat_runs)" '>= 1'
    done
    cipher_memory_rows "$bytes"
}
