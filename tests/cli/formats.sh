# Choosing a format, encodings, and verdicts that come from outside the file.
source "$(dirname "$0")/../support/cli.sh"
cp "$SOURCE_DIR"/examples/formats/* .

# Every format is told by its extension, and also by its content alone.
for file in results.csv events.csv results.jsonl playwright.json; do
    same "$(whyseq convert "$file" 2>/dev/null)" "$(whyseq convert <"$file" 2>/dev/null)"
done
same "altwalker fail: e_Copy !e_Paste
graphwalker unknown: e_Open e_Copy
guitar unknown: e1 e7
trace unknown: main enqueue flush" "$(whyseq convert altwalker.json graphwalker.txt guitar.tst trace.json)"
same "e1 e7" "$(whyseq convert <guitar.tst)"

for file in results.csv results.jsonl playwright.json guitar.tst; do
    mkdir -p wide
    iconv -f UTF-8 -t UTF-16 "$file" >"wide/$file"
    refuses "--encoding UTF-16" whyseq convert "wide/$file"
    same "$(whyseq convert "$file")" "$(whyseq convert "wide/$file" --encoding UTF-16)"
done
iconv -f UTF-8 -t WINDOWS-1252 results.csv >windows.csv
refuses "windows.csv:4: the text is not UTF-8" whyseq convert windows.csv
same "$(whyseq convert results.csv)" "$(whyseq convert windows.csv --encoding WINDOWS-1252)"
refuses "check --encoding" whyseq convert results.csv --encoding NO-SUCH

echo "a b" >good
echo "b a" >bad
same $'pass: a b\nfail: b a' "$(whyseq convert good bad --verdict pass --verdict ./bad=fail)"
refuses "names no input file" whyseq convert good bad --verdict bda=fail
contains "bad=fail does not apply to good" "$(whyseq convert good --verdict bad=fail 2>&1)"
refuses "contradicts" whyseq convert good --verdict pass --verdict fail
refuses "own verdict is blocked" whyseq convert results.csv --verdict pass

printf 'case,event\nA,x\nB,y\nC,z\n' >log.csv
printf 'Labels\nBlockId;Broken\nA;0\nB;1\n' >labels.txt
labelled=(--verdicts labels.txt --verdict-column broken --fail-value 1)
same $'A pass: x\nB fail: y\nC unknown: z' "$(whyseq convert log.csv "${labelled[@]}" 2>notes)"
contains "1 runs are not in it" "$(cat notes)"
refuses "none of its 2 ids" whyseq convert good "${labelled[@]}"
printf 'id,verdict\nA,pass\nA,fail\n' >twice.csv
refuses "twice.csv:3: 'A' has two verdicts" whyseq convert log.csv --verdicts twice.csv

# A guess that could be wrong is never silent.
contains "in order of time" "$(whyseq convert events.csv 2>&1)"
contains "only spaces separate" "$(printf 'id,events\nt,"[a,b]"\n' | whyseq convert 2>&1)"
contains "taken as the header" "$(printf 't1,open\nt2,steps\nt3,a\n' | whyseq convert --from csv 2>&1)"
contains "spaces around" "$(echo '{"events":[" a"]}' | whyseq convert 2>&1)"
contains "every other step" "$(printf '{"currentElementName":"%s"}\n' a b | whyseq convert 2>&1)"

# No cell of ours starts a formula.
printf '%s\n' '=1+1 fail: =cmd() a' '@x pass: -a' >formulas
same 0 "$(whyseq convert formulas --to csv | grep -cE '(^|,)"?[-=+@]')"

printf '%s\n' 'pass: <script> =cmd() "\""' 'blocked: */ !"pass:"' >hostile
for format in csv tsv jsonl gui; do
    same "$(cat hostile)" "$(whyseq convert hostile --to $format | whyseq convert)"
done
for format in abbadingo stamina; do
    same $'pass: <script> =cmd() "\\""\nfail: */ "pass:"' \
        "$(whyseq convert hostile --to $format | whyseq convert)"
done
