#!/bin/sh
# From a scheduler with a seeded fault to the rule that points at it. It writes into the current
# folder, and needs whyseq on the PATH and whyseq-record where pkg-config finds it.
set -eu
here=$(dirname "$0")

# The faulty scheduler gives an event for each call. The sound one is the oracle.
${CC:-cc} -g -finstrument-functions -DSEEDED_FAULT -o scheduler-faulty "$here/scheduler.c" \
    $(pkg-config --cflags --libs whyseq-record)
${CC:-cc} -o scheduler-sound "$here/scheduler.c"

awk -f "$here/tests.awk" > scheduler-tests.txt
rm -f scheduler-runs.txt
whyseq record -o scheduler-runs.txt --tests scheduler-tests.txt --jobs 2 --timeout 10 \
    --exclude 'queue_*' --reference ./scheduler-sound -- ./scheduler-faulty 2>&1 | tail -n 4

whyseq learn scheduler-runs.txt -o scheduler.json --learner rules
whyseq explain scheduler.json
