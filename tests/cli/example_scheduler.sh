# The example runs from compiling to an explanation that names the faulty function.
source "$(dirname "$0")/../support/recorder.sh"

"$SOURCE_DIR/examples/scheduler/run.sh" > explanation 2> messages || die "$(tail -n 3 messages)"

# The fault shows in exactly the runs that defer two wakeups under one lock.
same "500 0" "$(awk '{
    twice = deferred = 0
    for (i = 3; i <= NF; i++) {
        if ($i == "unlock_scheduler") deferred = 0
        if ($i == "defer_wakeup" && deferred++) twice = 1
    }
    wrong += twice != ($2 == "fail:")
} END { print NR, wrong }' scheduler-runs.txt)"

contains "defer_wakeup" "$(cat explanation)"
contains "unlock_scheduler" "$(cat explanation)"
same "$(cut -d ' ' -f 2 scheduler-runs.txt | tr -d :)" \
    "$(whyseq predict scheduler.json scheduler-runs.txt | cut -f 2)"
