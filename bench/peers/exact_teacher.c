/* Learns the automaton in a file through the C API, from a teacher that gives shortest
 * counterexamples. Prints the states, the queries and the CPU seconds.
 *
 * Usage: exact_teacher FILE
 * FILE holds the numbers of states and events, then for each state 1 or 0 and its successors. */
#include <stdlib.h>
#include <time.h>

#include <whyseq/oracle.h>

#define MOST_STATES 2048
#define MOST_EVENTS 10

typedef struct {
    uint32_t target, guess;
    uint32_t parent;
    uint16_t event;
} Pair;

typedef struct {
    unsigned state_count, event_count;
    unsigned next[MOST_STATES][MOST_EVENTS];
    uint8_t verdicts[MOST_STATES];

    bool seen[MOST_STATES][MOST_STATES];
    Pair queue[MOST_STATES * MOST_STATES];
    uint16_t counterexample[2 * MOST_STATES];
} Teacher;

static bool answer(void *user_data, whyseq_query *queries, size_t count)
{
    const Teacher *teacher = user_data;
    for (whyseq_query *query = queries; query < queries + count; query++) {
        unsigned state = 0;
        for (size_t index = 0; index < query->length; index++)
            state = teacher->next[state][query->events[index]];
        query->verdict = teacher->verdicts[state];
    }
    return true;
}

static whyseq_query trace_back(Teacher *teacher, size_t place)
{
    whyseq_query found = {teacher->counterexample + 2 * MOST_STATES};
    found.verdict = teacher->verdicts[teacher->queue[place].target];
    for (; place; place = teacher->queue[place].parent)
        teacher->counterexample[2 * MOST_STATES - ++found.length] = teacher->queue[place].event;
    found.events -= found.length;
    return found;
}

/* Breadth-first search over pairs of states. */
static bool find_shortest(void *user_data, const whyseq_hypothesis *guess, whyseq_query *found)
{
    Teacher *teacher = user_data;
    size_t queued = 1, done = 0;
    teacher->seen[0][0] = true;
    for (; done < queued; done++) {
        Pair pair = teacher->queue[done];
        if (teacher->verdicts[pair.target] != guess->verdicts[pair.guess])
            break;
        for (unsigned event = 0; event < teacher->event_count; event++) {
            Pair next = {teacher->next[pair.target][event],
                         guess->next[pair.guess * teacher->event_count + event], done, event};
            if (!teacher->seen[next.target][next.guess])
                teacher->queue[queued++] = next;
            teacher->seen[next.target][next.guess] = true;
        }
    }
    for (size_t place = 0; place < queued; place++)
        teacher->seen[teacher->queue[place].target][teacher->queue[place].guess] = false;
    if (done < queued)
        *found = trace_back(teacher, done);
    return done < queued;
}

static bool read_target(Teacher *teacher, FILE *file)
{
    if (!file || fscanf(file, "%u %u", &teacher->state_count, &teacher->event_count) != 2 ||
        teacher->state_count > MOST_STATES || teacher->event_count > MOST_EVENTS)
        return false;
    for (unsigned state = 0, passes = 0; state < teacher->state_count; state++) {
        if (fscanf(file, "%u", &passes) != 1)
            return false;
        teacher->verdicts[state] = passes ? WHYSEQ_PASS : WHYSEQ_FAIL;
        for (unsigned event = 0; event < teacher->event_count; event++)
            if (fscanf(file, "%u", &teacher->next[state][event]) != 1)
                return false;
    }
    return true;
}

int main(int argc, char **argv)
{
    static Teacher teacher;
    if (argc != 2 || !read_target(&teacher, fopen(argv[1], "r")))
        return EXIT_FAILURE;

    const char *names[MOST_EVENTS] = {"0", "1", "2", "3", "4", "5", "6", "7", "8", "9"};
    whyseq_oracle oracle = {names, teacher.event_count, answer, find_shortest, &teacher};
    whyseq_oracle_report report;
    clock_t start = clock();
    whyseq_model *model = whyseq_learn_from_oracle(&oracle, NULL, NULL, &report, NULL);
    if (!model || !report.converged)
        return EXIT_FAILURE;
    printf("%zu %llu %.4f\n", report.states, (unsigned long long)report.queries,
           (double)(clock() - start) / CLOCKS_PER_SEC);
    whyseq_model_free(model);
    return EXIT_SUCCESS;
}
