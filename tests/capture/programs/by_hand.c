/* Reports its arguments as events. It is C89 and C++ at once. */
#include <stdio.h>

#include <whyseq/intol.h>

int main(int count, char **arguments)
{
    int i, evaluated = 0;
    InTOL_assert(count != 9);
    for (i = 1; i < count; i++)
        InTOL_set_event('i', arguments[i]);
    WHYSEQ_INPUT("x");
    WHYSEQ_OUTPUT("x");
    InTOL_assert(count != 2);
    WHYSEQ_OUTPUT_VALUE("level", evaluated++ - 1);
    printf("%d\n", evaluated);
    return 0;
}
