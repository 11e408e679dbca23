/* The product of all of a model's rules can be vast, so the search starts with none of them. When
 * the models reject the run that it finds, it takes in the rule that fired and tries again. Leaving
 * rules out only admits more runs: so a run that survives is a shortest one, and finding none is
 * a proof. */
#include "explain/search.h"

#include "automata/state_set.h"
#include "automata/trail.h"

constexpr size_t MOST_BYTES = (size_t)1 << 28;

typedef struct {
    const Dfa *dfa;
    bool of_owner;
    uint8_t *dead; /* For each state, whether no run through it can be an answer. */
} Member;

typedef struct {
    const Search *search;
    GArray *members;      /* The target comes first. */
    whyseq_verdict worst; /* Of the target's states. */
} Product;

static const Member *member_at(const Product *product, guint index)
{
    return &g_array_index(product->members, Member, index);
}

static void clear_member(void *member)
{
    g_free(((Member *)member)->dead);
}

static void add_member(Product *product, const Dfa *dfa, bool of_owner)
{
    Member member = {dfa, of_owner, g_new(uint8_t, dfa->state_count)};
    bool is_target = !product->members->len;
    for (uint32_t state = 0; state < dfa->state_count; state++) {
        whyseq_verdict verdict = dfa->verdicts[state];
        bool hopeless = is_target  ? !verdict_is_bad(verdict)
                        : of_owner ? verdict_is_bad(verdict)
                                   : verdict >= product->worst;
        member.dead[state] = hopeless && dfa_is_sink(dfa, state);
    }
    g_array_append_val(product->members, member);
}

static bool treated_alike(const Product *product, Event first, Event second)
{
    for (guint index = 0; index < product->members->len; index++) {
        const Dfa *dfa = member_at(product, index)->dfa;
        for (uint32_t state = 0; state < dfa->state_count; state++)
            if (dfa_step(dfa, state, first) != dfa_step(dfa, state, second))
                return false;
    }
    return true;
}

/* The first of each group of events that every member treats alike. */
static GArray *distinct_events(const Product *product)
{
    GArray *events = g_array_new(false, false, sizeof(Event));
    for (uint32_t event = 0; event < product->search->target->event_count; event++) {
        guint known = 0;
        while (known < events->len &&
               !treated_alike(product, g_array_index(events, Event, known), event))
            known++;
        if (known == events->len)
            g_array_append_vals(events, &(Event){event}, 1);
    }
    return events;
}

static bool is_answer(const Product *product, const uint32_t *states)
{
    whyseq_verdict verdict = product->search->target->verdicts[states[0]];
    bool answer = verdict_is_bad(verdict);
    for (guint index = 1; answer && index < product->members->len; index++) {
        const Member *member = member_at(product, index);
        answer = member->of_owner || member->dfa->verdicts[states[index]] < verdict;
    }
    return answer;
}

/* Returns whether the new states are worth going on from. */
static bool step_all(const Product *product, const uint32_t *from, Event event, uint32_t *to)
{
    bool dead = false;
    for (guint index = 0; index < product->members->len; index++) {
        const Member *member = member_at(product, index);
        to[index] = dfa_step(member->dfa, from[index], event);
        dead |= member->dead[to[index]];
    }
    return !dead;
}

static bool may_go_on(const Search *search, const StateSet *seen, whyseq_error **error)
{
    if (seen->count > search->state_limit)
        return fail(error, WHYSEQ_ERROR_LIMIT, "the search passed %zu states; --states raises that",
                    search->state_limit);
    /* A caller who raises the bound far has asked for the memory. */
    if (seen->count * seen->state_size > MAX(MOST_BYTES, 128 * search->state_limit))
        return fail(error, WHYSEQ_ERROR_LIMIT,
                    "the search ran out of room at %u states; --states gives it more", seen->count);
    return !job_should_stop(search->job) ||
           fail(error, WHYSEQ_ERROR_LIMIT, "the search was stopped");
}

/* Breadth first through the members' states. */
static bool shortest_answer(const Product *product, GArray **answer, whyseq_error **error)
{
    guint width = product->members->len;
    g_autoptr(GArray) events = distinct_events(product);
    g_autoptr(GArray) trail = g_array_new(false, true, sizeof(TrailStep));
    g_auto(StateSet) seen = {width * sizeof(uint32_t)};
    g_autofree uint32_t *from = g_new(uint32_t, 2 * width);
    uint32_t *to = from + width;
    for (guint index = 0; index < width; index++)
        to[index] = member_at(product, index)->dfa->start;
    g_array_set_size(trail, 1);
    bool found = is_answer(product, to);
    if (state_set_add(&seen, to, error) == NO_STATE)
        return false;
    for (uint32_t node = 0; !found && node < seen.count; node++) {
        if (!may_go_on(product->search, &seen, error))
            return false;
        memcpy(from, state_set_at(&seen, node), seen.state_size);
        for (guint index = 0; !found && index < events->len; index++) {
            TrailStep step = {node, g_array_index(events, Event, index)};
            bool alive = step_all(product, from, step.event, to);
            found = is_answer(product, to);
            if (alive && state_set_add(&seen, to, error) == NO_STATE)
                return false;
            if (found || seen.count > trail->len)
                g_array_append_val(trail, step);
        }
    }
    *answer = found ? trail_events((const TrailStep *)trail->data, trail->len - 1) : nullptr;
    return true;
}

/* The model that rejects `events` as an answer, with its judgement; or null. */
static Subject *objector(const Search *search, const GArray *events, Judgement *judgement)
{
    const Dfa *target = search->target;
    uint32_t end = dfa_walk(target, target->start, (const Event *)events->data, events->len);
    *judgement = subject_judge(search->judge, events);
    if (judgement->verdict >= target->verdicts[end])
        return search->judge;
    if (!search->owner)
        return nullptr;
    whyseq_verdict judged = judgement->verdict;
    *judgement = subject_judge(search->owner, events);
    bool early =
        judgement->verdict == WHYSEQ_BLOCKED && judgement->step && judgement->step < events->len;
    return early || judgement->verdict == judged ? search->owner : nullptr;
}

static bool take_in(Product *product, Subject *subject, int32_t rule, whyseq_error **error)
{
    size_t part = subject->by_rule ? (size_t)rule : 0;
    const Dfa *dfa = part < subject->part_count ? subject_part(subject, part, error) : nullptr;
    for (guint index = 1; dfa && index < product->members->len; index++)
        if (member_at(product, index)->dfa == dfa)
            dfa = nullptr;
    if (!dfa)
        return fail(error, WHYSEQ_ERROR_LIMIT, "the model's rules do not account for a verdict");
    add_member(product, dfa, subject == product->search->owner);
    return true;
}

bool search_run(const Search *search, GArray **events, whyseq_error **error)
{
    g_autoptr(GArray) members = g_array_new(false, false, sizeof(Member));
    g_array_set_clear_func(members, clear_member);
    Product product = {search, members, WHYSEQ_FAIL};
    for (uint32_t state = 0; state < search->target->state_count; state++)
        product.worst = verdict_worse(product.worst, search->target->verdicts[state]);
    add_member(&product, search->target, false);
    while (shortest_answer(&product, events, error)) {
        Judgement judgement;
        Subject *subject = *events ? objector(search, *events, &judgement) : nullptr;
        if (!subject)
            return true;
        g_array_unref(g_steal_pointer(events));
        if (!take_in(&product, subject, judgement.rule, error))
            return false;
    }
    return false;
}
