#include "core/cause/cause_finder.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "core/cause/cause_rule.h"
#include "core/clock_link.h"

#define SAMPLES_KEPT 48
#define LATER_SAMPLES 5 /* that show what is usual, where there is none before a hitch */
#define TASKS_MAX 64
#define BYSTANDERS_KEPT 256
/* A wait for a core is counted only when it ends, and the clocks agree only so well. */
#define JUDGE_AFTER_NS (3 * NS_PER_MS)
#define FRAMES_PATIENCE_NS NS_PER_S
#define GPU_GROWTHS_KEPT 64

/* A thread that one frame of a hitch did not wait for. */
struct bystander {
    int32_t inner_id;
    int64_t frame_end_ns;
};

/* The log says that the GPU was busier than usual for a frame. */
struct gpu_growth {
    int64_t frame_end_ns;
    double extra_ms;
};

struct cause_finder {
    struct sink sink;
    char origin[ORIGIN_SIZE];
    struct clock_link link; /* to the samples' clock */
    struct hitch_finder hitches;
    int64_t judged_until_ns;
    bool has_new_frames, expects_stamps;
    struct busy_history gpu_busy;
    struct gpu_growth gpu_growths[GPU_GROWTHS_KEPT];
    uint64_t gpu_growth_count;
    int64_t frame_start_ns; /* of the latest frame */
    struct bystander bystanders[BYSTANDERS_KEPT];
    uint64_t bystander_count;

    struct probe_sample samples[SAMPLES_KEPT];
    uint64_t sample_count, reported;
    int64_t unreported_ns;
};

struct cause_finder *cause_finder_new(struct sink sink, const char *origin, struct hitch_rule rule)
{
    struct cause_finder *finder = memory_new(1, sizeof *finder);

    finder->sink = sink;
    finder->hitches.rule = rule;
    text_format(finder->origin, sizeof finder->origin, "%s", origin);
    return finder;
}

static void add_gpu_growth(struct cause_finder *finder, const struct frame *frame)
{
    const double extra_ms =
        busy_growth_ms(&finder->gpu_busy, (float)frame_value(frame, VALUE_GPU_BUSY_MS), true);

    if (extra_ms >= ns_to_ms(hitch_finder_usual_ns(&finder->hitches)) / 2)
        finder->gpu_growths[finder->gpu_growth_count++ % GPU_GROWTHS_KEPT] =
            (struct gpu_growth){finder->link.axis.now_ns, extra_ms};
}

static double gpu_extra_ms_in(const struct cause_finder *finder, const struct hitch *hitch)
{
    double extra_ms = 0;

    for (const struct gpu_growth *each = finder->gpu_growths;
         each < finder->gpu_growths + MIN(finder->gpu_growth_count, GPU_GROWTHS_KEPT); each++)
        if (each->frame_end_ns >= hitch->first_end_ns && each->frame_end_ns <= hitch->end_ns)
            extra_ms += each->extra_ms;
    return extra_ms;
}

void cause_finder_add_frame(struct cause_finder *finder, const struct frame *frame)
{
    finder->frame_start_ns = finder->link.axis.now_ns;
    axis_advance(&finder->link.axis, frame);

    const int64_t interval_ns =
        frame->interval_ns[finder->link.axis.has_presented ? SERIES_PRESENTED : SERIES_RENDERED];
    if (interval_ns > 0)
        hitch_finder_add(&finder->hitches, interval_ns, finder->link.axis.now_ns,
                         &(struct busy_growth){NAN, NAN});
    add_gpu_growth(finder, frame);
    if (finder->hitches.settled > HITCHES_RECENT)
        hitch_finder_forget(&finder->hitches, HITCHES_RECENT / 4);
    finder->has_new_frames = true;
}

void cause_finder_expect_stamps(struct cause_finder *finder)
{
    finder->expects_stamps = true;
}

void cause_finder_add_stamp(struct cause_finder *finder, const struct frame *frame, int64_t at_ns)
{
    if (!finder->link.axis.has_presented)
        clock_link_set(&finder->link, at_ns + frame->interval_ns[SERIES_RENDERED]);
    else if (frame->interval_ns[SERIES_PRESENTED] > 0)
        clock_link_set(&finder->link, at_ns);
}

