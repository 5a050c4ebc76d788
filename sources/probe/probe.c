#include "sources/probe/probe.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "core/cause/cause_finder.h"
#include "core/run/process_name.h"
#include "os/clock.h"
#include "os/debug_log.h"
#include "os/giving_way.h"
#include "os/proc.h"
#include "os/process_table.h"
#include "os/trace.h"
#include "sources/probe/game_search.h"
#include "sources/probe/nvml.h"
#include "sources/probe/sampler.h"
#include "sources/probe/writer.h"

#define SAMPLE_LEAST_NS (80 * NS_PER_MS)
#define SILENT_NS (1500 * NS_PER_MS)
#define SEARCH_SPACING 200 /* times its own cost */
#define SEARCH_LEAST_NS (250 * NS_PER_MS)
#define SEARCH_MOST_NS (2 * NS_PER_S) /* a search that lost its core seems to cost far more */
#define CHECK_EVERY_NS NS_PER_S
#define NOTICE_AFTER_NS (3 * NS_PER_S)
#define STAMP_AGE_MOST_NS (30 * NS_PER_S)
#define GAMESCOPE_NOTICE_AFTER_NS (8 * NS_PER_S)
#define NO_CAUSE "Hitches get no cause: "
#define NOTICE_FOR_NS (15 * NS_PER_S)
#define READINGS_HOLD_NS (3 * NS_PER_S)
#define LOG_AGE_MOST_NS (250 * NS_PER_MS) /* the layer writes twice in this time */

/* How the game is known. */
enum finding { BY_WRITING, BY_OPTION, UNDER_GAMESCOPE, BY_ROWS };

/* The thread that a log says presents. */
struct named_presenter {
    char origin[ORIGIN_SIZE];
    int32_t inner_id; /* 0 for none */
};

struct probe {
    struct probe_options options;
    struct sink sink;

    struct stream_id id, other; /* the stream that is diagnosed, and the last other to present */
    struct cause_finder *cause_finder;
    bool has_new_frames, other_has_new_frames, has_stamps;
    uint64_t new_rows;                     /* of its log, since the last sample */
    int64_t first_frame_ns, last_frame_ns; /* the first since a silence or the game's loss */
    bool has_diagnosed_origin;             /* a stream has brought its own loads */
    char diagnosed_origin[ORIGIN_SIZE];
    struct named_presenter presenter, other_presenter; /* of its log, and of the last other one */
    struct frame readings; /* the latest frame of a log that repeats the stream */
    int64_t readings_ns;

    enum finding finding;
    struct game_search gamescope;
    struct file_id log;
    struct writers candidates;
    struct writer writer;
    struct sampler *sampler; /* NULL while the game has not been found */
    int32_t pid;             /* of the game, until it exits; else 0 */
    int64_t started;         /* tells it from a later process with that PID */
    bool has_tried_pid, said_exited;
    bool doubts_holders;   /* one had the log open and did not write it */
    int ticks_with_frames; /* since the writer was last checked */
    int64_t search_ns, check_ns, last_sample_ns;

    int64_t notice_ns; /* 0 until there is one */
    char notice[400];
};

PRINTF_LIKE(2, 3) static void give_notice(struct probe *probe, const char *format, ...)
{
    va_list arguments;

    if (probe->notice_ns != 0)
        return;
    probe->notice_ns = clock_now_ns();
    va_start(arguments, format);
    vsnprintf(probe->notice, sizeof probe->notice, format, arguments);
    va_end(arguments);
    debug_log("probe: %s", probe->notice);
}

static bool choose_game(struct probe *probe, int32_t pid)
{
    struct process_identity game;

    if (!sampler_identify(pid, &game))
        return false;
    /* The rows of another machine have PIDs too. */
    if (probe->finding == BY_ROWS && !process_name_is(game.name, probe->id.process))
        return false;
    if (probe->finding == BY_WRITING && writer_is_go_between(game.name)) {
        if (strcmp(game.name, "mangoapp") == 0)
            probe->finding = UNDER_GAMESCOPE;
        else if (probe->last_frame_ns - probe->first_frame_ns >= NOTICE_AFTER_NS)
            give_notice(probe, NO_CAUSE "%s writes the log, not the game; try --pid.", game.name);
        return false;
    }
    probe->pid = pid;
    probe->started = game.started;
    return true;
}

