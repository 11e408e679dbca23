# Event names stay text in every form, and grep finds just the runs that a model rejects.
source "$(dirname "$0")/../support/cli.sh"
source "$SOURCE_DIR/tests/support/clipboard.sh"

# Every run, with and without an id, a verdict and a mark; ids that look like events; comments.
spell_variously() {
    sed 's/^[a-z]*: //' "$1"
    sed 's/^/paste /; s/ /\t /' "$1"
    sed 's/^blocked:/"my test"  FAILED:/; s/$/ \r/' "$1" | tr -d '!'
    sed 's/^/# /' "$1"
    sed 's/^[a-z]*:/#/' "$1"
}

grep_agrees() {
    local model=$1 expected line
    whyseq explain "$model" --to regex >expressions 2>/dev/null
    expected=$(whyseq predict "$model" various.txt --no-reasons | cut -f2 | grep -n blocked | cut -d: -f1)
    [[ $expected ]] || die "nothing is blocked"
    same "$expected" "$(grep -nE -f expressions various.txt | cut -d: -f1)"
    same "$expected" "$(while IFS= read -r line; do grep -nP -e "$line" various.txt; done \
        <expressions | cut -d: -f1 | sort -nu)"
}

try_names() {
    clipboard_runs "$@" >runs.txt
    spell_variously runs.txt >various.txt
    whyseq learn runs.txt --learner regex -o regex.json 2>/dev/null
    whyseq learn runs.txt --learner rules -o rules.json 2>/dev/null
    whyseq learn runs.txt --learner lstar --set teacher=rules -o automaton.json 2>/dev/null
    for model in regex.json rules.json automaton.json; do
        grep_agrees $model
    done
}

try_names '"save as"' save '"save\\as é"' paste
try_names '"pass:"' '=cmd()' '"\""' '<script>' '*/'

for model in regex.json rules.json automaton.json; do
    for form in dot svg html; do
        output=$(whyseq explain $model --to $form)
        [[ $output != *"<script"* ]] || die "markup got through in $form"
    done
    svg=$(whyseq explain $model --to svg)
    for name in '&lt;script&gt;' '=cmd()' '&quot;\&quot;&quot;' '*/'; do
        contains "$name" "$svg"
    done
    json=$(whyseq explain $model --to json)
    for name in '<script>' '=cmd()' '\"' '*/' 'pass:'; do
        contains "\"event\": \"$name\"" "$json"
    done
    same 'pass: =cmd() "pass:" <script>' \
        "$(whyseq check $model --never '"pass:" <script>' 2>/dev/null || true)"
done
whyseq explain rules.json --to c -o monitor.c
cc -std=c17 -Wall -Werror -Wno-unused-function -fsyntax-only monitor.c

echo 'blocked: =cmd() !<script>' >>runs.txt
page=$(whyseq eval runs.txt --learner regex --to html)
contains '!&lt;script&gt;' "$page"
[[ $page != *"<script"* ]] || die "markup got through in eval's report"