void cause_finder_add_bystander(struct cause_finder *finder, int32_t inner_id)
{
    if (hitch_list_at(&finder->hitches.list, finder->frame_start_ns) != NULL)
        finder->bystanders[finder->bystander_count++ % BYSTANDERS_KEPT] =
            (struct bystander){inner_id, finder->frame_start_ns};
}

static size_t list_bystanders(const struct cause_finder *finder, const struct hitch *hitch,
                              int32_t inner_ids[BYSTANDERS_KEPT])
{
    size_t count = 0;

    for (const struct bystander *each = finder->bystanders;
         each < finder->bystanders + MIN(finder->bystander_count, BYSTANDERS_KEPT); each++)
        if (each->frame_end_ns >= hitch->first_end_ns && each->frame_end_ns <= hitch->end_ns)
            inner_ids[count++] = each->inner_id;
    return count;
}

static int64_t excess_of(const struct hitch *hitch, int64_t usual_ns)
{
    return MAX(hitch->length_ns - hitch->frames * usual_ns, hitch->length_ns / 2);
}

/* The time that a sample lost to hitches other than this one, and to a frame that has not ended. */
static int64_t stalled_in(const struct cause_finder *finder, const struct hitch *judged,
                          int64_t from_ns, int64_t to_ns, int64_t usual_ns)
{
    int64_t stalled_ns = MAX(to_ns - MAX(finder->link.axis.now_ns + usual_ns, from_ns), 0);
    const struct hitch *hitch = NULL;

    for (size_t age = 0;
         (hitch = hitch_list_recent(&finder->hitches.list, age)) != NULL && hitch->end_ns > from_ns;
         age++)
        if (hitch != judged)
            stalled_ns += MIN(MAX(MIN(hitch->end_ns, to_ns) - MAX(hitch->start_ns, from_ns), 0),
                              excess_of(hitch, usual_ns));
    return stalled_ns;
}

/* The samples that span a hitch. They end past `count` while the last has yet to come. */
static struct hitch_samples samples_around(const struct cause_finder *finder,
                                           const struct hitch *hitch,
                                           const struct probe_sample *const *samples, size_t count)
{
    const int64_t offset_ns = clock_link_offset_ns(&finder->link);
    const int64_t usual_ns = hitch_finder_usual_ns(&finder->hitches);
    struct hitch_samples around = {
        .samples = samples,
        .start_ns = MAX(hitch->start_ns + offset_ns, samples[0]->at_ns - samples[0]->span_ns),
        .end_ns = hitch->end_ns + offset_ns,
        .usual_ns = usual_ns};

    around.excess_ns = MIN(excess_of(hitch, usual_ns), around.end_ns - around.start_ns);
    while (around.first < count && samples[around.first]->at_ns <= around.start_ns)
        around.first++;
    for (around.end = around.first;
         around.end < count && samples[around.end]->at_ns < around.end_ns + JUDGE_AFTER_NS;)
        around.end++;
    around.end++;
    around.next = around.end < count ? samples[around.end] : NULL;
    return around;
}

static bool borrows_later_samples(const struct hitch_samples *around)
{
    return around->first == 0 && around->end <= SAMPLES_KEPT / 2;
}

static bool is_too_early(const struct cause_finder *finder, const struct hitch_samples *around,
                         size_t count)
{
    const struct probe_sample *latest = around->samples[count - 1];

    if (around->end > count)
        return true;
    if (latest->is_last || latest->state == GAME_EXITED || latest->state == GAME_UNKNOWN)
        return false;
    if ((around->next == NULL && latest->cache != CACHE_UNWATCHED) ||
        (borrows_later_samples(around) && count < around->end + LATER_SAMPLES))
        return true;

    /* The next hitch may have begun within the last of its samples. */
    const int64_t until_ns = around->samples[around->end - 1]->at_ns;
    return finder->link.axis.now_ns + clock_link_offset_ns(&finder->link) + 2 * around->usual_ns <
               until_ns &&
           latest->at_ns <
               until_ns + (finder->expects_stamps ? STALE_AFTER_NS : FRAMES_PATIENCE_NS);
}

