#include "formats/read_options.h"

const whyseq_option read_options[] = {
    {"from", WHYSEQ_OPTION_TEXT, "FORMAT", NULL,
     "Format of the runs; otherwise told by extension or content", offsetof(ReadOptions, from)},
    {"encoding", WHYSEQ_OPTION_TEXT, "NAME", NULL,
     "Encoding of text that is not UTF-8, such as UTF-16 or WINDOWS-1252",
     offsetof(ReadOptions, encoding)},
    {0},
};
