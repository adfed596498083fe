#!/usr/bin/env bats
# The faults that oclab-inspect finds, and how it treats the program that it runs.

load helpers
load inspecting

BARRIER='barrier(CLK_LOCAL_MEM_FENCE);'

@test "a missing barrier is one short fault, with its element and its cure" {
    inspect_lines 1 'local int tile[64];' 'tile[me] = in[id];' 'out[id] = tile[63 - me];'
    faults_are '[["race",4,5]]'
    json_is '.faults[0] | [.kernel, .array, .count > 0]' '["k","tile",true]'
    reports 'line 4: tile[me] = in[id];'
    reports 'a barrier is missing between lines 4 and 5'
    [ "$(wc -l <report)" -lt 15 ]
    # The two work-items that it names must really meet at that element.
    [[ $(<report) =~ item\ ([0-9]+)\ writes\ tile.([0-9]+).*item\ ([0-9]+)\ reads ]]
    [ "${BASH_REMATCH[2]}" -eq $((BASH_REMATCH[1] % 64)) ]
    [ "${BASH_REMATCH[2]}" -eq $((63 - BASH_REMATCH[3] % 64)) ]
}

@test "each barrier of a tiled loop is missed in its own words" {
    loop() {
        inspect_lines "$1" 'local int a[64], b[64]; int sum = 0;' 'for (int t = 0; t < 4; t++) {' \
            'a[me] = in[t * 64 + me];' 'b[me] = in[t + me];' "$2" \
            'for (int i = 0; i < 64; i++) sum += a[i] * b[i];' "$3" '}' 'out[id] = sum;'
    }
    loop 0 "$BARRIER" "$BARRIER"
    loop 1 '' "$BARRIER"
    faults_are '[["race",5,6,8]]'
    reports 'a barrier is missing between lines 6 and 8'
    loop 1 "$BARRIER" ''
    faults_are '[["race",5,6,8]]'
    reports 'after line 8, before the loop comes round to line 5'
    loop 1 'barrier(CLK_GLOBAL_MEM_FENCE);' "$BARRIER"
    reports 'needs CLK_LOCAL_MEM_FENCE'
    # No work-item runs both of these lines.
    inspect_lines 1 'local int box;' 'for (int t = 0; t < 4; t++) {' 'if (me == 0) box = t;' "$BARRIER" \
        'if (me == 1) out[id] += box;' '}'
    reports 'after line 7, before the loop comes round to line 5'
}

@test "a race is found whichever work-item reads last, and across groups" {
    inspect_lines 1 'local int flag; if (me == 0) flag = 1;' "$BARRIER" 'out[id] = flag;' \
        'if (me == 63) flag = 2;'
    faults_are '[["race",5,6]]'
    inspect_lines 1 'out[id] = id;' 'barrier(CLK_GLOBAL_MEM_FENCE);' 'in[id] = out[127 - id];'
    reports 'different work-groups, which no barrier can order'
    inspect_lines 0 'atomic_add(out, id);' '((global char *)(out + 1))[id] = id;'
}

@test "an atomic races with plain accesses, even if one work-item made both" {
    inspect_lines 1 'local int sum; if (me == 0) sum = 0;' 'atomic_add(&sum, in[id]);'
    faults_are '[["race",3,4]]'
    inspect_lines 1 'if (id == 0) out[0] = 0;' 'barrier(CLK_GLOBAL_MEM_FENCE);' 'atomic_inc(out);'
    faults_are '[["race",3,5]]'
    inspect_lines 0 'local int sum; if (me == 0) sum = 0;' "$BARRIER" 'atomic_add(&sum, in[id]);'
}

@test "a read that atomic_cmpxchg checks is no race with other atomics" {
    add=('union { int bits; float value; } old, new;' 'do { old.value = *(global float *)out;'
        'new.value = old.value + 1; } while (atomic_cmpxchg(out, old.bits, new.bits) != old.bits);')
    inspect_lines 0 "${add[@]}"
    inspect_lines 1 "${add[@]}" 'in[id] = *out;'
    faults_are '[["race",5,6]]'
    inspect_lines 1 'if (id == 0) *out = 0;' "${add[@]}"
    json_is '[.faults[].kind]' '["race"]'
}