static bool game_exists(const struct probe *probe)
{
    struct process_identity game;

    return sampler_identify(probe->pid, &game) && game.started == probe->started;
}

struct probe *probe_open(struct probe_options options, struct sink sink)
{
    if (options.is_off)
        return NULL;

    struct probe *probe = memory_new(1, sizeof *probe);
    probe->options = options;
    probe->sink = sink;
    probe->finding = options.pid != 0 ? BY_OPTION : BY_WRITING;
    if (options.pid != 0 && !choose_game(probe, options.pid))
        give_notice(probe,
                    NO_CAUSE "process %" PRId32 " does not exist, or is hidden from this user.",
                    options.pid);
    return probe;
}

/* PresentMon's rows name their process, and come about a second after their frames. */
static bool is_traced(const struct stream_id *id)
{
    return system_has_event_tracing() && id->pid > 0 && id->pid <= INT32_MAX;
}

/* The frames of another game, or of another log, have another clock. */
static void renew_cause_finder(struct probe *probe)
{
    cause_finder_free(probe->cause_finder);
    probe->cause_finder =
        cause_finder_new(probe->sink, probe->id.origin, probe->options.hitch_rule);
    if (is_traced(&probe->id))
        cause_finder_expect_stamps(probe->cause_finder);
}

/* Report what became of a game that is not being sampled. */
static void report_state(struct probe *probe, enum game_state state, int64_t now_ns)
{
    renew_cause_finder(probe);
    cause_finder_add_sample(
        probe->cause_finder,
        &(struct probe_sample){.at_ns = now_ns, .span_ns = SAMPLE_LEAST_NS, .state = state});
    renew_cause_finder(probe);
    probe->said_exited = state == GAME_EXITED;
}

static void lose_game(struct probe *probe)
{
    sampler_close(probe->sampler);
    probe->sampler = NULL;
    giving_way_set_load(NAN);
    probe->candidates.count = 0;
    probe->search_ns = probe->first_frame_ns = 0;
}

static void follow(struct probe *probe, const struct stream_id *id)
{
    if (strcmp(id->origin, probe->presenter.origin) != 0 || probe->presenter.inner_id == 0)
        probe->presenter = strcmp(id->origin, probe->other_presenter.origin) == 0
                               ? probe->other_presenter
                               : (struct named_presenter){0};
    probe->id = *id;
    renew_cause_finder(probe);
    probe->has_new_frames = probe->other_has_new_frames = false;
    if (probe->options.pid == 0) {
        lose_game(probe);
        probe->pid = 0;
        probe->said_exited = probe->doubts_holders = false;
        probe->finding = is_traced(id) ? BY_ROWS : BY_WRITING;
        game_search_stop(&probe->gamescope);
    }
}

/* A stamp that is far from now is another machine's, or in another unit. */
static void add_stamp(struct probe *probe, const struct frame *frame)
{
    if (frame->counter_ticks == 0)
        return;

    const int64_t stamp_ns = trace_counter_ns(frame->counter_ticks);
    const int64_t age_ns = clock_now_ns() - stamp_ns;
    if (age_ns < 0 || age_ns > STAMP_AGE_MOST_NS)
        return;
    cause_finder_add_stamp(probe->cause_finder, frame, stamp_ns);
    probe->has_stamps = true;
}

/* The compositor presents all the time, and would keep the probe from the game. */
static bool is_of_desktop(const struct probe *probe, const struct stream_id *id)
{
    const char *wanted = probe->options.wanted;

    return is_traced(id) && id->pid != probe->options.pid &&
           (process_name_is_background(id->process) || process_name_is_stand_in(id->process)) &&
           (wanted == NULL || !process_is_named(id->process, id->pid, wanted));
}

void probe_add_frame(struct probe *probe, const struct stream_id *id, const struct frame *frame)
{
    if (probe == NULL || is_of_desktop(probe, id))
        return;
    if (probe->cause_finder == NULL)
        follow(probe, id);
    probe->new_rows += id->key == probe->id.key || strcmp(id->origin, probe->id.origin) == 0;
    if (id->key == probe->id.key) {
        cause_finder_add_frame(probe->cause_finder, frame);
        if (is_traced(id))
            add_stamp(probe, frame);
        probe->has_new_frames = true;
    } else if (!probe->other_has_new_frames) {
        probe->other = *id;
        probe->other_has_new_frames = true;
    }
}

