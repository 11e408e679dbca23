/* Runs in every format. Whatever is read must also survive each format that loses nothing. */
#include "fuzz/harness.h"
#include "support/json_oracle.h"
#include "support/round_trip.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    assert_tokens_agree_with_jansson((const char *)data, size);
    g_auto(FuzzedFile) file = fuzzed_file_new(data, size);
    whyseq_error *error = nullptr;
    g_autoptr(Dataset) runs = try_runs_from_input(file.input, file.settings, &error);
    if (check_outcome(runs, &error))
        assert_round_trips(runs);
    return 0;
}
