#include "learn/ensemble/members.h"

#include "learn/ensemble/combination.h"

enum {
    FOLDS = 5,
    PLENTY = 1000 /* Runs, above which one fold validates well enough. */
};

typedef struct {
    const Training *training;
    char **specs;
    size_t count;
    Model **members;
    unsigned folds_used;
    whyseq_error *failures[MOST_MEMBERS];
} Team;

static Judgement *held_out_by(const Team *team, size_t member)
{
    return team->training->held_out + member * team->training->runs->count;
}

static size_t count_held_out(const Team *team, size_t member)
{
    size_t count = 0;
    for (size_t run = 0; run < team->training->runs->count; run++)
        count += held_out_by(team, member)[run].verdict != WHYSEQ_UNKNOWN;
    return count;
}

static Training training_of(const Team *team, size_t member, Job *job)
{
    Training training = *team->training;
    *job = job_part(training.job, MAX(1, training.job->threads / (int)team->count));
    job->quiet = training.job->quiet || member > 0; /* Notes on the features would repeat. */
    training.job = job;
    training.held_out = held_out_by(team, member);
    return training;
}

static void train_member(void *context, size_t member, [[maybe_unused]] int worker)
{
    Team *team = context;
    Job job;
    Training training = training_of(team, member, &job);
    team->members[member] = model_train(team->specs[member], &training, &team->failures[member]);
}

static void validate_member(void *context, size_t member, [[maybe_unused]] int worker)
{
    Team *team = context;
    Job job;
    Training training = training_of(team, member, &job);
    if (count_held_out(team, member) == 0 && !job_was_stopped(&job))
        model_cross_validate(team->specs[member], &training, FOLDS, team->folds_used,
                             training.held_out, &team->failures[member]);
}

static bool for_each_member(Team *team, ParallelWork work, whyseq_error **error)
{
    parallel_for(team->training->job->threads, team->count, work, team);
    return gather_errors(error, team->failures, team->count);
}

/* Only runs that every member held out are of use, so no member needs more than the others have. */
static unsigned folds_worth_using(const Team *team)
{
    size_t run_count = team->training->runs->count;
    for (size_t member = 0; member < team->count; member++) {
        size_t count = count_held_out(team, member);
        if (count > 0 && count < run_count)
            return 1;
    }
    return run_count > PLENTY ? 1 : FOLDS;
}

bool members_train(char **specs, const Training *training, Model **members, whyseq_error **error)
{
    Team team = {training, specs, g_strv_length(specs), members};
    if (!for_each_member(&team, train_member, error))
        return false;
    team.folds_used = folds_worth_using(&team);
    return for_each_member(&team, validate_member, error);
}
