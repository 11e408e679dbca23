# The forms of predict's output, and that it streams the same way however it is divided.
source "$(dirname "$0")/../support/cli.sh"

paste_runs >runs.txt
whyseq learn runs.txt --learner rules -o model.json >/dev/null
printf '%s\n' '# a suite' 'blocked: copy !paste' '"a\tb" pass: type paste' 'copy cut' 'paste cut' >suite.txt

same $'2\tpass\t\n"a\\tb"\tblocked\t2\n4\tunknown\t2\n5\tblocked\t1' \
    "$(whyseq predict model.json suite.txt | cut -f 1,2,4)"
same "suite.txt:2" "$(whyseq predict model.json suite.txt suite.txt | sed -n 5p | cut -f 1)"
whyseq predict model.json --json <suite.txt | sed -E 's/"score":[01]\.[0-9]+/S/' >lines
same '{"id":"2","verdict":"pass",S,"step":null,"event":null,"reason":""}' "$(sed -n 1p lines)"
contains '{"id":"a\tb","verdict":"blocked",S,"step":2,"event":"paste","reason":"paste ' "$(sed -n 2p lines)"
contains '"verdict":"unknown","score":null,"step":2,"event":"cut"' "$(sed -n 3p lines)"

same $'blocked: copy !paste\ncopy cut' "$(whyseq predict model.json suite.txt --drop blocked 2>said)"
contains "dropped 2 of 4" "$(cat said)"
same $'copy cut\nblocked: copy !paste' "$(whyseq predict model.json suite.txt --rank | tail -2)"
refuses "drop must be" whyseq predict model.json suite.txt --drop some

# Many blocks, a line longer than a block, and ever new names.
awk '{ for (i = 0; i < 900; i++) print "case" NR "-" i, $0, "new" NR "-" i }
     NR == 40 { printf "long pass:"; for (i = 0; i < 90000; i++) printf " type"; print " paste" }' \
    runs.txt >large.txt
whyseq predict model.json large.txt --threads 1 >one
same "$(cut -d ' ' -f 1 large.txt)" "$(cut -f 1 one)"
same $'blocked\t90001' "$(grep ^long one | cut -f 2,4)"
whyseq predict model.json --threads 4 <large.txt | cmp - one
parallel --will-cite --pipepart -a large.txt --block 500k --keep-order whyseq predict model.json | cmp - one

# The lines before a bad one are written, and none after it.
sed '50000s/$/ oops:/' large.txt >bad.txt
refuses "bad.txt:50000:" whyseq predict model.json bad.txt --threads 4
same 49999 "$({ whyseq predict model.json bad.txt --threads 4 2>/dev/null || true; } | wc -l)"

# With the format named, each line is answered as it comes.
coproc whyseq predict model.json --from runs --threads 2
echo paste >&"${COPROC[1]}"
read -r -t 60 answer <&"${COPROC[0]}"
contains blocked "$answer"
exec {COPROC[1]}>&-
wait
