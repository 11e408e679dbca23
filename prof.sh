cd /tmp/team/scratch/s2
for n in "$@"; do echo == $n; /tmp/team/alone perf record -q -F 10000 -o perf.data bash -c "for i in 1 2 3 4 5; do /tmp/team/wt/lead/build/whyseq predict $n.json $n.txt --threads 1; done" > /dev/null 2>&1; perf report -i perf.data --stdio -F sample,sym 2>/dev/null | grep -v '^#' | head -13 | awk '{printf "%.1f %s; ", $1/50, $3} END {print ""}'; done
