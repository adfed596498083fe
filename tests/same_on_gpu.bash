#!/usr/bin/env bash
# Runs every kernel on the first GPU and on the first CPU device, and compares what they give.
# It needs no test package. Exits 77 without both kinds of device.
set -euo pipefail
build=$(realpath "${1:?Usage: same_on_gpu.bash BUILD-FOLDER}")
PATH=$build/bin:$build/tests/bin:$PATH
devices=$(task1a --list-devices)
[[ $devices == *"(GPU, "* && $devices == *"(CPU, "* ]] || exit 77

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

same() {
    OCLAB_DEVICE=cpu bash -o pipefail -c "$1" >on-cpu
    OCLAB_DEVICE=gpu bash -o pipefail -c "$1" >on-gpu 2>errors
    cmp on-cpu on-gpu
    cmp errors /dev/null
    echo "same: $1"
}

random_bytes 1 50000003 >plaintext.txt
for length in $(seq 0 200) 70000 4194304 5000001; do head -c "$length" plaintext.txt >"part$length"; done
seq 5050 >packed

same 'task1a 100'
same 'task1b --seed 7'
for variant in plain tuned; do
    same "task2b --variant $variant -3 && cat ciphertext.txt decrypted.txt"
    same "task2c --variant $variant && cat ciphertext.txt decrypted.txt"
    same "task2c --variant $variant --encrypt <part17"
    same "pamt2 --opencl --no-timing --variant $variant 1 2 420420 246813607"
    same "clsha1 --engine opencl --variant $variant part*"
    same "clsha1 --engine opencl --variant $variant --lines plaintext.txt packed"
done
same 'one_block <part200'
same "throot --digits 12 --function 'x - cos(x)' 5 1000"
same 'OCLAB_DOUBLES=0 throot 1000 10'
same 'tripack --unpack packed | tee matrix && tripack matrix'
same 'tripack --map 3200'
same 'fgh --no-timing'
