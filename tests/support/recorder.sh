# Sourced in place of cli.sh by the tests that build programs with the recorder.
source "$(dirname "${BASH_SOURCE[0]}")/cli.sh"
PROGRAMS=$SOURCE_DIR/tests/capture/programs

# Installed and then moved, so that every test also shows that the package is relocatable.
cmake --install "$BUILD_DIR" --component recorder --prefix "$SCRATCH/first" > /dev/null
mv first recorder
PKG_CONFIG_PATH=$(dirname "$(find "$SCRATCH/recorder" -name whyseq-record.pc)")
export PKG_CONFIG_PATH
read -ra RECORDER <<< "$(pkg-config --cflags --libs whyseq-record)"
ulimit -c 0

# recorded ARGUMENTS...: prints the lines that `whyseq record` appends, and keeps its messages.
recorded() {
    rm -f runs
    whyseq record -o runs "$@" > output 2> messages || echo "exit $?: $(cat messages)"
    cat runs
}

# eventually COMMAND...: waits until the command succeeds.
eventually() {
    for _ in {1..1000}; do
        "$@" && return
        sleep 0.02
    done
    die "never happened: $*"
}

has_ended() {
    [[ ! -e /proc/$1 ]] || grep -qs '^State:.Z' "/proc/$1/status"
}
