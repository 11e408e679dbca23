# Events get their names under both compilers, however the program is built.
source "$(dirname "$0")/../support/recorder.sh"

for compiler in gcc clang; do
    for flags in "-O2 -fPIE -pie" "-fno-pie -no-pie" "-static"; do
        $compiler $flags -finstrument-functions -o endings "$PROGRAMS/endings.c" "${RECORDER[@]}"
        same "unknown: main before jump after" "$(recorded -- ./endings longjmp)"
    done

    # The plugins are likely to be loaded at the same address, one after the other.
    for name in linked one two; do
        $compiler -shared -fPIC -finstrument-functions -DHIDDEN=in_$name -o lib$name.so \
            "$PROGRAMS/library.c"
    done
    $compiler -finstrument-functions -o host "$PROGRAMS/host.c" -L. -llinked "${RECORDER[@]}"
    export LD_LIBRARY_PATH=.
    same "unknown: library_start main library_entry in_linked" "$(recorded -- ./host)"
    same "unknown: in_one in_two in_one in_linked" \
        "$(recorded --include 'in_*' -- ./host ./libone.so ./libtwo.so ./libone.so)"
    unset LD_LIBRARY_PATH

    $compiler -finstrument-functions -fno-exceptions -o shapes "$PROGRAMS/shapes.cpp" "${RECORDER[@]}"
    same "unknown: main shapes::Square::area shapes::twice<int>" "$(recorded -- ./shapes)"
done

for build in "gcc -fsanitize-coverage=trace-pc" "clang -fsanitize-coverage=trace-pc,no-prune" \
    "clang -fsanitize-coverage=trace-pc-guard,no-prune"; do
    $build -g -c "$PROGRAMS/branches.c" "${RECORDER[0]}"
    cc -o branches branches.o "${RECORDER[@]}"
    same "unknown: choose:9" "$(recorded --include 'choose:9' --include '*:11' -- ./branches a)"
    same "unknown: choose:11" "$(recorded --include 'choose:9' --include '*:11' -- ./branches)"
    [[ $(recorded --exclude choose -- ./branches) =~ ^unknown:( main:[0-9]+)+$ ]] || die "$(cat runs)"
    passing=$(recorded -- ./branches)
    same "${passing/unknown/fail}" "$(recorded -- ./branches a b | tr -d '!')"
done

# A sanitizer neither takes the hooks over nor hides the crash.
gcc -g -fsanitize=address -fsanitize-coverage=trace-pc -o branches "$PROGRAMS/branches.c" \
    "${RECORDER[@]}"
same "fail: main:19" "$(recorded --include '*:19' -- ./branches a b c d | sed 's/\( main:19\)*$/\1/')"

gcc -fsanitize-coverage=trace-pc -o branches "$PROGRAMS/branches.c" "${RECORDER[@]}"
contains "unknown: main+0x" "$(recorded -- ./branches)"
contains "lacks source lines" "$(cat messages)"

# A stripped program keeps its events apart by their offsets, which are the same in every run.
gcc -g -finstrument-functions -o endings "$PROGRAMS/endings.c" "${RECORDER[@]}"
strip -o stripped endings
offset() {
    printf 'stripped+0x%x' "0x$(nm endings | awk -v name="$1" '$3 == name { print $1 }')"
}
same "unknown: $(offset main) $(offset before) $(offset after)" "$(recorded -- ./stripped return)"
same 1 "$(grep -c 'lacks symbols' messages)"
objcopy --only-keep-debug endings endings.debug
objcopy --add-gnu-debuglink=endings.debug stripped
same "unknown: main before after" "$(recorded -- ./stripped return)"

strict=(-Wall -Wextra -pedantic -Werror)
for compiler in "gcc -std=c89" "clang -x c++"; do
    $compiler "${strict[@]}" -o by_hand "$PROGRAMS/by_hand.c" "${RECORDER[@]}"
    same "unknown: in:x out:x out:level=-1" "$(recorded -- ./by_hand)"
    same "fail: in:a in:x !out:x out:level=-1" "$(recorded -- ./by_hand a)"
    same 1 "$(./by_hand a 2>&1)"
    $compiler "${strict[@]}" -DWHYSEQ_RECORD_DISABLE -o disabled "$PROGRAMS/by_hand.c" "${RECORDER[0]}"
    same 0 "$(./disabled)"
done
refuses "pkg-config --cflags --libs whyseq-record" whyseq record -o runs -- ./disabled
same "unknown: in:x out:x" "$(recorded --exclude level -- ./by_hand)"
same "unknown: out:x" "$(recorded --include 'out:*' --exclude '*=*' -- ./by_hand)"
same "unknown:" "$(recorded --include none -- ./by_hand)"
contains "dropped them all" "$(cat messages)"

long=$(printf '%04000d' 0)
same "unknown: \"in:\" \"in:a b\\n\" in:$long" \
    "$(recorded --exclude x --exclude level -- ./by_hand '' $'a b\n' "$long")"
same "$(cat runs)" "$(whyseq convert runs --to runs | sed 's/^\(unknown: \)\?/unknown: /')"
refuses "--exclude can drop" whyseq record -o runs -- ./by_hand a "$long$long$long"
refuses "UTF-8" whyseq record -o runs -- ./by_hand a $'\xff'

# A variable left over from another recording leaves the file that it names alone.
head -c 4096 /dev/zero | tee other > other.before
same 1 "$(WHYSEQ_TRACE=0123456789abcdef:other ./by_hand)"
cmp other other.before

mkdir project
cat > project/CMakeLists.txt <<END
cmake_minimum_required(VERSION 4.4)
project(user C)
find_package(whyseq-record REQUIRED)
add_executable(user "$PROGRAMS/by_hand.c")
target_link_libraries(user whyseq-record::whyseq-record)
END
cmake -S project -B project/build -G Ninja -DCMAKE_PREFIX_PATH="$SCRATCH/recorder" > /dev/null
cmake --build project/build > /dev/null
same "unknown: in:x out:x out:level=-1" "$(recorded -- project/build/user)"