void probe_add_readings(struct probe *probe, const struct frame *frame)
{
    if (probe == NULL)
        return;
    probe->readings = *frame;
    probe->readings_ns = clock_now_ns();
}

static bool is_followed(const struct probe *probe, const char *origin)
{
    return probe->cause_finder != NULL && strcmp(origin, probe->id.origin) == 0;
}

static void take_presenter(struct probe *probe, const struct log_event *event)
{
    struct named_presenter *named =
        is_followed(probe, event->origin) ? &probe->presenter : &probe->other_presenter;

    named->inner_id = (int32_t)MIN(event->count, INT32_MAX);
    text_format(named->origin, sizeof named->origin, "%s", event->origin);
}

void probe_add_event(struct probe *probe, const struct log_event *event)
{
    if (probe == NULL)
        return;
    if (event->kind == EVENT_PRESENTER) {
        take_presenter(probe, event);
    } else if (event->kind == EVENT_BYSTANDER && is_followed(probe, event->origin)) {
        cause_finder_add_bystander(probe->cause_finder, (int32_t)MIN(event->count, INT32_MAX));
    } else if (event->kind == EVENT_LOAD) {
        probe->has_diagnosed_origin = true;
        text_format(probe->diagnosed_origin, sizeof probe->diagnosed_origin, "%s", event->origin);
    }
}

/* In a folder, the other logs may still need the probe. */
static bool comes_diagnosed(const struct probe *probe, const struct source *source)
{
    return probe->has_diagnosed_origin &&
           (source->log_count == 0 || source_find_log(source, probe->diagnosed_origin) ==
                                          source_find_log(source, probe->id.origin));
}

static void start_sampling(struct probe *probe, int64_t now_ns)
{
    probe->sampler = game_exists(probe) ? sampler_open(probe->pid, now_ns) : NULL;
    probe->last_sample_ns = now_ns;
    probe->check_ns = now_ns + CHECK_EVERY_NS;
    probe->ticks_with_frames = 0;
    probe->new_rows = 0;
    debug_log("probe: the game is process %" PRId32, probe->pid);
    if (probe->sampler != NULL) {
        probe->said_exited = false;
        if (is_traced(&probe->id) && !probe->has_stamps)
            give_notice(probe, NO_CAUSE
                        "the rows do not say when their frames were; give PresentMon --qpc_time.");
        else if (proc_exists() && writer_count_writes(probe->pid) < 0)
            give_notice(probe,
                        "Hitches from the disk go unnamed: process %" PRId32
                        " has no io file in /proc that this user can read.",
                        probe->pid);
    } else if (proc_exists() && game_exists(probe)) {
        give_notice(probe,
                    NO_CAUSE "process %" PRId32 " has no schedstat in /proc that can be read.",
                    probe->pid);
    }
}

static bool read_log_status(const struct probe *probe, const struct source *source,
                            struct file_status *status)
{
    const struct source_log *log = source_find_log(source, probe->id.origin);

    return file_status_of(log != NULL ? log->path : source->label, status) &&
           status->kind == FILE_REGULAR;
}

/* Among several that have the log open, the one that wrote it between two ticks is the game. */
static void find_game(struct probe *probe, const struct source *source, int64_t now_ns)
{
    const struct writer *writer = writers_busiest(&probe->candidates);
    struct file_status status;

    if (writer == NULL) {
        if (now_ns < probe->search_ns || !read_log_status(probe, source, &status))
            return;
        const bool had_candidates = probe->candidates.count > 0;

        probe->log = status.id;
        probe->candidates = writers_find(status.id);
        probe->search_ns =
            now_ns +
            MIN(MAX(SEARCH_SPACING * (clock_now_ns() - now_ns), SEARCH_LEAST_NS), SEARCH_MOST_NS);
        if ((probe->candidates.count == 0 || had_candidates) &&
            now_ns - probe->first_frame_ns >= NOTICE_AFTER_NS)
            give_notice(probe, NO_CAUSE "this user cannot see who writes the log; try --pid.");
        if (probe->candidates.count != 1 || probe->doubts_holders)
            return;
        writer = &probe->candidates.items[0];
    }
    probe->writer = *writer;
    probe->candidates.count = 0;
    if (choose_game(probe, probe->writer.pid))
        start_sampling(probe, now_ns);
}