static struct cause cause_of(const struct cause_finder *finder, const struct hitch *hitch,
                             struct hitch_samples around, size_t count)
{
    const size_t later = borrows_later_samples(&around) ? count - around.end : 0;
    const struct probe_sample *samples[SAMPLES_KEPT];
    int64_t stalled_ns[SAMPLES_KEPT];
    int32_t bystanders[BYSTANDERS_KEPT];

    /* The samples that show what is usual come first. */
    for (size_t i = 0; i < later + around.end; i++) {
        samples[i] = around.samples[(count - later + i) % count];

        const int64_t to_ns = samples[i]->at_ns - clock_link_offset_ns(&finder->link);
        stalled_ns[i] =
            stalled_in(finder, hitch, to_ns - samples[i]->span_ns, to_ns, around.usual_ns);
    }
    around.samples = samples;
    around.stalled_ns = stalled_ns;
    around.first += later;
    around.end += later;
    around.gpu_extra_ms = gpu_extra_ms_in(finder, hitch);
    around.bystanders = bystanders;
    around.bystander_count = list_bystanders(finder, hitch, bystanders);
    return cause_judge(&around);
}

/* False if it is too early. A hitch is passed over if most of it came before the first sample,
 * unless it fills half of those kept. */
static bool judge(struct cause_finder *finder, const struct hitch *hitch,
                  const struct probe_sample *const *samples, size_t count)
{
    const struct hitch_samples around = samples_around(finder, hitch, samples, count);

    if (is_too_early(finder, &around, count))
        return false;
    if (2 * (around.end_ns - around.start_ns) < hitch->end_ns - hitch->start_ns &&
        borrows_later_samples(&around))
        return true;

    const struct cause_report report = {cause_of(finder, hitch, around, count), hitch->worst_ns,
                                        finder->link.axis.now_ns - hitch->worst_end_ns};
    sink_event(&finder->sink,
               (struct log_event){.kind = EVENT_CAUSE, .origin = finder->origin, .cause = &report});
    return true;
}

struct task_sum {
    int32_t id;
    const char *name;
    int64_t run_ns, wait_ns;
    bool presents;
};

struct task_sums {
    struct task_sum items[TASKS_MAX];
    size_t count;
};

/* Threads are told apart by id, and processes, which have the id 0, by name. */
static void add_task(struct task_sums *sums, struct task_sum more)
{
    size_t i = 0;

    while (i < sums->count && (sums->items[i].id != more.id ||
                               (more.id == 0 && strcmp(sums->items[i].name, more.name) != 0)))
        i++;
    if (i == TASKS_MAX)
        return;
    if (i == sums->count)
        sums->items[sums->count++] = (struct task_sum){0};
    more.run_ns += sums->items[i].run_ns;
    more.wait_ns += sums->items[i].wait_ns;
    sums->items[i] = more;
}

static int busiest_first(const void *left, const void *right)
{
    const struct task_sum *a = left, *b = right;
    const int64_t a_ns = a->run_ns + a->wait_ns, b_ns = b->run_ns + b->wait_ns;

    if (a_ns != b_ns)
        return a_ns < b_ns ? 1 : -1;
    return (a->id > b->id) - (a->id < b->id);
}

static uint16_t pct_of(int64_t ns, int64_t span_ns, int64_t most)
{
    return (uint16_t)MIN((100 * ns + span_ns / 2) / span_ns, most);
}

static struct task_load load_of(const struct task_sum *sum, int64_t span_ns)
{
    struct task_load load = {.run_pct =
                                 pct_of(sum->run_ns, span_ns, sum->id != 0 ? 100 : UINT16_MAX),
                             .presents = sum->presents};

    load.wait_pct = pct_of(sum->wait_ns, span_ns, MAX(100 - load.run_pct, 0));
    text_format(load.name, sizeof load.name, "%s", sum->name);
    return load;
}

/* Sum samples up as one report. The oldest is first. */
static struct load_report load_summary(const struct probe_sample *const *samples, size_t count)
{
    ASSERT(count > 0);

    struct load_report report = {.state = samples[count - 1]->state,
                                 .lacks_waits = samples[count - 1]->coarse.step_ns > 0,
                                 .readings = samples[count - 1]->readings};
    struct task_sums threads = {0}, others = {0};
    int64_t span_ns = 1, software_ns = 0, game_ns = 0, seen = 0, on_timer = 0;

