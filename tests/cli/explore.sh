source "$(dirname "$0")/../support/cli.sh"
cp "$SOURCE_DIR"/examples/suites/* .

# explore RUNNER ARGUMENTS...: what explore says. Results are appended to the file `runs`.
explore() {
    whyseq explore --events copy,paste,clear,type --length 6 --learner rules -o runs --run "$@" 2>&1
}

# A killed exploration loses nothing, and resumes.
mkfifo eleventh
whyseq explore --events copy,paste,clear,type --length 6 -o runs --run '
    for n in $(seq 10); do read -r line; echo "$line" | ./editor-runner.sh; done
    read -r line; echo >eleventh; exec sleep 60' &
read -r <eleventh
kill -KILL $!
wait $! 2>/dev/null || true
cp runs first
same 10 "$(wc -l <first)"
contains "executed 50 runs after 10 resumed" "$(explore ./editor-runner.sh --budget 60 --jobs 3 --save-model model)"
same "$(<first)" "$(head -10 runs)"
same 60 "$(wc -l <runs)"
contains "paste needs copy since the last clear" "$(whyseq explain model)"
contains "executed 0 runs" "$(explore ./editor-runner.sh --budget 60)"

# Events from earlier runs and from a graph.
same 3 "$(whyseq explore --run ./editor-runner.sh --budget 3 first 2>/dev/null | wc -l)"
whyseq explore --run ./editor-runner.sh --budget 25 --graph dialog.dot --learner rules >walks 2>/dev/null
contains "repaired 0 tests" "$(whyseq generate --graph dialog.dot --repair walks 2>&1 >/dev/null)"

# L*.
said=$(whyseq explore --run ./editor-runner.sh --events copy,paste,clear --learner lstar \
    --set tests=200 -o queries --save-model automaton 2>&1)
contains "L* learned 3 states" "$said"
same $'blocked\npass' "$(printf 'copy clear paste\ncopy paste\n' | whyseq predict automaton | cut -f2)"
for learner in "lstar:tests=200" "lstar --set lstar.tests=200" "lstar:tests=200 --set tests=5"; do
    read -ra words <<<"$learner"
    whyseq explore --run ./editor-runner.sh --events copy,paste,clear --learner "${words[@]}" \
        --save-model again >/dev/null 2>&1
    cmp automaton again
done
refuses "no setting 'bogus'" whyseq explore --run ./editor-runner.sh --events copy \
    --learner rules:bogus=1 -o unspent
[[ ! -e unspent ]] || die "runs were spent on a mistyped learner"

# A runner that misbehaves once is restarted; one that always does ends the exploration.
# misbehaves COMMAND REPORT [TIMEOUT]
misbehaves() {
    rm -f runs tried
    said=$(explore "if [ -e tried ]; then exec ./editor-runner.sh; fi; touch tried; $1" --budget 3 --timeout "${3:-60}")
    contains "$2" "$said"
    contains "0 unknown" "$said"
}
misbehaves 'read -r line; exit 3' "exited with status 3"
misbehaves 'sleep 60' "hung past --timeout" 2
misbehaves 'echo Starting up; cat' '"Starting up" instead of an answer'
misbehaves 'read -r line; printf "%s\n%s\n" "{\"verdict\":\"pass\"}" again; cat' '"again" after its answer'
rm runs
refuses "3 runs in a row unanswered" whyseq explore --events a,b -o runs --run 'exit 1'
same 2 "$(wc -l <runs)"
for step in 0 7 1.5; do
    refuses "step $step, which is out of range" whyseq explore --events a --length 6 \
        --run "while read -r line; do echo '{\"verdict\":\"blocked\",\"step\":$step}'; done"
done
for file in runs new; do
    refuses "would replace the runs" whyseq explore --events a --run cat -o $file --save-model ./$file
done
refuses "--run" whyseq explore --events a
refuses "no events" whyseq explore --run cat
refuses "no learner" whyseq explore --run cat --events a --learner nonesuch

# Shrinking.
cat >bad <<'END'
crash fail: type type copy clear save copy type paste type undo undo !save type
blocked: copy paste type clear save !paste
fail: type save
END
said=$(whyseq shrink --run ./editor-runner.sh bad -o short 2>&1)
same $'crash fail: copy paste undo !save\nblocked: !paste' "$(<short)"
contains "bad:3: not confirmed" "$said"
refuses "nothing to shrink" whyseq shrink --run ./editor-runner.sh - <<<'pass: a'
