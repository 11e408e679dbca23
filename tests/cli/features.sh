#!/bin/bash
# The features command, and the settings of the learners that use features.
source "$(dirname "$0")/../support/cli.sh"

same $'id,verdict,basic(0),basic(1),basic(2)\n1,pass,1,2,2' \
    "$(echo '0 1 2 1 2 T 5' | whyseq features --features basic)"
same $'id,verdict,x3(a b),x3(b a),x0(1)\n1,unknown,-1,1,1' \
    "$(echo 'b b a' | whyseq features --features x3,x0 --window 1)"
same $'id,verdict,x0(1),x0(2)\n1,pass,0,0' \
    "$(echo 'pass:' | whyseq features --features x0 --set window=2)"

printf '%s\n' 'pass: a a' 'fail: b' 'blocked: !a b' 'a' >runs.txt
same $'+1 1:2\n-1 2:1\n-1 1:1 2:1\n0 1:1' "$(whyseq features runs.txt --features basic --to libsvm)"

echo 'pass: b' >other.txt
contains $'\nother.txt:1,pass,0,1' "$(whyseq features runs.txt other.txt --features basic)"
same '+1 2:1' "$(whyseq features other.txt --like runs.txt --features basic --to libsvm)"
refuses 'runs.txt:1: the event a has no columns' whyseq features runs.txt --like other.txt

# Names and ids stay text.
same $'id,verdict,"basic(=a,b)"\n"""=1+1""",pass,1' \
    "$(echo '=1+1 pass: =a,b' | whyseq features --features basic)"

whyseq features "$SOURCE_DIR/examples/gui/todomvc.long.txt" --features pairwise --to libsvm -o gui.svm
contains 'optimization finished' "$(svm-train gui.svm gui.model)"

refuses 'choose among basic,pairwise' whyseq features runs.txt --features x5
refuses 'csv or libsvm' whyseq features runs.txt --to xml
refuses window whyseq features runs.txt --window 0
seq 5000 | xargs -s 100000 echo pass: >wide.txt
refuses 'too many to list every pair' whyseq features wide.txt
same 5002 "$(whyseq features wide.txt --features basic | awk -F, 'NR == 1 {print NF}')"

refuses 'no features called "x5"' whyseq learn runs.txt -o model --learner svm --features x5
refuses "ensemble.members: there is no learner 'svn'" \
    whyseq learn runs.txt -o model --learner ensemble --set members=svn,net
contains 'selected the 50 of' "$(whyseq learn "$SOURCE_DIR/examples/gui/todomvc.long.txt" -o model \
    --learner svm --set columns=50 2>&1)"
