# Checks the links in the docs, the generated reference and the completions.
source "$(dirname "$0")/../support/cli.sh"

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
