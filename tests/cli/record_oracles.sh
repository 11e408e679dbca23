# Oracles and files of tests.
source "$(dirname "$0")/../support/recorder.sh"
cc -finstrument-functions -o endings "$PROGRAMS/endings.c" "${RECORDER[@]}"
printf '#!/bin/sh\n./endings return\neval "$1"\n' > program
printf '#!/bin/sh\neval "${2:-$1}"\n' > reference
chmod +x program reference
verdicts() {
    recorded "$@" | sed 's/ main before.*//' | paste -sd ' '
}

same "unknown:" "$(verdicts -- ./program 'cat; exit 1' <<< hello)"
same "hello" "$(cat output)"
same "first unknown: main before after" \
    "$(whyseq record -o - --id first -- ./program 'echo out; echo err >&2' 2> messages)"
contains $'out\nerr' "$(cat messages)"

same "pass:" "$(verdicts --expect-status 3 -- ./endings _exit)"
same "fail:" "$(verdicts --expect-status 0 -- ./endings _exit)"
same "fail:" "$(verdicts --expect-status 0 -- ./endings segv)"

printf 'a\nb\n' > expected
same "pass:" "$(verdicts --expect-output expected -- ./program 'cat expected')"
same "fail:" "$(verdicts --expect-output expected -- ./program 'echo a')"
contains "line 2 of the output differs from expected" "$(cat messages)"
same "fail:" "$(verdicts --expect-output expected -- ./program 'cat expected expected')"
same "fail:" "$(verdicts --expect-output expected -- ./program yes)"
same "fail:" "$(verdicts --expect-output expected --expect-status 1 -- ./program 'cat expected')"
refuses "missing" whyseq record -o runs --expect-output missing -- ./program true

same "pass:" "$(echo a | verdicts --reference ./reference -- ./program cat)"
exec < /dev/null
same "fail:" "$(verdicts --reference ./reference -- ./program 'echo a' 'echo b')"
same "fail:" "$(verdicts --reference ./reference -- ./program 'exit 1' 'exit 0')"
same "unknown:" "$(verdicts --reference ./reference -- ./program true 'kill -SEGV $$')"
contains "the reference was killed by SIGSEGV" "$(cat messages)"
same "pass: main before after" "$(recorded --reference ./endings -- ./endings return)"
refuses "cannot run the reference" whyseq record -o runs --reference ./missing -- ./program true

same "pass:" "$(verdicts --judge 'grep -q a && [ $WHYSEQ_STATUS = 4 ]' -- ./program 'echo a; exit 4')"
same "fail:" "$(verdicts --judge 'grep -q b' -- ./program 'echo a')"
refuses "must exit 0 for pass or 1" whyseq record -o runs --judge ./missing -- ./program true
refuses "64 MiB" whyseq record -o runs --judge true -- ./program yes

# Runs keep the order of their tests, though the first cannot end before the last has run.
printf '%s\r\n' '# a comment' "'until [ -e last ]; do sleep 0.01; done; echo 2'" '' \
    'cat < expected' "'touch last; echo 5'" > tests
echo 2 > 2.out; cp expected 4.out; echo 6 > 5.out
same "tests:2 pass: tests:4 pass: tests:5 fail:" \
    "$(verdicts --tests tests --jobs 2 --timeout 60 --expect-output '{}.out' -- ./program)"
contains "recorded 3 runs: 2 pass, 1 fail, 0 unknown" "$(cat messages)"
same "t:2 fail: t:4 pass: t:5 fail:" "$(verdicts --tests tests --id t \
    --judge '[ "$WHYSEQ_LINE $WHYSEQ_TEST" = "4 cat < expected" ]' -- ./program)"
same "stdin:1 unknown: stdin:2 fail: stdin:3 unknown:" \
    "$(printf './endings %s\n' return segv _exit | verdicts --tests -)"

# A run that is too large is left out, and the others are kept.
printf '%s\n' return longjmp fork _exit > tests
refuses "2 of the 4 tests" whyseq record -o some --tests tests --buffer 3 -- ./endings
same "tests:1 tests:4" "$(cut -d ' ' -f 1 some | paste -sd ' ')"

# Several commands append to one file, whose last line lacked its newline.
printf 'repeat 50000\n%.0s' {1..4} > tests
printf 'pass: a' > shared
for _ in 1 2 3; do
    whyseq record -o shared --tests tests --jobs 2 -- ./endings 2> /dev/null &
done
wait
same "1 2 12 50005" "$(awk '{ print NF }' shared | uniq -c | xargs)"

# Options that it has no use for are accepted, but not offered.
same "unknown:" "$(verdicts --seed 1 --threads 2 -- ./endings return)"
same "  --time-limit" "$(whyseq record --help | grep -oE '^  --(seed|threads|time-limit)')"

refuses "added to the tests" whyseq record -o tests --tests tests -- ./endings
refuses "add -o RUNS" whyseq record -- ./endings return
refuses "nothing to run" whyseq record -o runs
refuses "No such file" whyseq record -o runs -- ./missing
refuses "cannot append to nowhere/runs" whyseq record -o nowhere/runs -- ./program 'touch ran'
[[ ! -e ran ]] || die "the program ran, though its run could not be kept"
refuses "has no tests" whyseq record -o runs --tests /dev/null
refuses "a NUL byte" whyseq record -o runs --tests endings
refuses "takes the place of the program" whyseq record -o runs --tests tests --reference ./reference
refuses "tests:1: not recorded" whyseq record -o runs --tests tests -- true
