/* A round-robin scheduler, driven by the commands in its arguments. It prints the jobs as they
 * run, and its queues at the end. It knows nothing of whyseq. -DSEEDED_FAULT adds one fault. */
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum {
    MOST_JOBS = 64,
};

typedef struct {
    int jobs[MOST_JOBS];
    int count;
} Queue;

static Queue ready;    /* The first job is the one that runs. */
static Queue sleeping; /* They wake in the order in which they went to sleep. */
static Queue deferred; /* Woken while the ready queue was locked. */
static bool locked;
static int jobs_made;

static void queue_push(Queue *queue, int job)
{
    queue->jobs[queue->count++] = job;
}

static int queue_pop(Queue *queue)
{
    int job = queue->jobs[0];
    memmove(queue->jobs, queue->jobs + 1, --queue->count * sizeof job);
    return job;
}

static void queue_print(const char *name, const Queue *queue)
{
    printf("%s:", name);
    for (int i = 0; i < queue->count; i++)
        printf(" %d", queue->jobs[i]);
    printf("\n");
}

static void spawn_job(void)
{
    if (jobs_made < MOST_JOBS)
        queue_push(&ready, ++jobs_made);
}

static void switch_job(void)
{
    queue_push(&ready, queue_pop(&ready));
    printf("run %d\n", ready.jobs[0]);
}

static void timer_tick(void)
{
    if (ready.count > 1 && !locked)
        switch_job();
}

static void sleep_job(void)
{
    if (ready.count)
        queue_push(&sleeping, queue_pop(&ready));
}

static void defer_wakeup(int job)
{
#ifdef SEEDED_FAULT
    deferred.count = 0; /* Loses a job that was woken earlier under the same lock. */
#endif
    queue_push(&deferred, job);
}

static void wake_job(void)
{
    if (!sleeping.count)
        return;
    if (locked)
        defer_wakeup(queue_pop(&sleeping));
    else
        queue_push(&ready, queue_pop(&sleeping));
}

static void lock_scheduler(void)
{
    locked = true;
}

static void unlock_scheduler(void)
{
    locked = false;
    while (deferred.count)
        queue_push(&ready, queue_pop(&deferred));
}

static const struct {
    const char *name;
    void (*run)(void);
} commands[] = {
    {"spawn", spawn_job}, {"tick", timer_tick},     {"sleep", sleep_job},
    {"wake", wake_job},   {"lock", lock_scheduler}, {"unlock", unlock_scheduler},
};

int main(int count, char **arguments)
{
    size_t command_count = sizeof commands / sizeof *commands;
    for (int i = 1; i < count; i++) {
        size_t found = 0;
        while (found < command_count && strcmp(commands[found].name, arguments[i]) != 0)
            found++;
        if (found == command_count) {
            fprintf(stderr, "unknown command: %s\n", arguments[i]);
            return 2;
        }
        commands[found].run();
    }
    queue_print("ready", &ready);
    queue_print("sleeping", &sleeping);
    queue_print("deferred", &deferred);
    return 0;
}