@test "a race's cure fits the code around it" {
    inspect_lines 1 'local int row[64]; row[me] = id;' "$BARRIER" 'row[me] = row[63 - me];'
    reports 'between its read and its write. Read into a variable'
    inspect_lines 1 'local int row[64]; event_t copy = async_work_group_copy(row, in, 64, 0);' \
        'out[id] = row[me];' 'wait_group_events(1, &copy);'
    faults_are '[["race",4,5]]'
    reports 'only after wait_group_events'
    HELPERS='int last(local int *row) { return row[63]; }' \
        inspect_lines 1 'local int row[64]; row[me] = id;' 'out[id] = last(row);'
    reports 'after line 3 has run, and before line 1 runs'
}

@test "a function's barrier is another barrier in each call of it" {
    HELPERS="void wait(void) { $BARRIER }"
    inspect_lines 1 'if (me < 8) wait();' 'else wait();'
    faults_are '[["divergent-barrier",3,4]]'
    inspect_lines 0 'wait();' 'if (id < 64) wait();' 'else wait();'
}

@test "a struct's unset parts stay unset when it is copied or passed" {
    HELPERS='typedef struct { int a, b, c[4]; } record; int b_of(record r) { return r.b; }'
    inspect_lines 1 'record one, other; one.a = 1; other = one;' 'out[id] = other.b;'
    faults_are '[["uninitialised",4]]'
    inspect_lines 1 'local record all[64];' 'record mine = all[me];' 'out[id] = mine.a;'
    faults_are '[["uninitialised",4]]'
    inspect_lines 1 'record one; one.a = 1;' 'out[id] = b_of(one);'
    faults_are '[["uninitialised",1]]'
    # The copy takes the place of the array that `idle` left unset.
    HELPERS+=' void idle(void) { char spare[2]; }'
    inspect_lines 0 'record one; one.b = 1; idle();' 'out[id] = b_of(one);'
}

@test "seeded kernels race just when two work-items share an element" {
    RANDOM=1
    for _ in $(seq 12); do
        step=$((RANDOM % 8 + 1)) length=$((RANDOM % 2 ? 128 : 127 - RANDOM % 3))
        different=$(for id in $(seq 0 127); do echo $((id * step % length)); done | sort -u | wc -l)
        inspect_lines $((different < 128)) "out[id * $step % $length] = id;"
        json_is '[.faults[].kind]' "$( ((different < 128)) && echo '["race"]' || echo '[]')"
    done
}

@test "seeded mixes of reads, writes and atomics race just when the definition says" {
    RANDOM=3
    items=(0 0 1 63 64) accesses=('in[id] += *out;' '*out = id;' 'atomic_inc(out);')
    for _ in $(seq 40); do
        lines=() steps=() barriers=0
        for _ in 1 2 3 4; do
            item=${items[RANDOM % 5]} access=$((RANDOM % 3))
            lines+=("if (id == $item) ${accesses[access]}") steps+=("$item $access $barriers")
            if ((RANDOM % 3 > 0)); then
                lines+=('barrier(CLK_GLOBAL_MEM_FENCE);') barriers=$((barriers + 1))
            fi
        done
        inspect_lines "$(printf '%s\n' "${steps[@]}" | awk '
            { item[NR] = $1; access[NR] = $2; barriers[NR] = $3 }
            { for (i = 1; i < NR; i++)
                  if (item[i] != $1 && (access[i] != $2 || $2 == 1) &&
                      (barriers[i] == $3 || int(item[i] / 64) != int($1 / 64))) races = 1 }
            END { print races + 0 }')" "${lines[@]}"
    done
}

@test "the other faults name their line and their element" {
    inspect_lines 1 'out[id + 1] = in[id - 1];'
    faults_are '[["out-of-bounds",3]]'
    reports 'This line also has a read out of bounds, of the array in.'
    inspect_lines 1 'int value = in[id - 1];' 'out[id + 1] = value;'
    faults_are '[["out-of-bounds",3],["out-of-bounds",4]]'
    reports 'It writes out[128], but out has 128 elements.'
    inspect_lines 1 'local int tile[4][8];' 'if (me == 0) (&tile[0][0])[32] = 0;'
    reports 'It writes tile[4][0], but tile has 4 by 8 elements.'
    HELPERS='int sign_of(int x) { if (x > 0) return 1; }' inspect_lines 1 'out[id] = sign_of(id);'
    reports 'end every path through it with a return'
    inspect_lines 1 'int sum;' 'for (int i = 0; i < 4; i++) sum += in[i];' 'out[id] = sum;'
    faults_are '[["uninitialised",4]]'
    reports 'It reads sum, which has not been given a value'
    inspect_lines 1 'local int bins[4];' 'atomic_inc(&bins[me % 4]);'
    faults_are '[["uninitialised",4]]'
    inspect_lines 1 "if (me < 8) $BARRIER"
    faults_are '[["divergent-barrier",3]]'
}

