# Sourced by each test of the command. It puts the build on the PATH and moves to an empty folder.
set -euo pipefail
SOURCE_DIR=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
BUILD_DIR=${BUILD_DIR:-$SOURCE_DIR/build}
PATH=$BUILD_DIR:$PATH
export LC_ALL=C.UTF-8
SCRATCH=$(mktemp -d)
trap 'rm -rf "$SCRATCH"' EXIT
cd "$SCRATCH"

die() {
    echo "${BASH_SOURCE[-1]}:${BASH_LINENO[-2]}: $*" >&2
    exit 1
}

# same EXPECTED ACTUAL
same() {
    [[ $1 == "$2" ]] || die "expected [$1] but got [$2]"
}

# contains PART TEXT
contains() {
    [[ $2 == *"$1"* ]] || die "expected [$1] in [$2]"
}

# refuses PART COMMAND...: the command exits 2 with a message that holds PART.
refuses() {
    local part=$1 message status=0
    shift
    message=$("$@" 2>&1 >/dev/null) || status=$?
    [[ $status == 2 ]] || die "expected exit 2 but got $status from: $*"
    contains "$part" "$message"
}

# paste_runs: every run of four steps in an editor where paste needs an earlier copy.
paste_runs() {
    printf '%s\n' {copy,paste,type}\ {copy,paste,type}\ {copy,paste,type}\ {copy,paste,type} |
        sed -E 's/^((type )*)paste/blocked: \1!paste/; t; s/^/pass: /'
}
