/* A pair's value in a run is the value for two absent events, plus a correction for each of the two
 * that is present, plus one more if both are. Summing the corrections apart, only the pairs of
 * events that a run holds are touched. Row and column 0 of the sums hold the first three terms. */
#include "features/census.h"

typedef struct {
    double sum, square, product;
    uint64_t fingerprint;
} Sums;

typedef struct {
    Sums *cells;
    size_t side;     /* For pairs: the length of a row. */
    uint32_t *lines; /* For pairs: each event's row and column, or 0 if it is not paired. */
    double weight;
} Totals;

static inline void add(Sums *sums, const Witness *witness, int64_t value, int64_t square)
{
    sums->sum += witness->weight * (double)value;
    sums->square += witness->weight * (double)square;
    sums->product += witness->target * (double)value;
    sums->fingerprint += witness->salt * (uint64_t)value;
}

static void add_pairs(Totals *totals, Witness witness, const Profile *profile)
{
    const int32_t *top = profile->table;
    int64_t neither = top[ABSENT];
    for (size_t first = 0; first < profile->pair_slot_count; first++) {
        const int32_t *row = top + first * profile->stride;
        Sums *cells = totals->cells;
        if (first != ABSENT)
            cells += totals->lines[profile->events[first]] * totals->side;
        int64_t alone = row[ABSENT], corner = first == ABSENT ? 0 : neither;
        add(cells, &witness, alone - corner, alone * alone - corner * corner);
        for (size_t second = 1; second < profile->pair_slot_count; second++) {
            int64_t value = row[second], above = first == ABSENT ? 0 : top[second];
            add(&cells[totals->lines[profile->events[second]]], &witness,
                value - alone - above + corner,
                value * value - alone * alone - above * above + corner * corner);
        }
    }
}

static void add_singles(Totals *totals, const Witness *witness, const Profile *profile, Shape shape)
{
    bool by_event = shape == PER_EVENT;
    size_t end = by_event ? profile->slot_count : profile->window;
    for (size_t index = by_event; index < end; index++) {
        int64_t value = profile->table[index];
        add(&totals->cells[by_event ? profile->events[index] : index], witness, value,
            value * value);
    }
}

static void add_runs(Totals *totals, const Census *census, const Extractor *extractor)
{
    g_autoptr(Profile) profile = profile_new(census->event_count, census->paired, census->window);
    for (size_t index = 0; index < census->witness_count; index++) {
        const Witness *witness = &census->witnesses[index];
        profile_read(profile, witness->run);
        extractor_run(extractor, profile);
        totals->weight += witness->weight;
        if (extractor->shape == PER_PAIR)
            add_pairs(totals, *witness, profile);
        else
            add_singles(totals, witness, profile, extractor->shape);
    }
}

static void report(GArray *findings, Column column, Sums sums, double weight)
{
    if (sums.fingerprint == 0)
        return;
    double spread = sums.square - sums.sum * sums.sum / MAX(weight, 1);
    Finding finding = {column, MIN(sums.fingerprint, -sums.fingerprint),
                       spread > 1e-6 ? sums.product * sums.product / spread : 0};
    g_array_append_val(findings, finding);
}

static Sums sums_of_pair(const Totals *totals, size_t row, size_t column)
{
    const size_t terms[] = {0, column, row * totals->side, row * totals->side + column};
    Sums total = {};
    for (size_t term = 0; term < G_N_ELEMENTS(terms); term++) {
        const Sums *part = &totals->cells[terms[term]];
        total = (Sums){total.sum + part->sum, total.square + part->square,
                       total.product + part->product, total.fingerprint + part->fingerprint};
    }
    return total;
}

static void count_pairs(const Census *census, const Extractor *extractor, GArray *findings)
{
    g_autofree uint32_t *lines = g_new0(uint32_t, census->event_count);
    g_autofree Event *events = g_new(Event, census->event_count + 1);
    size_t side = 1;
    for (size_t event = 0; event < census->event_count; event++)
        if (census->paired[event]) {
            events[side] = (Event)event;
            lines[event] = side++;
        }
    g_autofree Sums *cells = g_new0(Sums, side * side);
    Totals totals = {cells, side, lines};
    add_runs(&totals, census, extractor);
    for (size_t row = 1; row < side; row++)
        for (size_t column = 1; column < side; column++)
            if (row != column)
                report(findings, (Column){events[row], events[column]},
                       sums_of_pair(&totals, row, column), totals.weight);
}

static void count_singles(const Census *census, const Extractor *extractor, GArray *findings)
{
    size_t count = extractor->shape == PER_EVENT ? census->event_count : census->window;
    g_autofree Sums *cells = g_new0(Sums, count);
    Totals totals = {cells};
    add_runs(&totals, census, extractor);
    for (size_t index = 0; index < count; index++)
        report(findings, (Column){(uint16_t)index}, cells[index], totals.weight);
}

GArray *census_take(const Census *census, const Extractor *extractor)
{
    GArray *findings = g_array_new(false, false, sizeof(Finding));
    if (extractor->shape == PER_PAIR)
        count_pairs(census, extractor, findings);
    else
        count_singles(census, extractor, findings);
    return findings;
}
