# However a program ends, forks or is interrupted, its run holds every event.
source "$(dirname "$0")/../support/recorder.sh"
cc -finstrument-functions -pthread -o endings "$PROGRAMS/endings.c" "${RECORDER[@]}"

same "unknown: main before after" "$(recorded -- ./endings return)"
same "fail: main before" "$(recorded -- ./endings segv)"
contains "was killed by SIGSEGV" "$(cat messages)"
same "fail: main before" "$(recorded -- ./endings kill)"
contains "was killed by SIGKILL" "$(cat messages)"
same "unknown: main before" "$(recorded -- ./endings _exit)"
same "unknown: main before jump after" "$(recorded -- ./endings longjmp)"
same "unknown: main before in_child after" "$(recorded -- ./endings fork)"
same "unknown: main before main before after" "$(recorded -- ./endings exec)"

# The first broken assertion marks the last kept event, and changes nothing else.
same "fail: main !before after" "$(recorded -- ./endings assert)"
contains "endings.c:" "$(cat messages)"
same "fail: !main after" "$(recorded --exclude before -- ./endings assert)"
same "fail: after" "$(recorded --include after -- ./endings assert)"

# More sites than 16 bits can number are fine if few enough are kept.
same "unknown: in:n=7 in:n=69999 after" \
    "$(recorded --include '*=7' --include '*=69999' --include after -- ./endings values)"
refuses "--exclude can drop" whyseq record -o runs -- ./endings values

# The mark is right on each side of the place where a long line is cut into pieces.
for calls in 37447 37448 37449 37450 100000; do
    expected="fail: main $(seq "$calls" | sed 's/.*/before/' | paste -sd ' ') !before after"
    [[ $expected == "$(recorded -- ./endings repeat "$calls")" ]] || die "$calls calls differ"
done

# Each of eight threads or processes keeps all its events, in its own order.
for way in threads children; do
    same "160001 160000 0" "$(recorded -- ./endings $way | tr ' ' '\n' | awk -F= '
        $1 == "before" { calls++ }
        /^in:/ { values++; wrong += $2 != seen[$1]++ % 100 }
        END { print calls, values, wrong }')"
done

# So does each program of a pipeline, though the first starts out alone.
same 600006 "$(recorded -- sh -c './endings repeat 300000 | ./endings repeat 300000' |
    awk '{ print NF - 1 }')"

recorded -- ./endings alarms | tr ' ' '\n' > words
same "$(cat output)" "$(grep -c in_child words) $(grep -c on_alarm words)"

# A grandchild that holds the output open neither delays the run nor outlives it.
same "fail: main before leave_grandchild" "$(recorded --timeout 2 --judge true -- ./endings hang)"
contains "timed out" "$(cat messages)"
eventually has_ended "$(sed -n 's/^grandchild //p' messages)"
same "pass: main before leave_grandchild after" "$(recorded --judge true -- ./endings abandon)"
eventually has_ended "$(sed -n 's/^grandchild //p' messages)"

# Stopping whyseq ends the program and all that it started, and records nothing.
: > messages
whyseq record -o stopped -- ./endings hang 2> messages &
eventually grep -qs grandchild messages
refuses "none was recorded" whyseq record -o stopped --time-limit 0.2 -- ./endings hang
grandchild=$(sed -n 's/^grandchild //p' messages)
program=$(awk '{ print $5 }' "/proc/$grandchild/stat")
disown
kill -KILL $!
eventually has_ended "$program"
eventually has_ended "$grandchild"
same "" "$(cat stopped)"

# Ctrl-C keeps the runs that had ended.
printf '%s\n' return hang return > tests
whyseq record -o interrupted --tests tests -- ./endings 2> interrupted.log &
eventually grep -qs grandchild interrupted.log
kill -INT $!
wait $!
same "tests:1 unknown: main before after" "$(cat interrupted)"
contains "2 of the 3 tests were not recorded" "$(cat interrupted.log)"

# A full buffer or disk is reported.
same "unknown: main before after" "$(recorded --buffer 3 -- ./endings return)"
refuses "the run has 3 events, and there is room for 2" \
    whyseq record -o full --buffer 2 -- ./endings return
same "" "$(cat full)"
same "fail: main before before" "$(recorded --buffer 3 --timeout 1 -- ./endings spin)"
contains "only the first 3 of its" "$(cat messages)"
refuses "No space left" whyseq record -o /dev/full -- ./endings return
head -c 102390 /dev/zero | tr '\0' '\n' | tee limited > limited.before
(ulimit -f 100 && refuses "cannot append to limited" whyseq record -o limited -- ./endings return)
cmp limited limited.before
