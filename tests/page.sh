# Runs the commands that one page of the manual shows in console blocks.
page=$(realpath "$1")
source "$(dirname "$0")/support/cli.sh"

commands=$(awk '/^```/ { inside = $0 == "```console"; next }
                inside && (continued || sub(/^\$ /, "")) { print; continued = /[\\|]$/ }' "$page")
[[ $commands ]] || die "$page shows no commands"
tar -C "$SOURCE_DIR" --exclude node_modules -c examples | tar -x
bash -e -c "$commands" </dev/null >output 2>&1 || die "$page: $(tail -5 output)"
