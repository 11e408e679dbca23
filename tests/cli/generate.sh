source "$(dirname "$0")/../support/cli.sh"
source "$SOURCE_DIR/tests/support/clipboard.sh"
cp "$SOURCE_DIR"/examples/suites/* .

# report ARGUMENTS...: what generate says on standard error. The suite goes to the file `suite`.
report() {
    whyseq generate "$@" 2>&1 >suite
}

# Events, with a model, and the other formats.
clipboard_runs type copy clear paste >runs
whyseq learn runs -o model --learner rules >/dev/null
said=$(report --model model --cover adjacent:2 --length 6 --report report.json)
contains "adjacent:2: 15 of 16 targets covered" "$said"
contains $'paste needs copy since the last clear\n    clear paste' "$said"
contains '"target": "clear paste"' "$(<report.json)"
same pass "$(whyseq predict model suite | cut -f2 | sort -u)"
same 15 "$(awk '{ for (i = 1; i < NF; i++) print $i, $(i + 1) }' suite | sort -u | wc -l)"
for format in jsonl altwalker; do
    whyseq generate --model model --cover adjacent:2 --length 6 --to $format -o out 2>/dev/null
    same "$(<suite)" "$(whyseq convert out --from $format)"
done
contains "15 of them by the earlier runs" "$(report --model model --extend runs)"
same "" "$(<suite)"
contains "repaired 1 test with 1 edit" "$(report --model model --repair - <<<'type paste')"
same "type copy paste" "$(<suite)"
report --events 'save as, a\,b' --cover events --length 1 >/dev/null
same $'"save as"\nunknown: a,b' "$(LC_ALL=C sort suite)"

refuses "no events" whyseq generate
refuses "adjacent:T" whyseq generate --events a --cover pairs
refuses "from 1 to 8" whyseq generate --events a --cover order:0
refuses "--length of at least 3" whyseq generate --events a --cover array:3 --length 2
refuses "needs --graph" whyseq generate --events a --cover edges
refuses "needs --model or --graph" whyseq generate --repair runs
refuses "150 million" whyseq generate --events "$(seq 1000)" --cover adjacent:3
refuses "replace the input" whyseq generate --extend runs -o runs
refuses "replace the report" whyseq generate --events a -o both --report ./both

# DOT.
said=$(report --graph dialog.dot)
contains "1 dead end, where a test must stop: quit" "$said"
contains $'1 unreachable: no path from the start of the graph leads to it\n    help -> close' "$said"
same 9 "$(awk '{ for (i = 1; i < NF; i++) print $i, $(i + 1) }' suite | sort -u | wc -l)"
same open "$(cut -d' ' -f1 suite | sort -u)"
contains "no path of at most 2 steps" "$(report --graph dialog.dot --length 2)"
contains "9 of 10" "$(iconv -f UTF-8 -t UTF-16 dialog.dot | report --graph - --encoding UTF-16)"
contains "10 of 10" "$(report --graph dialog.dot --start help)"
report --graph dialog.dot --repair - <<<'save quit' >/dev/null
same "open type save close quit" "$(<suite)"
report --graph - <<<'digraph { s -> t [label="GET /a"]; t -> u [label="GET /b"] }' >/dev/null
same '"GET /a" "GET /b"' "$(<suite)"
report --graph - <<<'digraph { t -> u [label=<b | b<br/>x>]; __start0 -> s; s -> t [label="a / y"] }' >/dev/null
same $'a b\na b' "$(<suite)"
contains "2 of 2" "$(report --graph - <<<'graph { a -- b }')"
refuses "stuck before step 3" whyseq generate --graph - --cover random:1 --length 3 <<<'digraph { a -> b }'
refuses "syntax error in line 2" whyseq generate --graph - <<<$'digraph {\n a -> ; }'
refuses "no-break space" whyseq generate --graph - <<<$'digraph { a ->\xc2\xa0b }'
refuses "names nothing" whyseq generate --graph dialog.dot --start nowhere
for empty in '' 'digraph {}' '{"models":[]}' '<EFG><Events/><EventGraph/></EFG>'; do
    refuses "the graph is empty" whyseq generate --graph - <<<"$empty"
done

# GraphWalker.
said=$(report --graph shop.json --to altwalker)
contains "e_Redeem (Checkout.e2): vouchers > 0" "$said"
contains "6 of 6" "$said"
contains '"v_Basket","modelName":"Browse"},{"id":"v0","name":"v_Basket","modelName":"Checkout"},{"id":"e0","name":"e_Pay"' "$(<suite)"
contains "5 of 6" "$(report --graph shop.json --guards avoid)"
! grep -q e_Redeem suite || die "took a guarded edge"
said=$(sed 's/"name": "v_Payment"/"properties": {"blocked": true}/' shop.json | report --graph -)
contains "left out 4 element" "$said"
contains "3 of 3" "$said"
contains 'such as "Basket"' "$(sed '0,/BASKET/s//Basket/' shop.json | report --graph -)"
refuses "startElementId" whyseq generate --graph <(grep -v startElementId shop.json)
refuses "names no vertex" whyseq generate --graph <(sed 's/"targetVertexId": "v1"/"targetVertexId": "v9"/' shop.json)
refuses ":3: malformed JSON" whyseq generate --graph <(head -3 shop.json | head -c -1)

# EFG.
efg() {
    echo '<EFG><Events><Event><EventId>menu</EventId><Initial>true</Initial></Event>
        <Event><EventId>item</EventId><Initial>false</Initial></Event></Events>
        <EventGraph><Row><E>0</E><E>2</E></Row>'"$1"'</EventGraph></EFG>'
}
contains "2 of 2" "$(efg '<Row><E>1</E><E>0</E></Row>' | report --graph -)"
same "menu item menu" "$(<suite)"
refuses ":3: row 2 has 1 cells" whyseq generate --graph <(efg '<Row><E>1</E></Row>')
refuses "has 1 rows" whyseq generate --graph <(efg '')
refuses "must be 0, 1 or 2" whyseq generate --graph <(efg '<Row><E>x</E><E>0</E></Row>')
refuses "whyseq: stdin:1: this XML starts with <graphml>, not <EFG>" whyseq generate --graph - <<<'<graphml/>'
