#!/usr/bin/env bash
# The whole loop on TodoMVC in Chromium: explore, explain, generate, run and shrink.
# usage: check.sh [RUNS]    Needs node, npm, chromium and a build of whyseq.
set -euo pipefail
cd "$(dirname "$0")"
PATH=${BUILD_DIR:-$PWD/../../build}:$PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

npm ci --no-audit --no-fund --loglevel error
npm run --silent lint

whyseq explore --run 'node runner.js' --events "$(<events.txt)" --budget "${1:-400}" -o "$work/runs.txt"
whyseq learn "$work/runs.txt" -o "$work/model.json"
whyseq explain "$work/model.json" >"$work/rules.txt"
head -12 "$work/rules.txt" | cut -c -160
whyseq generate --model "$work/model.json" --cover adjacent:2 --length 10 --to jsonl -o "$work/suite.jsonl"
node runner.js <"$work/suite.jsonl" | whyseq convert --from jsonl -o "$work/results.txt"

tests=$(wc -l <"$work/results.txt")
passed=$(grep -c 'pass:' "$work/results.txt")
pairs=$(awk '{ for (i = 2; i < NF && $(i + 1) !~ /^!/; i++) print $i, $(i + 1) }' "$work/results.txt" | sort -u | wc -l)
shrunk=$(whyseq shrink --run 'node runner.js' <<<'add toggle1 filterAll destroy2 edit1 toggle1 add')
echo "$passed of $tests tests ran to their end, and covered $pairs pairs; shrunk to: $shrunk"

# So few runs do not teach everything, but tests drawn uniformly at random almost never finish.
((passed * 100 >= tests * 60 && pairs >= 120))
[[ $shrunk == 'blocked: edit1 !toggle1' ]]
