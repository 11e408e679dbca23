#include "learn/regex/expression.h"

#include "base/random.h"

Item item_new(ItemKind kind, Event event)
{
    return (Item){kind, {event, NO_EVENT, NO_EVENT, NO_EVENT}};
}

unsigned item_event_count(const Item *item)
{
    unsigned count = 0;
    while (count < MAX_EXCLUDED && item->events[count] != NO_EVENT)
        count++;
    return count;
}

bool item_accepts(const Item *item, Event event)
{
    bool listed = false;
    for (unsigned index = 0; index < MAX_EXCLUDED; index++)
        listed |= item->events[index] == event;
    return listed != (item->kind == ITEM_GAP);
}

Item gap_toggle(const Item *gap, Event event)
{
    Item result = item_new(ITEM_GAP, NO_EVENT);
    unsigned count = 0;
    bool to_add = item_accepts(gap, event);
    for (unsigned index = 0; index < MAX_EXCLUDED && count < MAX_EXCLUDED; index++) {
        if (to_add && gap->events[index] > event) {
            result.events[count++] = event;
            to_add = false;
        }
        if (gap->events[index] != event && count < MAX_EXCLUDED)
            result.events[count++] = gap->events[index];
    }
    return result;
}

void expression_splice(Expression *expression, unsigned first, unsigned end, const Item *item)
{
    unsigned new_end = first + (item != nullptr);
    memmove(expression->items + new_end, expression->items + end,
            (expression->length - end) * sizeof(Item));
    expression->length = expression->length - end + new_end;
    if (item)
        expression->items[first] = *item;
}

/* Whether both are stars, and `wide` takes every event that `narrow` does. */
static bool includes(const Item *wide, const Item *narrow)
{
    if (wide->kind == ITEM_EVENT || narrow->kind == ITEM_EVENT)
        return false;
    if (narrow->kind == ITEM_REPEAT)
        return item_accepts(wide, narrow->events[0]);
    bool included = wide->kind == ITEM_GAP;
    for (unsigned index = 0; index < item_event_count(wide); index++)
        included &= !item_accepts(narrow, wide->events[index]);
    return included;
}

void expression_simplify(Expression *expression)
{
    Item *items = expression->items;
    unsigned kept = 0;
    for (unsigned index = 0; index < expression->length; index++) {
        while (kept && includes(&items[index], &items[kept - 1]))
            kept--;
        if (!kept || !includes(&items[kept - 1], &items[index]))
            items[kept++] = items[index];
    }
    while (kept && items[kept - 1].kind != ITEM_EVENT)
        kept--;
    expression->length = kept;
}

uint64_t expression_hash(const Expression *expression)
{
    uint64_t hash = 0;
    for (unsigned index = 0; index < expression->length; index++) {
        uint64_t events;
        memcpy(&events, expression->items[index].events, sizeof events);
        hash = mix_bits((hash + expression->items[index].kind + 1) * 3 ^ events);
    }
    return hash;
}

static bool takes_anything(const Item *item)
{
    return item->kind == ITEM_GAP && !item_event_count(item);
}

static void append_item(GString *text, const Item *item, const Alphabet *alphabet)
{
    unsigned count = item_event_count(item);
    if (item->kind == ITEM_GAP)
        g_string_append(text, count ? "[^" : ".");
    for (unsigned index = 0; index < count; index++) {
        g_string_append(text, index ? " " : "");
        regex_append_name(text, alphabet, item->events[index]);
    }
    if (item->kind != ITEM_EVENT)
        g_string_append(text, item->kind == ITEM_GAP && count ? "]*" : "*");
}

void expression_append(GString *text, const Expression *expression, const Alphabet *alphabet)
{
    unsigned first = takes_anything(&expression->items[0]);
    g_string_append(text, first ? "" : "^ ");
    for (unsigned index = first; index < expression->length; index++) {
        g_string_append(text, index > first ? " " : "");
        append_item(text, &expression->items[index], alphabet);
    }
}

const Regex *expression_to_regex(const Expression *expression, RegexPool *pool)
{
    const Regex *regex = regex_star(pool, regex_any_event(pool));
    for (unsigned index = expression->length; index-- > 0;) {
        const Item *item = &expression->items[index];
        const Regex *events =
            regex_events(pool, item->events, item_event_count(item), item->kind == ITEM_GAP);
        regex = regex_sequence(pool, item->kind == ITEM_EVENT ? events : regex_star(pool, events),
                               regex);
    }
    return regex;
}
