# Input past a limit is refused by name, in 1 GB of memory, even when it has no end.
source "$(dirname "$0")/../support/cli.sh"

# AddressSanitizer reserves terabytes, and is too slow for the largest inputs.
sanitized=$(grep -c __asan_init "$(command -v whyseq)" || true)
((sanitized)) || ulimit -v 1000000

# endless START REPEATED: one line without end.
endless() {
    printf '%s' "$1"
    yes -- "$(for _ in {1..500}; do printf '%s' "$2"; done)" | tr -d '\n'
}
numbered() {
    printf '%s\n' "$1"
    seq -f "$2" 1 1e9
}
# refuses_input PART COMMAND...: whyseq refuses what the command writes.
refuses_input() {
    refuses "$1" whyseq convert <("${@:2}" 2>/dev/null)
}

too_many="65,535 distinct events; so many usually means ids or timestamps"
refuses_input "$too_many" numbered "" "pass: e%.0f"
refuses_input "$too_many" numbered "id,events" "t,e%.0f"
refuses_input "$too_many" numbered "case,event" "t,e%.0f"
refuses_input "$too_many" numbered "" '{"events":["e%.0f"]}'
refuses_input "$too_many" numbered "[" '{"ph":"B","ts":1,"name":"e%.0f"},'
refuses_input "$too_many" numbered "" '{"currentElementName":"e_%.0f"}'

longest=$(printf 'x%.0s' {1..4096})
same "pass: $longest" "$(echo "pass: $longest" | whyseq convert)"
refuses_input "4 KiB" echo "pass: x$longest"
refuses_input "4 KiB" echo "x$longest pass: a"
refuses_input "4 KiB" printf 'id,events\nt,%s\n' "x$longest"
refuses_input "4 KiB" printf '{"events":["%s"]}\n' "x$longest"
refuses_input "4 KiB" endless "pass: " x
refuses_input "nested past the limit" endless '{"traceEvents":[' "["

((sanitized)) && exit 0
refuses_input "100 million events" endless "pass:" " a"
refuses_input "256 MB" endless $'id,events\nt,' "a "
refuses_input "256 MB" endless $'id,events\nt,"' "a "
refuses_input "256 MB" endless '{"events":[' '"a",'
refuses_input "not enough memory" endless '{"suites":[' '{},'
refuses "not enough memory" whyseq predict /dev/zero

# Within the limits, memory may run out first. That is an error too, never an abort.
(
    ulimit -v 150000
    refuses_input "not enough memory" numbered "case,event" "%.0f,a"
    refuses "not enough memory" whyseq convert /dev/null --verdicts <(numbered id,result %.0f,ok)
    refuses "not enough memory" whyseq convert --encoding LATIN1 <(yes é | head -c 60M)
)
