# Draws the data that `scripts/bench --plots DIR` leaves in DIR. Run it from there.
set terminal pngcairo size 760,420 font "sans,10"
set grid
set key top left reverse Left
set style data linespoints
present(file) = system("test -s ".file." && echo yes") eq "yes"

if (present("variants.dat")) {
    set output "variants.png"
    set title "Plain and tuned kernels on resident data"
    set ylabel "GB/s of input"
    set yrange [0:*]
    set offsets 0, 0, graph 0.2, 0
    set style fill solid border -1
    plot "< cat variants.dat sha1.dat 2>/dev/null" using 2:xtic(1) with histograms title "plain", \
         "" using 3 with histograms title "tuned"
    unset offsets
}

if (present("sweep.dat")) {
    set output "threads.png"
    set title "pamt2: speed-up by threads"
    set xlabel "threads"
    set ylabel "speed-up"
    set yrange [0:*]
    # Each row of the sweep becomes a line; its heading has the thread counts.
    line(n) = "< awk 'NR == 2 { split($0, head) } $1 == ".n. \
              " { for (i = 4; i <= NF; i += 2) print head[i - 1], $i }' sweep.dat"
    plot x with lines dashtype 2 linecolor "grey" title "ideal", \
         for [n in "268435456 1048576 65536 4096"] line(n) using 1:2 title "n = ".n
}

set logscale xy
set autoscale y
set logscale x 2
set format x "%.0b %BB"
set xlabel "size"
set ylabel "GB/s of input"
set key bottom right

if (present("kernels.dat")) {
    set output "kernels.png"
    set title "Kernels by size, on resident data"
    names = "copy shift,plain shift,tuned substitution,plain substitution,tuned"
    plot for [i = 1:5] "kernels.dat" using 1:i + 1 title word(names, i)
}

if (present("sizes.dat")) {
    set output "sizes.png"
    set title "File to file by size, start-up included"
    names = "task2a task2b task2c 'two tr runs' 'two cat runs' 'two cats at once'"
    plot for [i = 1:6] "sizes.dat" using 1:i + 1 title word(names, i)
}
