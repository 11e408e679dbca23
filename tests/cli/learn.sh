# What learn says, and that bad input costs nothing.
source "$(dirname "$0")/../support/cli.sh"

paste_runs >runs.txt
contains "majority baseline" "$(whyseq learn runs.txt -o model.json)"
cp model.json before.json

printf 'pass: a\npas: b\n' >malformed.txt
refuses "malformed.txt:2: 'pas:' is not a verdict" whyseq learn malformed.txt -o model.json
refuses "empty" whyseq learn /dev/null -o model.json
refuses "no labels" whyseq learn -o model.json <<<"a b"
refuses "one class" whyseq learn -o model.json <<<"blocked: a b"
refuses "cannot read absent.txt" whyseq learn absent.txt -o model.json
refuses "no learner 'forest'" whyseq learn runs.txt --learner forest -o model.json
refuses "no setting 'depth'" whyseq learn runs.txt --set depth=3 -o model.json
refuses "seed must be a whole number" whyseq learn runs.txt --seed 1.5 -o model.json
refuses "its own teacher or member" whyseq learn runs.txt --learner lstar \
    --set teacher=ensemble:members=lstar -o model.json
refuses "would replace the runs" whyseq learn runs.txt -o runs.txt
refuses "would replace the runs" whyseq learn -o runs.txt <runs.txt
refuses "-s is not an option here" whyseq learn -seed 3 runs.txt
refuses "--sed is not an option here" whyseq learn --sed 3 runs.txt
refuses "-o MODEL" whyseq learn runs.txt
cmp model.json before.json
same "" "$(find . -name '.whyseq-*')"

head -c 200 model.json >cut.json
refuses "cut.json: the model is damaged" whyseq predict cut.json runs.txt
refuses "not a model" whyseq predict runs.txt runs.txt
sed 's/"version":1/"version":2/' model.json >newer.json
refuses "newer than this whyseq" whyseq predict newer.json runs.txt
sed 's/$/\r/' model.json | whyseq predict - runs.txt >/dev/null

# A link is followed and the mode is kept.
ln -s model.json link.json
chmod 640 model.json
whyseq learn runs.txt --learner regex -o link.json >/dev/null
[[ -L link.json ]] || die "the link was replaced"
same 640 "$(stat -c %a model.json)"
contains '"regex"' "$(cat model.json)"

said=$({ yes 'pass: a b' | head -30 || true; echo 'fail: a b'; } | whyseq learn -o model.json 2>&1)
contains "stdin:31 is fail" "$said"
contains "cannot separate the verdicts" "$said"
contains "No quality is claimed" "$said"
