# clipboard_runs OTHER COPY CLEAR PASTE [UNDO]: every run of four of these words, labelled. PASTE
# needs COPY since the last CLEAR. UNDO, if given, is one more event, which is never available.
clipboard_runs() {
    WORDS=$(printf '%s\n' "$@") awk 'BEGIN {
        count = split(ENVIRON["WORDS"], words, "\n")
        for (code = 0; code < count ^ 4; code++) {
            line = ""; copied = 0; blocked = 0
            for (step = 0; step < 4; step++) {
                event = int(code / count ^ step) % count + 1
                stops = !blocked && (event == 5 || (event == 4 && !copied))
                line = line " " (stops ? "!" : "") words[event]
                blocked += stops
                copied = event == 2 || (copied && event != 3)
            }
            print (blocked ? "blocked:" : "pass:") line
        }
    }'
}
