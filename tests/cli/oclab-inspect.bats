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

@test "seeded kernels race just when two work-items share an element" {
    RANDOM=1
    for _ in $(seq 12); do
        step=$((RANDOM % 8 + 1)) length=$((RANDOM % 2 ? 128 : 127 - RANDOM % 3))
        different=$(for id in $(seq 0 127); do echo $((id * step % length)); done | sort -u | wc -l)
        inspect_lines $((different < 128)) "out[id * $step % $length] = id;"
        json_is '[.faults[].kind]' "$( ((different < 128)) && echo '["race"]' || echo '[]')"
    done
}

@test "the other faults name their line and their element" {
    inspect_lines 1 'out[id + 1] = in[id - 1];'
    faults_are '[["out-of-bounds",3]]'
    inspect_lines 1 'out[id + 1] = 0;'
    reports 'It writes out[128], but out has 128 elements.'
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
    inspect 7 sh -c 'task1a 3; exit 7'
    inspect 0 true
    reports 'nothing was checked'
    # shellcheck disable=SC2016 # the inner shell expands it
    inspect 143 sh -c 'kill $$'
    fails 127 "cannot run 'absent'" oclab-inspect -- absent
    inspect_lines 1 '__builtin_trap();'
    reports 'something that Oclgrind lacks'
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
