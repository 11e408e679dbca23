# eval and stats through the command.
source "$(dirname "$0")/../support/cli.sh"

paste_runs >runs.txt
printf '%s\n' 'pass: copy paste' 'blocked: type !paste' 'blocked: !paste type' 'pass: paste' >test.txt

same $'learner,train,test,runs,accuracy,baseline,precision,recall\nrules,all,test.txt,4,0.75,0.5,0.666667,1' \
    "$(whyseq eval runs.txt --test test.txt --learner rules --to csv | cut -d , -f 1-3,6,8,10-12)"
contains "test.txt:4 is pass but predicted blocked" "$(whyseq eval runs.txt --test test.txt --learner rules)"
contains '"runs": 81' "$(whyseq eval runs.txt --learner rules,regex --to json)"
same $'train,trials\n20%,3\n50%,3' \
    "$(whyseq eval runs.txt --learner rules --shares 20,50 --repeats 3 --to csv | cut -d , -f 2,4)"
same 5 "$(whyseq eval runs.txt test.txt --learner rules --transfer files --to csv | wc -l)"
notes() {
    { whyseq eval runs.txt --learner rules "$@" >/dev/null; } 2>&1
}
contains "--folds has no effect" "$(notes --test test.txt --folds 3)"
contains "--folds has no effect" "$(notes --shares 50 --folds 3)"
contains "--test-count has no effect" "$(notes --test test.txt --counts 20 --test-count 2)"
same "" "$(notes --folds 3)$(notes --test test.txt)$(notes --counts 20 --test-count 2)"
refuses "leaves no run to test" whyseq eval runs.txt --shares 100
refuses "leaves no run to test" whyseq eval runs.txt test.txt --transfer files --shares 100
refuses "shares is empty" whyseq eval runs.txt --shares ''
refuses "counts must be numbers from 1 to 81" whyseq eval runs.txt --counts 200
refuses "would replace the input" whyseq eval runs.txt --test test.txt -o test.txt
refuses "no labels" whyseq eval runs.txt --test - <<<"copy paste"

stats=$(whyseq stats runs.txt test.txt)
contains "runs: 85 (43 pass, 0 fail, 42 blocked, 0 unknown)" "$stats"
contains "contradictions: 1" "$stats"
contains '"best_accuracy": 1.0' "$(whyseq stats runs.txt --json)"
