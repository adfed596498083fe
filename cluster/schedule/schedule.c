#include "schedule.h"

#include <math.h>

// A chunk costs a few commands on its device, whatever its size.
static const double LEAST_OVERHEAD = 100e-6, OVERHEADS_PER_CHUNK = 10, OVERHEAD_WEIGHT = 0.25;
// Chunks shrink with the time that is left, so that the last ones end close together.
static const double SHARE_OF_TIME_LEFT = 0.4;
// Slabs go to another node only if moving them takes less than this share of computing them.
static const double DEAREST_MOVE = 0.25;
enum { BLIND_CHUNKS_PER_WORKER = 24 };

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

void schedule_begin(schedule *plan)
{
    for (size_t i = 0; i < plan->worker_count; i++) {
        worker *each = &plan->workers[i];
        size_t neighbours = 0, place = 0; // among the devices of its node
        for (size_t j = 0; j < plan->worker_count; j++) {
            neighbours += plan->workers[j].part == each->part;
            place += j < i && plan->workers[j].part == each->part;
        }
        range home = plan->worker_count == 1 ? (range){0, slab_count(&plan->shape->whole)}
                                             : slabs_at_home(plan->shape, each->part);
        each->share = (range){home.begin + range_size(home) * place / neighbours,
                              home.begin + range_size(home) * (place + 1) / neighbours};
    }
}

static double moving_time(const schedule *plan, const worker *runner, range slabs)
{
    size_t bytes = bytes_to_move(plan->shape, runner->part, slabs, runner->chunk_count == 0);
    return bytes > 0 ? runner->latency + (double)bytes / runner->bandwidth : 0;
}

static double computing_time(const schedule *plan, const worker *runner, range slabs)
{
    return costs_of(plan->costs, slabs).work * runner->pace;
}

static double overhead_of(const worker *runner)
{
    return runner->latency + fmax(runner->overhead, LEAST_OVERHEAD);
}

double predict(const schedule *plan, const worker *runner, range slabs)
{
    return overhead_of(runner) + moving_time(plan, runner, slabs) +
           computing_time(plan, runner, slabs);
}

static bool is_worth_moving(const schedule *plan, const worker *thief, range slabs)
{
    size_t bytes = bytes_to_move(plan->shape, thief->part, slabs, false);
    return (double)bytes / thief->bandwidth < DEAREST_MOVE * costs_of(plan->costs, slabs).quickest;
}

static double finishing_time(const schedule *plan, const worker *runner, range slabs, double now)
{
    return fmax(runner->busy_until, now) + computing_time(plan, runner, slabs);
}

// The end of the victim's share, as much of it as the thief would finish sooner.
static range loot(const schedule *plan, const worker *thief, const worker *victim, double now)
{
    range share = victim->share;
    size_t low = share.begin, high = share.end;
    while (low < high) {
        size_t cut = low + (high - low) / 2;
        if (now + predict(plan, thief, (range){cut, share.end}) <
            finishing_time(plan, victim, (range){share.begin, cut + 1}, now))
            high = cut;
        else
            low = cut + 1;
    }
    return (range){low, share.end};
}

static void steal(schedule *plan, worker *thief, double now)
{
    worker *victim = NULL;
    double latest = 0;
    for (worker *each = plan->workers; each < plan->workers + plan->worker_count; each++) {
        double finish = finishing_time(plan, each, each->share, now);
        range far_half = {each->share.begin + range_size(each->share) / 2, each->share.end};
        if (range_size(each->share) > 0 && finish > latest &&
            is_worth_moving(plan, thief, far_half)) {
            victim = each;
            latest = finish;
        }
    }
    if (victim) {
        thief->share = loot(plan, thief, victim, now);
        victim->share.end = thief->share.begin;
    }
}

static bool may_be_stolen(const schedule *plan, const worker *owner)
{
    if (!costs_of(plan->costs, owner->share).is_measured)
        return true;
    range far_half = {owner->share.begin + range_size(owner->share) / 2, owner->share.end};
    for (const worker *each = plan->workers; each < plan->workers + plan->worker_count; each++)
        if (each != owner && is_worth_moving(plan, each, far_half))
            return true;
    return false;
}

static double time_left(const schedule *plan)
{
    double work = 0, rate = 0;
    for (const worker *each = plan->workers; each < plan->workers + plan->worker_count; each++) {
        work += costs_of(plan->costs, each->share).work;
        rate += 1 / each->pace;
    }
    return work / rate;
}

// A chunk can't be taken back, so it is small where the cost is only a guess.
static size_t blind_size(const schedule *plan)
{
    return (size_t)((double)plan->costs->slab_count /
                    (double)(BLIND_CHUNKS_PER_WORKER * plan->worker_count)) +
           1;
}

static size_t adaptive_size(const schedule *plan, const worker *runner)
{
    range share = runner->share;
    if (plan->worker_count == 1 || !may_be_stolen(plan, runner))
        return range_size(share);
    if (!plan->costs->has_any)
        return blind_size(plan) / 4;

    double wanted =
        fmax(SHARE_OF_TIME_LEFT * time_left(plan), OVERHEADS_PER_CHUNK * overhead_of(runner));
    size_t low = 1, high = range_size(share);
    while (low < high) {
        size_t size = high - (high - low) / 2;
        cost_bin cost = costs_of(plan->costs, (range){share.begin, share.begin + size});
        if (cost.work * runner->pace <= wanted && (cost.is_measured || size <= blind_size(plan)))
            low = size;
        else
            high = size - 1;
    }
    return low;
}

static range next_slabs(schedule *plan, worker *runner, double now)
{
    if (plan->policy == DYNAMIC)
        runner->share = (range){plan->next_slab, plan->costs->slab_count};
    if (plan->policy == ADAPTIVE && range_size(runner->share) == 0)
        steal(plan, runner, now);

    size_t size = range_size(runner->share);
    if (size > 0 && plan->policy != STATIC)
        size = plan->policy == DYNAMIC ? blind_size(plan) : adaptive_size(plan, runner);
    size = size < runner->least_slabs ? runner->least_slabs : size;
    size = smaller(smaller(size, runner->most_slabs), range_size(runner->share));

    range slabs = {runner->share.begin, runner->share.begin + size};
    plan->next_slab = runner->share.begin = slabs.end;
    return slabs;
}

chunk schedule_next(schedule *plan, worker *runner, double now)
{
    chunk next = {next_slabs(plan, runner, now), 0};
    if (range_size(next.slabs) > 0) {
        next.predicted = plan->costs->has_any ? predict(plan, runner, next.slabs) : 0;
        runner->chunk_count++;
    }
    runner->busy_until = now + next.predicted;
    return next;
}

void schedule_learn(schedule *plan, worker *runner, range slabs, double total_seconds,
                    double device_seconds)
{
    // One long delay is more likely a kernel being compiled than a new rule.
    double rest =
        total_seconds - device_seconds - runner->latency - moving_time(plan, runner, slabs);
    runner->overhead += OVERHEAD_WEIGHT * (fmin(rest, 4 * overhead_of(runner)) - runner->overhead);
    runner->busy_until = 0;
    costs_learn(plan->costs, slabs, device_seconds, &runner->pace);
}