static void find_traced_game(struct probe *probe, const struct source *source, int64_t now_ns)
{
    if (now_ns < probe->search_ns || source->transport == &transport_udp)
        return;
    probe->search_ns = now_ns + SEARCH_MOST_NS;
    if (choose_game(probe, (int32_t)probe->id.pid))
        start_sampling(probe, now_ns);
}

static bool is_under_gamescope(int32_t pid)
{
    struct strings variables = {0};

    process_environment(pid, &variables);

    const bool is_under = strings_has_start(&variables, "GAMESCOPE_WAYLAND_DISPLAY=");
    strings_free(&variables);
    return is_under;
}

/* mangoapp's one log goes on from a launcher to its game, and from game to game. */
static void follow_gamescope(struct probe *probe, int64_t now_ns)
{
    const struct game_search *search = &probe->gamescope;

    game_search_tick(&probe->gamescope, is_under_gamescope, now_ns);
    if (search->looked_ns != now_ns || search->pid == probe->pid) {
        if (probe->pid == 0 && now_ns - probe->first_frame_ns >= GAMESCOPE_NOTICE_AFTER_NS)
            give_notice(probe, NO_CAUSE "no game was found under gamescope; try --pid.");
    } else if (search->pid != 0 && choose_game(probe, search->pid)) {
        sampler_close(probe->sampler);
        renew_cause_finder(probe);
        start_sampling(probe, now_ns);
    }
}

/* A launcher may hold the log open while it is a later child that writes. */
static bool still_writes(struct probe *probe)
{
    const int64_t writes = writer_count_writes(probe->pid);

    /* The frames of one tick may have been written before the last count. */
    probe->doubts_holders =
        writes >= 0 && writes == probe->writer.writes && probe->ticks_with_frames > 1;
    probe->writer.writes = writes;
    probe->ticks_with_frames = 0;
    return !probe->doubts_holders && writer_has_open(probe->writer, probe->log);
}

/*
 * The layer writes at a steady rate that can keep step with the ticks, so that every read comes
 * equally late. The log's date says how late, unless the file system keeps only whole seconds.
 */
static int64_t log_age_ns(const struct probe *probe, const struct source *source, int64_t now_ns)
{
    struct file_status status;

    if (probe->presenter.inner_id == 0 || !probe->has_new_frames ||
        !read_log_status(probe, source, &status) || status.written_ns % NS_PER_S == 0)
        return 0;

    const int64_t age_ns = now_ns - clock_at_date_ns(status.written_ns);
    return age_ns <= LOG_AGE_MOST_NS ? MAX(age_ns, 0) : 0;
}

static void prefer_logged_readings(const struct probe *probe, struct probe_sample *sample)
{
    const struct frame *logged = &probe->readings;

    if (sample->at_ns - probe->readings_ns >= READINGS_HOLD_NS)
        return;
    for (enum value_kind kind = VALUE_FIRST_SENSOR; kind < VALUE_COUNT; kind++)
        frame_set(&sample->readings, kind, frame_value(logged, kind));
}

