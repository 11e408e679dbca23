/* Two automata run side by side. */
#include "automata/machine.h"

typedef struct {
    const Dfa *left, *right;
    VerdictJoin join;
} Product;

whyseq_verdict verdict_worse(whyseq_verdict left, whyseq_verdict right)
{
    return MAX(left, right);
}

static whyseq_verdict pair_verdict(const void *context, const void *state)
{
    const Product *product = context;
    const uint32_t *pair = state;
    return product->join(product->left->verdicts[pair[0]], product->right->verdicts[pair[1]]);
}

static whyseq_verdict pair_step(const void *context, void *state, Event event)
{
    const Product *product = context;
    uint32_t *pair = state;
    pair[0] = dfa_step(product->left, pair[0], event);
    pair[1] = dfa_step(product->right, pair[1], event);
    return pair_verdict(context, state) == WHYSEQ_BLOCKED ? WHYSEQ_BLOCKED : WHYSEQ_PASS;
}

Dfa *dfa_product(const Dfa *left, const Dfa *right, VerdictJoin join, size_t state_limit,
                 whyseq_error **error)
{
    Product product = {left, right, join};
    uint32_t start[] = {left->start, right->start};
    Machine machine = {.context = &product,
                       .state_size = sizeof start,
                       .event_count = left->event_count,
                       .start = start,
                       .step = pair_step,
                       .verdict = pair_verdict};
    return dfa_explore(&machine, state_limit, error);
}
