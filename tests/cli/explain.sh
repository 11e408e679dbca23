# The forms of an explanation.
source "$(dirname "$0")/../support/cli.sh"
source "$SOURCE_DIR/tests/support/clipboard.sh"

clipboard_runs open copy clear paste >runs.txt
whyseq learn runs.txt --learner regex -o regex.json 2>/dev/null
whyseq learn runs.txt --learner lstar --set teacher=regex -o automaton.json 2>/dev/null
whyseq learn runs.txt --learner svm --set tune=false -o svm.json 2>/dev/null
whyseq learn runs.txt --learner ensemble --set members=regex,svm:tune=false -o both.json 2>/dev/null

text=$(whyseq explain regex.json)
contains "The rules account for 100.0% of the blocked runs." "$text"
contains "1. a run is blocked when it matches ^ [^copy]* paste" "$text"
contains "0 exceptions (precision 100.0%); coverage" "$text"
contains "example: copy clear !paste" "$text"
same "2. a run is blocked when it matches clear [^copy]* paste" \
    "$(whyseq explain regex.json --rule 2 | sed -n 1p)"
refuses "there is no rule 3" whyseq explain regex.json --rule 3
contains "Its automaton has 3 states." "$(whyseq explain automaton.json)"
contains "--learner rules" "$(whyseq explain svm.json)"

json=$(whyseq explain regex.json --to json | tr -d ' \n')
contains '"coverage":{"blocked":1.0}' "$json"
contains '"event":"paste","held":' "$json"
contains '"example":["copy","clear","paste"]' "$json"

# Parallel edges are merged, and loops that say nothing are left out.
same 3 "$(whyseq explain automaton.json --to dot | grep -c -- '->')"
contains "2 busiest states" "$(whyseq explain automaton.json --to dot --states 2)"
same 2 "$(whyseq explain regex.json --to svg | grep -c '>blocked</text>')"

# A model of one automaton is drawn whole, even where it has a rule for each failing state.
sed -E 's/^[a-z]+:/pass:/; s/!//; /copy$/s/^pass/fail/' runs.txt |
    whyseq learn --learner edsm -o merged.json 2>/dev/null
contains "A run fails if it ends in a red state." "$(whyseq explain merged.json --to dot)"
refuses "leave out --rule" whyseq explain merged.json --to dot --rule 1

# In a large automaton, steps without an arrow are written inside their states.
awk 'BEGIN { for (code = 1; code < 2048; code++) {
    line = ""
    for (rest = code; rest > 1; rest = int(rest / 2)) line = line (rest % 2 ? " a" : " b")
    print (line ~ /a . . . .$/ ? "fail:" : "pass:") line } }' |
    whyseq learn --learner edsm -o large.json 2>/dev/null
picture=$(whyseq explain large.json --to dot)
contains "Its automaton has 32 states." "$(whyseq explain large.json)"
same 64 $(($(grep -c -- '->' <<<"$picture") + $(grep -o '→' <<<"$picture" | wc -l)))
(($(grep -c -- '->' <<<"$picture") <= 41)) || die "too many arrows"

for form in regex dot svg c; do
    refuses "--learner rules" whyseq explain svm.json --to $form
done
contains "only the \`regex\` part" "$(whyseq explain both.json --to dot 2>&1 >/dev/null)"

for model in regex automaton svm both; do
    whyseq explain $model.json --to html -o $model.html
    contains "Which events get blocked" "$(cat $model.html)"
done
same 3 "$(grep -c '^<svg' regex.html)"
# A saved plot is the one on the page, and the page needs nothing from elsewhere.
sed -n 's/.*"blocked-events.svg" href="data:image\/svg+xml;base64,\([^"]*\)".*/\1/p' regex.html |
    base64 -d >saved.svg
contains "Share of tries" "$(cat saved.svg)"
contains "$(cat saved.svg)" "$(cat regex.html)"
same "" "$(grep -oE '<script|<link|src=|url\(|href="[^d]' regex.html || true)"

without_dot() {
    PATH=/nonexistent "$BUILD_DIR/whyseq" "$@"
}
refuses "graphviz" without_dot explain regex.json --to svg
contains "No picture: drawing needs Graphviz" "$(without_dot explain regex.json --to html)"

page=$(whyseq eval runs.txt --learner regex,svm:tune=false --to html)
contains "recorded blocked" "$page"
contains "Suspect labels" "$page"
contains "Learning curves" "$(whyseq eval runs.txt --learner regex --counts 50,100 --to html)"
contains "training runs" "$(whyseq eval runs.txt --learner regex --counts 50 --to svg)"
cp runs.txt '<b>.txt'
page=$(whyseq eval runs.txt '<b>.txt' --learner regex --transfer files --to html)
contains ">&lt;b&gt;.txt</text>" "$page"
