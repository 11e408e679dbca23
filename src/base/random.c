#include "base/random.h"

#include <math.h>

double random_normal(Random *random)
{
    double radius = sqrt(-2 * log(1 - random_real(random)));
    return radius * cos(2 * M_PI * random_real(random));
}

void random_shuffle(Random *random, void *items, size_t count, size_t item_size)
{
    for (; count > 1; count--) {
        char *last = (char *)items + (count - 1) * item_size;
        char *chosen = (char *)items + random_below(random, (uint32_t)count) * item_size;
        for (size_t byte = 0; byte < item_size; byte++) {
            char kept = last[byte];
            last[byte] = chosen[byte];
            chosen[byte] = kept;
        }
    }
}
