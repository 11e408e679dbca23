/* A committee in a model file. */
#include "network/committee.h"

void committee_clear(Committee *committee)
{
    while (committee->count > 0)
        gru_free(committee->networks[--committee->count]);
    g_clear_pointer(&committee->blends, g_free);
}

static size_t blend_weight_count(const Committee *committee)
{
    return alphabet_size(committee->model.alphabet) * (sizeof(Blend) / sizeof(float));
}

json_t *committee_save(const Committee *committee)
{
    json_t *networks = json_array();
    for (size_t index = 0; index < committee->count; index++)
        json_array_append_new(networks, gru_save(committee->networks[index]));
    Meaning meaning = committee->meaning;
    return json_pack("{sb sb sb so* so}", "blocks", meaning.step_verdict == WHYSEQ_BLOCKED,
                     "judges_end", meaning.judges_end, "pooled", meaning.pooled, "blends",
                     committee->guide ? json_from_floats((float *)committee->blends,
                                                         blend_weight_count(committee))
                                      : nullptr,
                     "networks", networks);
}

bool committee_load(Committee *committee, const json_t *json, whyseq_error **error)
{
    int blocks, judges_end, pooled;
    json_t *networks;
    if (json_unpack((json_t *)json, "{sb sb sb so}", "blocks", &blocks, "judges_end", &judges_end,
                    "pooled", &pooled, "networks", &networks) != 0 ||
        json_array_size(networks) == 0 || json_array_size(networks) > MOST_NETWORKS)
        return fail_field(error, "networks");
    committee->meaning = (Meaning){blocks ? WHYSEQ_BLOCKED : WHYSEQ_FAIL, judges_end, pooled};
    size_t event_count = alphabet_size(committee->model.alphabet) + 1;
    while (committee->count < json_array_size(networks)) {
        Gru *network = gru_load(json_array_get(networks, committee->count), event_count, error);
        if (!network)
            return false;
        committee->networks[committee->count++] = network;
    }
    if (!committee->guide)
        return true;
    committee->blends =
        (Blend *)field_parameters(json, "blends", blend_weight_count(committee), error);
    return committee->blends;
}
