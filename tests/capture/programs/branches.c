/* The tests name this file's lines. */
#include <whyseq/record.h>

static volatile int sink;

static inline __attribute__((always_inline)) void choose(int count)
{
    if (count == 2)
        sink = sink + 1;
    else
        sink = 7;
}

int main(int count, char **arguments)
{
    choose(count);
    WHYSEQ_ASSERT(count != 3);
    if (count == 5)
        *(volatile char *)arguments[count] = 1;
    return 0;
}