    for (const struct probe_sample *const *each = samples; each < samples + count; each++) {
        const struct probe_sample *sample = *each;

        span_ns += sample->span_ns;
        for (const struct thread_sample *thread = sample->threads;
             thread < sample->threads + sample->thread_count; thread++) {
            add_task(&threads, (struct task_sum){thread->id, thread->name, thread->run_ns,
                                                 thread->wait_ns, thread->presents});
            game_ns += thread->run_ns;
            software_ns += thread_name_renders_in_software(thread->name) ? thread->run_ns : 0;
            seen += thread->presents && thread->rest != REST_UNSEEN;
            on_timer += thread->presents && thread->rest == REST_ON_TIMER;
        }
        for (const struct process_sample *other = sample->others;
             other < sample->others + sample->other_count; other++)
            add_task(
                &others,
                (struct task_sum){
                    .name = other->name,
                    .run_ns = (int64_t)((double)other->run_ns * (double)sample->span_ns /
                                        (double)MAX(MAX(other->span_ns, sample->span_ns), 1))});
    }
    qsort(threads.items, threads.count, sizeof *threads.items, busiest_first);
    qsort(others.items, others.count, sizeof *others.items, busiest_first);
    for (size_t i = 0; i < threads.count; i++) {
        const struct task_load load = load_of(&threads.items[i], span_ns);

        /* The thread that presents is always listed. */
        if (load.presents ||
            (report.thread_count < LOAD_THREADS_MAX && load.run_pct + load.wait_pct > 0)) {
            report.thread_count = MIN(report.thread_count + 1, LOAD_THREADS_MAX);
            report.threads[report.thread_count - 1] = load;
        }
    }
    if (others.count > 0 && pct_of(others.items[0].run_ns, span_ns, 100) > 0)
        report.other = load_of(&others.items[0], span_ns);
    report.software_pct = pct_of(software_ns, span_ns, UINT16_MAX);
    report.timer_pct = pct_of(on_timer, MAX(seen, 1), 100);
    if (report.state == GAME_RUNNING)
        frame_set(&report.readings, VALUE_GAME_CPU_PCT, 100 * (double)game_ns / (double)span_ns);
    return report;
}

void cause_finder_add_sample(struct cause_finder *finder, const struct probe_sample *sample)
{
    const struct hitch_list *hitches = &finder->hitches.list;
    const struct probe_sample *samples[SAMPLES_KEPT];

    finder->samples[finder->sample_count++ % SAMPLES_KEPT] = *sample;

    const size_t count = MIN(finder->sample_count, SAMPLES_KEPT);
    ASSERT(count > 0);
    for (size_t i = 0; i < count; i++)
        samples[i] = &finder->samples[(finder->sample_count - count + i) % SAMPLES_KEPT];
    if (finder->has_new_frames && !finder->expects_stamps)
        clock_link_read(&finder->link, sample->at_ns - sample->log_age_ns);
    finder->has_new_frames = false;
    for (size_t i = hitch_list_find(hitches, finder->judged_until_ns);
         finder->link.is_known && i < hitches->count; i++) {
        const struct hitch *hitch = &hitches->items[i];

        /* The latest frame's hitch may go on. */
        if (hitch->end_ns == finder->link.axis.now_ns || !judge(finder, hitch, samples, count))
            break;
        finder->judged_until_ns = hitch->end_ns;
    }

    const size_t unreported = MIN(finder->sample_count - finder->reported, count);
    finder->unreported_ns += sample->span_ns;
    if (finder->unreported_ns >= LOAD_REPORT_NS || sample->state == GAME_EXITED ||
        sample->state == GAME_UNKNOWN) {
        const struct load_report report = load_summary(samples + count - unreported, unreported);

        sink_event(
            &finder->sink,
            (struct log_event){.kind = EVENT_LOAD, .origin = finder->origin, .load = &report});
        finder->reported = finder->sample_count;
        finder->unreported_ns = 0;
    }
}

void cause_finder_free(struct cause_finder *finder)
{
    if (finder != NULL)
        hitch_finder_free(&finder->hitches);
    free(finder);
}
