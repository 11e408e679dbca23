/* Ten million calls of eight functions in an irregular order, for a tracer to record. */
#include <stdio.h>

static unsigned total;

#define STEP(name, amount)                                                                         \
    __attribute__((noinline)) static void name(void)                                               \
    {                                                                                              \
        total += (amount);                                                                         \
    }

STEP(push, 1)
STEP(pop, 2)
STEP(schedule, 3)
STEP(find_nth, 4)
STEP(new_process, 5)
STEP(free_element, 6)
STEP(get_token, 7)
STEP(unblock, 8)

int main(void)
{
    void (*const steps[])(void) = {push,        pop,          schedule,  find_nth,
                                   new_process, free_element, get_token, unblock};
    for (unsigned i = 0; i < 10000000; i++)
        steps[(i ^ i >> 3 ^ i >> 6) % 8]();
    printf("%u\n", total);
    return 0;
}