@test "values that are only partly set are no fault while the rest goes unused" {
    inspect_lines 0 'struct { char a; int b; } one, other; one.a = 1; one.b = 2; other = one;' \
        'int4 v; v.x = 1; v.z = other.b;' 'int later; if (id > 5) later = 1;' \
        'out[id] = v.x + v.z + (id > 5 ? later : 0);'
}

@test "a misused call is one fault" {
    inspect 1 misuse argument-size
    faults_are '[["api"]]'
    reports 'clSetKernelArg returned CL_INVALID_ARG_SIZE'
    inspect 1 misuse work-group
    reports 'round the global size up'
}

@test "the program keeps its input, output and status" {
    inspect 0 task1a <<<3
    task1a <<<3 | cmp - output
    reports 'no faults found'
    inspect 1 oclab-run "$ROOT/examples/kernels/add.cl"
    reports 'No kernel ran'
    inspect 7 sh -c 'task1a 3; exit 7'
    inspect 0 true
    reports 'nothing was checked'
    # shellcheck disable=SC2016 # the inner shell expands it
    inspect 143 sh -c 'kill $$'
    fails 127 "cannot run 'absent'" oclab-inspect -- absent
    inspect_lines 1 '__builtin_trap();'
    reports 'something that Oclgrind lacks'
}

@test "a report replaces no file that the program uses" {
    needs_simulator
    kernel 'global uchar *v' 'v[i] = 1;'
    cp k.cl kept.cl
    echo data >data
    executable host 'oclab-run k.cl --set v=0 --save v=result'
    for option in --html --json; do
        fails 2 "would overwrite './k.cl'" oclab-inspect $option ./k.cl -- oclab-run k.cl --set v=0
        fails 2 'would overwrite' oclab-inspect $option data -- oclab-run k.cl --set=v=data
        fails 2 'would overwrite' oclab-inspect $option new -- oclab-run k.cl --set v=0 --save v=new
        fails 2 'would overwrite' oclab-inspect $option host -- ./host
        fails 1 'which the program used' oclab-inspect $option k.cl -- ./host
        fails 1 'which the program used' oclab-inspect $option ./data -- cat <data
        rm -f result
        fails 1 'which the program used' oclab-inspect $option result -- ./host
        printf '\1' | cmp - result

        echo unrelated >report
        oclab-inspect $option report -- ./host
        oclab-inspect $option report -- sh -c 'cat ./report >/dev/null' # as a browser might
    done
    cmp k.cl kept.cl
    [ "$(cat data)" = data ]
}

@test "without Oclgrind it says how to get it" {
    PATH=$BUILD/bin run -1 oclab-inspect -- task1a 3
    contains "$output" 'sudo apt install oclgrind'
}

@test "only a terminal gets colour, and never the kernel's own escapes" {
    needs script
    inspect_lines 1 $'out[id + 1] = 0; // \e[2J'
    run -1 grep $'\e' report
    command='oclab-run k.cl --global 128 --set in=1 --set out=zeros:128 --inspect'
    TERM=xterm NO_COLOR='' run -1 on_terminal "$command"
    [[ $output == *$'\e['*'out of bounds'* && $output != *$'\e[2J'* ]]
    TERM=xterm NO_COLOR=1 run -1 on_terminal "$command"
    [[ $output == *'out of bounds'* && $output != *$'\e'* ]]
}

@test "an inlined function may have restrict parameters" {
    needs_simulator
    cat >k.cl <<'END'
__attribute__((always_inline)) void put(global int *restrict to, global const int *restrict from) { *to = *from; }
kernel void k(global int *a, global int *b) { put(a + get_global_id(0), b + get_global_id(0)); }
END
    [ "$(oclab-inspect -- oclab-run k.cl --set a=zeros:4 --set b=iota:4 --print a)" = 'a: 0 1 2 3' ]
}
