# Runs the commands that the docs show in console blocks, and checks the generated reference.
source "$(dirname "$0")/../support/cli.sh"

commands_in() {
    awk '/^```/ { inside = $0 == "```console"; next }
         inside && (continued || sub(/^\$ /, "")) { print; continued = /[\\|]$/ }' "$1"
}

commands_run=0
for page in "$SOURCE_DIR"/{README.md,docs/*.md,docs/*/*.md}; do
    commands=$(commands_in "$page")
    [[ $commands ]] || continue
    folder=$(mktemp -d -p .)
    tar -C "$SOURCE_DIR" --exclude node_modules -c examples | tar -C "$folder" -x
    (cd "$folder" && bash -e -c "$commands" </dev/null >output 2>&1) ||
        die "$page: $(tail -5 "$folder/output")"
    commands_run=$((commands_run + $(wc -l <<<"$commands")))
done
((commands_run > 10)) || die "found only $commands_run commands"

for page in "$SOURCE_DIR"/{README.md,docs/*.md,docs/*/*.md}; do
    for link in $(grep -oP '\]\(\K(?!http)[^)# ]+' "$page" || true); do
        [[ -e $(dirname "$page")/$link ]] || die "$page links to $link, which is missing"
    done
done

cmp "$BUILD_DIR/reference/commands.md" "$SOURCE_DIR/docs/commands.md" || die "run: make reference"
zsh -n "$BUILD_DIR/reference/_whyseq"
source "$BUILD_DIR/reference/whyseq.bash"
completions() {
    COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
    _whyseq whyseq "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    echo "${COMPREPLY[*]}"
}
same predict "$(completions whyseq pre)"
same --rank "$(completions whyseq predict model --ra)"
same "rules recurrent regex" "$(completions whyseq learn --learner r)"
