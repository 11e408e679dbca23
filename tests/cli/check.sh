# check and diff: output, exit status, and what they say of models that they cannot search.
source "$(dirname "$0")/../support/cli.sh"
source "$SOURCE_DIR/tests/support/clipboard.sh"

# The output, then the exit status.
outcome() {
    local status=0
    "$@" 2>/dev/null || status=$?
    echo "exit $status"
}

clipboard_runs open copy clear paste undo >new.txt
# In the old build, undo was always available.
clipboard_runs open copy clear paste | sed 'p; s/open/undo/g' >old.txt
for build in old new; do
    whyseq learn $build.txt -o $build.json 2>/dev/null
done
whyseq learn new.txt --learner lstar --set teacher=rules -o automaton.json 2>/dev/null
whyseq learn new.txt --learner svm --set tune=false -o svm.json 2>/dev/null
whyseq learn new.txt --learner ensemble --set members=regex,svm:tune=false -o both.json 2>/dev/null

for model in new.json automaton.json; do
    same $'pass: clear copy paste\nexit 1' "$(outcome whyseq check $model --never 'clear .* paste')"
    same "exit 0" "$(outcome whyseq check $model --never 'clear [^copy]* paste' --never undo)"
done
refuses "no event Paste" whyseq check new.json --never Paste
refuses "--never PATTERN" whyseq check new.json
refuses "cannot tell" whyseq check new.json --never 'clear paste' --states 1
refuses "--learner lstar --set teacher=svm" whyseq check svm.json --never undo
refuses "--rules-only" whyseq check both.json --never undo
same "exit 0" "$(outcome whyseq check both.json --never undo --rules-only)"

changes=$(outcome whyseq diff old.json new.json)
contains $'Rules gained:\n  + undo is ' "$changes"
contains $'  undo\n    before: pass\n    after:  blocked at step 1' "$changes"
contains "exit 1" "$changes"
[[ $changes != *"Rules lost"* ]] || die "the rule on paste did not change"
contains '"rules_lost":["undo' "$(outcome whyseq diff new.json old.json --json | tr -d ' \n')"
same $'The models agree on every run.\nexit 0' "$(outcome whyseq diff new.json new.json)"
contains "exit 0" "$(outcome whyseq diff new.json automaton.json)"
refuses "the second model" whyseq diff new.json svm.json

grep -v undo old.txt | whyseq learn -o smaller.json 2>/dev/null
contains $'Events lost:\n  - undo' "$(outcome whyseq diff old.json smaller.json)"
