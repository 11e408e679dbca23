/* Keeping the best few finds of the miners. */
#include "learn/rules/patterns/mining.h"

void shortlist_offer(Shortlist *list, const Find *find)
{
    if (find->score <= shortlist_floor(list))
        return;
    size_t vacancy = 0;
    while (vacancy < list->count && list->finds[vacancy].gain != find->gain)
        vacancy++;
    if (vacancy < list->count && list->finds[vacancy].score >= find->score)
        return;
    if (vacancy == list->capacity)
        vacancy--;
    list->count = MAX(list->count, vacancy + 1);
    for (; vacancy > 0 && list->finds[vacancy - 1].score < find->score; vacancy--)
        list->finds[vacancy] = list->finds[vacancy - 1];
    list->finds[vacancy] = *find;
}
