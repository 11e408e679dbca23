# The exported monitor, compiled, gives predict's verdict and step for every run.
source "$(dirname "$0")/../support/cli.sh"

# runs SEED COUNT FAULT: random runs over awkward names. Event 5 is blocked right after event 4.
runs() {
    awk -v state="$1" -v count="$2" -v fault="$3" '
        function below(bound) { state = (state * 16807) % 2147483647; return state % bound }
        BEGIN {
            split("push|pop|*/|\"a \\\"b\\\" ??/\"|é|<script>", names, "|")
            for (run = 0; run < count; run++) {
                line = ""; verdict = "pass"; depth = lead = event = 0
                for (left = below(25); left > 0; left--) {
                    before = event; event = 1 + below(6); mark = ""
                    depth += (event == 1) - (event == 2 && depth > 0)
                    lead += event <= 3 ? 1 : -1
                    if (fault ~ /guard/ && before == 4 && event == 5 && verdict != "blocked" &&
                        !(fault ~ /stops/ && verdict == "fail")) { verdict = "blocked"; mark = "!" }
                    if (fault ~ /overflow/ && depth == 3 && verdict == "pass") verdict = "fail"
                    line = line " " mark names[event]
                }
                if (fault ~ /leak/ && depth > 1 || fault ~ /diffuse/ && lead > 2 + below(3))
                    verdict = "fail"
                print "run" run " " verdict ":" line
            }
        }'
}

# agrees TRAINING TEST [OPTIONS...]
agrees() {
    whyseq learn "$1" -o model.json --learner rules --no-validate "${@:3}" > /dev/null 2>&1
    whyseq explain model.json --to c > monitor.c
    cc -std=c99 -Wall -Wextra -Wconversion -pedantic -Werror -DRUN_MONITOR_MAIN -o monitor monitor.c
    ./monitor < "$2" > monitored
    # A vote names a step only where it can quote a rule.
    whyseq predict model.json "$2" | awk -F '\t' '{
        print $2 "\t" ($4 == "" || $2 == "fail" && $5 !~ /^fails when/ ? 0 : $4) }' > predicted
    cmp predicted monitored || die "the monitor disagrees on $*"
}

verdicts() {
    cut -f1 monitored | sort -u | xargs
}

whyseq convert "$SOURCE_DIR/examples/gui/todomvc.long.txt" --to runs > long.txt
head -n 600 "$SOURCE_DIR/examples/gui/todomvc.train.txt" > todomvc.txt
agrees todomvc.txt long.txt --set effort=0.2
same "blocked pass" "$(verdicts)"

for fault in overflow leak guard,overflow guard,stops,overflow; do
    runs 1 400 $fault > train.txt
    [[ $fault != guard* ]] || echo 'blocked: "a \"b\" ??/" !é planned' >> train.txt
    { runs 2 400 $fault; printf '# a comment\n\npush push push new\nplanned\n'; } > test.txt
    agrees train.txt test.txt
    contains "fail pass unknown" "$(verdicts)"
done

runs 1 150 diffuse > train.txt
{ runs 2 400 diffuse; cat train.txt; } > test.txt
agrees train.txt test.txt --set boost=true
contains "weighted vote" "$(whyseq explain model.json)"
refuses "has no picture: its failure patterns decide by a vote" whyseq explain model.json --to dot

# Without its main program it calls nothing: no heap, and no library.
cat > target.c <<'C'
#include "monitor.c"
int fails(void)
{
    run_monitor monitor;
    run_monitor_start(&monitor);
    run_monitor_step(&monitor, RUN_EVENT_push);
    return run_monitor_end(&monitor) == RUN_FAIL && *run_monitor_reason(&monitor);
}
C
cc -std=c99 -Wall -Wextra -Werror -ffreestanding -fno-stack-protector -c target.c
same "" "$(nm -u target.o)"
