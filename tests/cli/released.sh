# Every model file that a release has written still opens and predicts as it did.
source "$(dirname "$0")/../support/cli.sh"

paste_runs >runs.txt
for model in "$SOURCE_DIR"/tests/released/*/*.json; do
    same "$(cat "${model%.json}.verdicts")" "$(whyseq predict "$model" runs.txt | cut -f 2 | cut -c 1 | tr -d '\n')"
done
