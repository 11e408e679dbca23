# A closed pipe, a full disk and Ctrl-C.
source "$(dirname "$0")/../support/cli.sh"
runs=$SOURCE_DIR/examples/gui/todomvc.train.txt
head -n 60 "$runs" >few
whyseq learn few --learner edsm:effort=0 -o model >/dev/null 2>&1

# The reader leaves: endless input ends, in silence, or with a message where SIGPIPE is ignored.
same 1 "$( (yes "1 2 3" 2>/dev/null | whyseq predict model 2>said || true) | head -n 1 | cut -f 1)"
(trap '' PIPE && { yes "1 2 3" 2>/dev/null | whyseq predict model 2>said || echo $? >status; } | true)
same 2 "$(cat status)"
contains "Broken pipe" "$(cat said)"

to_full_disk() {
    "$@" >/dev/full
}
for command in "convert few" "convert few --to csv" "stats few" "predict model few" \
    "explain model" "features few" "eval few --learner edsm:effort=0" "generate --events a,b --cover events"; do
    read -ra words <<<"$command"
    refuses "No space left" to_full_disk whyseq "${words[@]}"
done

# A limit on file size stands in for a disk that fills up half way.
with_little_room() (
    ulimit -f 1
    "$@"
)
mkdir out
echo before >out/file
refuses "File too large" with_little_room whyseq convert "$runs" -o out/file
refuses "File too large" with_little_room whyseq learn few --learner edsm:effort=0 -o out/file
same "file before" "$(ls -A out) $(cat out/file)"

# With job control, a job in the background does not ignore SIGINT.
set -m
mkfifo pipe

# Half an input is no input. Opening the pipe waits until whyseq is reading it.
whyseq convert pipe -o out/file 2>said &
exec 3>pipe
kill -INT $!
exec 3>&-
wait $! && die "an interrupted conversion succeeded"
contains "nterrupted" "$(cat said)"
same "file before" "$(ls -A out) $(cat out/file)"

# Training that would take hours keeps its best model so far. A second thread shows it has begun.
whyseq learn "$runs" --learner recurrent --set epochs=10000 --set networks=2 --threads 2 \
    -o out/model >said 2>&1 &
until (($(find "/proc/$!/task" -mindepth 1 -maxdepth 1 | wc -l) > 1)); do sleep 0.02; done
kill -INT $!
wait $!
contains "best model so far" "$(cat said)"
same 60 "$(whyseq predict out/model few | wc -l)"