/* There is no source for the last sample. */
static void sample_game(struct probe *probe, const struct source *source, int64_t read_ns)
{
    const int64_t age_ns = source != NULL ? log_age_ns(probe, source, read_ns) : 0;
    struct probe_sample sample;

    give_way();

    const int64_t now_ns = clock_now_ns();
    sampler_name_presenter(probe->sampler, probe->presenter.inner_id);
    sampler_take(probe->sampler, now_ns, probe->new_rows, &sample);
    probe->new_rows = 0;
    sample.log_age_ns = age_ns + now_ns - read_ns;
    sample.is_last = source == NULL;
    giving_way_set_load(frame_value(&sample.readings, VALUE_CPU_LOAD_PCT));
    prefer_logged_readings(probe, &sample);
    probe->last_sample_ns = read_ns;
    give_way();
    if (probe->finding == BY_WRITING && sample.state != GAME_EXITED && now_ns >= probe->check_ns) {
        probe->check_ns = now_ns + CHECK_EVERY_NS;
        if (!still_writes(probe))
            sample.state = GAME_UNKNOWN;
    }
    cause_finder_add_sample(probe->cause_finder, &sample);
    if (sample.state != GAME_EXITED && sample.state != GAME_UNKNOWN)
        return;
    probe->said_exited = sample.state == GAME_EXITED;
    debug_log("probe: the game has %s", probe->said_exited ? "exited" : "left its log");
    if (probe->said_exited || probe->doubts_holders)
        probe->pid = 0;
    lose_game(probe);
    renew_cause_finder(probe);
}

/* A game may close its log well before it exits, and frames may outlast what was taken for it. */
static void keep_state_true(struct probe *probe, int64_t now_ns)
{
    if (probe->pid != 0 && now_ns >= probe->check_ns) {
        probe->check_ns = now_ns + CHECK_EVERY_NS;
        if (!game_exists(probe)) {
            probe->pid = 0;
            report_state(probe, GAME_EXITED, now_ns);
        }
    }
    if (probe->said_exited && probe->has_new_frames &&
        now_ns - probe->first_frame_ns >= NOTICE_AFTER_NS) {
        report_state(probe, GAME_UNKNOWN, now_ns);
        if (probe->options.pid != 0)
            give_notice(probe, NO_CAUSE "process %" PRId32 " has exited, and frames still come.",
                        probe->options.pid);
    }
}

void probe_tick(struct probe *probe, const struct source *source, const struct stream_id *followed)
{
    const int64_t now_ns = clock_now_ns();

    if (probe == NULL || probe->cause_finder == NULL)
        return;
    if (followed == NULL && probe->other_has_new_frames && !probe->has_new_frames &&
        now_ns - probe->last_frame_ns >= SILENT_NS)
        followed = &probe->other;
    if (followed != NULL && followed->key != probe->id.key)
        follow(probe, followed);
    if (probe->has_new_frames) {
        if (probe->first_frame_ns == 0 || now_ns - probe->last_frame_ns >= NOTICE_AFTER_NS)
            probe->first_frame_ns = now_ns;
        probe->last_frame_ns = now_ns;
        probe->ticks_with_frames = MIN(probe->ticks_with_frames + 1, 2);
    }

    if (comes_diagnosed(probe, source)) {
        lose_game(probe);
    } else if (probe->sampler != NULL) {
        if (now_ns - probe->last_sample_ns >=
            MAX(SAMPLE_LEAST_NS, sampler_spacing_ns(probe->sampler)))
            sample_game(probe, source, now_ns);
    } else if (probe->options.pid != 0 && probe->pid != 0 && !probe->has_tried_pid) {
        probe->has_tried_pid = true;
        start_sampling(probe, now_ns);
    } else {
        keep_state_true(probe, now_ns);
        if (probe->finding == BY_ROWS && probe->has_new_frames)
            find_traced_game(probe, source, now_ns);
        else if (probe->finding == BY_WRITING && probe->has_new_frames && proc_exists())
            find_game(probe, source, now_ns);
    }
    if (probe->finding == UNDER_GAMESCOPE && probe->has_new_frames &&
        !comes_diagnosed(probe, source))
        follow_gamescope(probe, now_ns);
    probe->has_new_frames = probe->other_has_new_frames = false;
}

void probe_finish(struct probe *probe)
{
    if (probe != NULL && probe->sampler != NULL && probe->cause_finder != NULL)
        sample_game(probe, NULL, clock_now_ns());
}

const char *probe_notice(const struct probe *probe)
{
    return probe != NULL && probe->notice_ns != 0 &&
                   clock_now_ns() - probe->notice_ns < NOTICE_FOR_NS
               ? probe->notice
               : NULL;
}

void probe_close(struct probe *probe)
{
    if (probe == NULL)
        return;
    lose_game(probe);
    game_search_stop(&probe->gamescope);
    nvml_finish();
    cause_finder_free(probe->cause_finder);
    free(probe);
}
