#include "core/monitor.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "core/run/command_note.h"
#include "core/run/log_name.h"
#include "core/run/process_name.h"

#define COMPOSITOR_TRIAL_ROWS 64
#define MARK_CUTS_WITHIN_MS 1000
/* A mark's age is given in whole milliseconds, and is rounded again in an excerpt. */
#define MARK_ROUNDING_NS (3 * NS_PER_MS)
#define WINDOW_CHECK_ROWS 4096

_Static_assert(STREAMS_MAX > 3, "eviction spares up to three streams, and must find another");

struct monitor *monitor_new(const struct measure_options *measure, const char *process)
{
    struct monitor *monitor = memory_new(1, sizeof *monitor);

    monitor->measure = *measure;
    monitor->wanted = process;
    return monitor;
}

const struct stream *monitor_game(const struct monitor *monitor)
{
    return game_of(&monitor->streams);
}

const struct stream *monitor_followed(const struct monitor *monitor)
{
    const struct stream *stream = streams_find_run(&monitor->streams, monitor->picked_key);

    if (stream == NULL)
        stream = streams_find(&monitor->streams, monitor->following.run_key);
    return stream != NULL ? stream : monitor_game(monitor);
}

void monitor_follow_game(struct monitor *monitor)
{
    const struct stream *game = monitor_game(monitor);

    if (game != NULL && game->run_key != monitor->following.run_key) {
        monitor->following.run_key = game->run_key;
        monitor->revision++;
    }
}

/* The stream that has been silent longest, sparing the game, the one on show and the busiest. */
static size_t find_idlest(const struct monitor *monitor)
{
    struct stream *const *items = monitor->streams.items;
    const struct stream *game = monitor_game(monitor), *followed = monitor_followed(monitor);
    const struct stream *busiest = items[0];
    size_t idlest = STREAMS_MAX;

    for (size_t i = 0; i < STREAMS_MAX; i++)
        if (items[i]->rows > busiest->rows)
            busiest = items[i];
    for (size_t i = 0; i < STREAMS_MAX; i++)
        if (items[i] != game && items[i] != followed && items[i] != busiest &&
            (idlest == STREAMS_MAX ||
             items[i]->activity.last_turn < items[idlest]->activity.last_turn))
            idlest = i;
    ASSERT(idlest < STREAMS_MAX);
    for (size_t i = 0; items[idlest]->leads && i < STREAMS_MAX; i++)
        if (i != idlest && items[i]->run_key == items[idlest]->run_key)
            return i;
    return idlest;
}

static void evict(struct monitor *monitor)
{
    const size_t index = find_idlest(monitor);
    const struct stream *stream = monitor->streams.items[index];

    if (stream->leads || !stream_is_in(stream, streams_find(&monitor->streams, stream->run_key))) {
        monitor->evictions.streams++;
        monitor->evictions.rows += stream->leads ? stream->run->rows : stream->rows;
        monitor->evictions.had_game |=
            stream->leads && stream->is_wanted && !stream->is_background && game_could_be(stream);
    }
    streams_remove(&monitor->streams, index);
}

static bool is_wanted(const char *wanted, const struct stream_id *id)
{
    return wanted == NULL || process_is_named(id->process, id->pid, wanted) ||
           strcmp(id->origin, wanted) == 0 || log_name_is_origin(wanted, id->origin);
}

/* What a log last said of its picture. It is empty where the user has said it instead. */
static const char *logged_picture(const struct monitor *monitor, const char *origin,
                                  enum picture_kind kind)
{
    const struct note *note = metadata_find(&monitor->notes, origin, picture_keys[kind]);

    return note != NULL && !note_is_users(note) ? note->text : "";
}

SELDOM_CALLED static void admit(struct monitor *monitor, const struct stream_id *id,
                                enum present_mode mode)
{
    if (monitor->streams.count == STREAMS_MAX)
        evict(monitor);
    monitor->latest = monitor->streams.count;

    struct stream *stream = streams_append(&monitor->streams, id);
    stream->is_wanted = is_wanted(monitor->wanted, id);
    /* PresentMon 1.0 leaves the name empty. */
    stream->may_be_compositor =
        process_name_is_stand_in(id->process) ||
        (id->process[0] == '\0' && id->pid != PID_UNKNOWN && mode == MODE_LEGACY_FLIP);
    stream->is_background =
        stream->may_be_compositor ||
        (process_name_is_background(id->process) &&
         (monitor->launched == NULL || strcmp(id->process, monitor->launched) != 0));
    for (enum picture_kind kind = 0; kind < PICTURE_COUNT; kind++)
        stream_set_picture(stream, kind, logged_picture(monitor, id->origin, kind));
}

/* Keep all windows together under the limit, at the cost of the fullest. */
SELDOM_CALLED static void limit_windows(const struct streams *streams)
{
    struct run *fullest = NULL;
    size_t frames = 0;

    for (size_t i = 0; i < streams->count; i++) {
        struct run *run = streams->items[i]->run;

        if (run == NULL)
            continue;
        frames += run_window_frames(run);
        if (fullest == NULL || run_window_frames(run) > run_window_frames(fullest))
            fullest = run;
    }
    if (frames + WINDOW_CHECK_ROWS > WINDOW_FRAMES_MAX)
        run_shorten_windows(fullest, frames + WINDOW_CHECK_ROWS - WINDOW_FRAMES_MAX);
}

SELDOM_CALLED static void see_if_launched(const struct monitor *monitor,
                                          const struct stream *stream)
{
    const struct metadata *notes = &monitor->notes;
    const char *origin = stream->id.origin;

    if (stream->run != NULL && stream->inherited_ns == 0)
        run_set_launched(stream->run, !monitor->was_reset &&
                                          metadata_find(notes, origin, COMMAND_NOTE) != NULL &&
                                          metadata_find(notes, origin, LOGGER_NOTE) != NULL &&
                                          metadata_find(notes, origin, EXCERPT_NOTE) == NULL);
}

/* Once a second of the log's clock. */
SELDOM_CALLED static void review(struct monitor *monitor)
{
    monitor->reviewed_ns = monitor->streams.clock_ns;
    following_update(&monitor->following, &monitor->streams, monitor->now_ns);
    streams_tidy(&monitor->streams);
}

/* Every row of dwm.exe in PresentMon's own captures has one of these modes. A game in exclusive
 * full screen has the first too, and mostly keeps the GPU far busier. */
SELDOM_CALLED static bool presents_like_compositor(const struct stream *stream,
                                                   enum present_mode mode)
{
    const bool fills_gpu =
        stream->run != NULL && stream->rows >= COMPOSITOR_TRIAL_ROWS &&
        2 * stream->run->gpu_busy.usual_ms * (double)stream->rows > ns_to_ms(stream->length_ns);

    return !fills_gpu && (mode == MODE_LEGACY_FLIP || mode == MODE_OTHER || mode == MODE_UNKNOWN);
}

CALLED_EACH_FRAME void monitor_add(struct monitor *monitor, const struct stream_id *id,
                                   const struct frame *frame)
{
    struct streams *streams = &monitor->streams;

    if (monitor->latest >= streams->count || streams->items[monitor->latest]->id.key != id->key) {
        monitor->latest = 0;
        while (monitor->latest < streams->count &&
               streams->items[monitor->latest]->id.key != id->key)
            monitor->latest++;
        if (monitor->latest == streams->count)
            admit(monitor, id, frame->mode);
    }

    struct stream *stream = streams->items[monitor->latest];
    if (stream->may_be_compositor && !presents_like_compositor(stream, frame->mode))
        stream->may_be_compositor = stream->is_background = false;
    stream_add(streams, stream, frame, monitor->now_ns, &monitor->measure);
    if (stream->rows == 1)
        see_if_launched(monitor, stream);
    monitor->revision++;
    if (streams->clock_ns - monitor->reviewed_ns >= NS_PER_S)
        review(monitor);
    if (streams->turns % WINDOW_CHECK_ROWS == 0)
        limit_windows(streams);
}

void monitor_tick(struct monitor *monitor)
{
    const struct streams *streams = &monitor->streams;
    bool can_choose = monitor->following.run_key != 0;

    /* Streams that start together in one log get their first second to show which is busiest. */
    for (size_t i = 0; !can_choose && i < streams->count; i++) {
        const char *origin = streams->items[i]->id.origin;

        can_choose = streams->count == 1 ? origin[0] != '\0'
                                         : strcmp(origin, streams->items[0]->id.origin) != 0;
    }
    if (can_choose)
        following_update(&monitor->following, streams, monitor->now_ns);
}

/* Of the streams in one log, an event is of the followed one, or else of the latest to present. */
static const struct stream *stream_meant(const struct monitor *monitor, const char *origin,
                                         const char *process)
{
    const struct stream *followed = monitor_followed(monitor), *found = NULL;

    for (size_t i = 0; i < monitor->streams.count; i++) {
        const struct stream *stream = monitor->streams.items[i];

        if (stream->run == NULL || strcmp(stream->id.origin, origin) != 0 ||
            (process != NULL && strcmp(stream->id.process, process) != 0))
            continue;
        if (stream == followed)
            return stream;
        if (found == NULL || stream->activity.last_turn > found->activity.last_turn)
            found = stream;
    }
    return found;
}

/* Whether an event about sections holds for a stream's run, or for one that carries that on. */
static bool concerns(const struct streams *streams, const struct log_event *event,
                     const struct stream *heir)
{
    const bool is_for_any = event->text == NULL || event->text[0] == '\0';

    for (size_t i = 0; heir->run != NULL && i < streams->count; i++) {
        const struct stream *stream = streams->items[i];

        if (stream->run_key == heir->run_key && strcmp(stream->id.origin, event->origin) == 0 &&
            (is_for_any || strcmp(stream->id.process, event->text) == 0))
            return true;
    }
    return false;
}

/* A run that has no rows yet begins with this section. */
static void remember_declaration(struct streams *streams, const struct log_event *event,
                                 const char *name)
{
    struct declaration *latest = &streams->declaration;

    latest->is_made = event->text == NULL || event->text[0] == '\0';
    text_format(latest->origin, sizeof latest->origin, "%s", event->origin);
    text_format(latest->name, sizeof latest->name, "%s", name);
}

static void declare_scene(struct monitor *monitor, const struct log_event *event)
{
    struct streams *streams = &monitor->streams;
    const char *name = event->key != NULL ? event->key : "";

    for (size_t i = 0; i < streams->count; i++)
        if (concerns(streams, event, streams->items[i]))
            run_declare(streams->items[i]->run, name, &monitor->measure);
    remember_declaration(streams, event, name);
}

/*
 * Mark a stream's run, or name the mark that it has at that moment. A NULL name keeps the
 * section's. Returns whether the name holds for the rows to come.
 */
static bool mark_run(struct monitor *monitor, const struct stream *stream, uint64_t ago_ms,
                     const char *name)
{
    struct run *run = stream->run;
    const int64_t now_ns = run->axis.now_ns;
    const int64_t at_ns = now_ns - (int64_t)MIN(ago_ms, INT32_MAX) * NS_PER_MS;
    struct mark *mark =
        marks_find(&monitor->marks, stream->run_key, at_ns, ago_ms > 0 ? MARK_ROUNDING_NS : 0);
    /* Frames that have been counted cannot be cut, as a mark in a paused view would need. */
    const bool cuts = ago_ms < MARK_CUTS_WITHIN_MS && (mark == NULL || ago_ms == 0);
    bool holds = cuts;

    if (cuts)
        run_declare(run, name, &monitor->measure);
    else if (mark != NULL && mark->cut_ns != MARK_HAS_NO_CUT && name != NULL)
        holds = run_rename(run, mark->cut_ns, name);
    run->is_named_by_mark |= holds && name != NULL;
    if (mark == NULL)
        run_mark(run, at_ns);
    if (!stream->leads || (mark == NULL && at_ns < 0))
        return holds;
    if (mark == NULL)
        mark = marks_add(&monitor->marks, stream->run_key, at_ns);
    if (cuts)
        mark->cut_ns = run->to_ns;
    if (name != NULL)
        text_format(mark->name, sizeof mark->name, "%s", name);
    return holds;
}

static void add_mark(struct monitor *monitor, const struct log_event *event)
{
    struct streams *streams = &monitor->streams;
    const char *name = event->key != NULL && event->key[0] != '\0' ? event->key : NULL;
    bool holds = event->count < MARK_CUTS_WITHIN_MS;

    /* A leader adds the mark to the list, so the others must have looked there first. */
    for (size_t i = 0; i < streams->count; i++)
        if (!streams->items[i]->leads && concerns(streams, event, streams->items[i]))
            mark_run(monitor, streams->items[i], event->count, name);
    for (size_t i = 0; i < streams->count; i++)
        if (streams->items[i]->leads && concerns(streams, event, streams->items[i]))
            holds = mark_run(monitor, streams->items[i], event->count, name);
    if (name != NULL && holds)
        remember_declaration(streams, event, name);
}

static void set_focus(const struct monitor *monitor, const struct log_event *event)
{
    for (size_t i = 0; i < monitor->streams.count; i++)
        if (concerns(&monitor->streams, event, monitor->streams.items[i]))
            run_set_unfocused(monitor->streams.items[i]->run, event->count != 0, &monitor->measure);
}

static void follow_drawing(const struct monitor *monitor, const struct log_event *event)
{
    for (size_t i = 0; i < monitor->streams.count; i++) {
        struct run *run = monitor->streams.items[i]->run;

        if (!concerns(&monitor->streams, event, monitor->streams.items[i]))
            continue;
        if (event->kind == EVENT_NEW_PICTURE)
            run_restart(run, &monitor->measure);
        else
            run_follow_drawing(run, event,
                               strcmp(monitor->streams.items[i]->id.origin, event->origin) == 0);
    }
}

static void add_choice(struct monitor *monitor, const struct log_event *event)
{
    const uint64_t program = event->text[0] != '\0' ? span_hash(span_of(event->text), 0) : 0;

    if (event->count == CHOICE_DROPPED || event->count == CHOICE_RESTORED)
        choices_add(&monitor->streams.choices,
                    (struct timed_choice){program, event->limits.skip_ns, event->limits.until_ns,
                                          (enum section_choice)event->count});
}

static void keep_note(void *context, const struct log_event *event)
{
    struct monitor *monitor = context;

    metadata_set(&monitor->notes, event);
    for (size_t i = 0; i < monitor->streams.count; i++)
        see_if_launched(monitor, monitor->streams.items[i]);
}

/* A change is of the log's latest stream. A relay repeats its notes, and that changes nothing. */
static void add_picture_note(struct monitor *monitor, const struct log_event *event,
                             enum picture_kind kind)
{
    const uint64_t before = span_hash(span_of(logged_picture(monitor, event->origin, kind)), 0);
    struct stream *latest = NULL;

    keep_note(monitor, event);

    const char *text = logged_picture(monitor, event->origin, kind);
    for (size_t i = 0; i < monitor->streams.count; i++) {
        struct stream *stream = monitor->streams.items[i];

        if (strcmp(stream->id.origin, event->origin) != 0)
            continue;
        if (stream->picture[kind][0] == '\0')
            stream_set_picture(stream, kind, text);
        if (latest == NULL || stream->activity.last_turn > latest->activity.last_turn)
            latest = stream;
    }
    if (latest != NULL && span_hash(span_of(text), 0) != before)
        stream_set_picture(latest, kind, text);
}

static void add_note(struct monitor *monitor, const struct log_event *event)
{
    const enum picture_kind kind = picture_kind_of(event->key);

    if (kind < PICTURE_COUNT)
        add_picture_note(monitor, event, kind);
    else
        keep_note(monitor, event);
}

/* A cause may come after another stream has carried its stream's run on. */
static void add_cause(const struct monitor *monitor, const struct log_event *event)
{
    const struct stream *stream = stream_meant(monitor, event->origin, event->text);

    for (size_t i = 0; stream != NULL && i < monitor->streams.count; i++) {
        const struct stream *heir = monitor->streams.items[i];

        if (heir->run != NULL && stream_is_in(stream, heir))
            run_add_cause(heir->run, event->cause, stream->run->axis.now_ns);
    }
}

static void add_load(const struct monitor *monitor, const struct log_event *event)
{
    const struct stream *stream = stream_meant(monitor, event->origin, NULL);

    if (stream == NULL)
        return;
    run_add_load(stream->run, event->load, &monitor->measure);
    if (!load_is_only_readings(event->load))
        stream->run->loads->arrived_ns = monitor->now_ns;
}

static void take_limits(struct monitor *monitor, struct time_limits limits)
{
    if (monitor_rows(monitor) > 0)
        return;
    monitor->recorded_limits = limits;
    if (!monitor->measure.has_skip)
        monitor->measure.skip_ns = limits.skip_ns;
    if (!monitor->measure.has_until)
        monitor->measure.until_ns = limits.until_ns;
}

void monitor_event(struct monitor *monitor, const struct log_event *event)
{
    struct damage *damage = &monitor->damage;

    monitor->revision++;
    switch (event->kind) {
    case EVENT_NOTE:
        add_note(monitor, event);
        break;
    case EVENT_SKIPPED:
        if (damage->skipped_rows == 0) {
            damage->first_skipped_line = event->line;
            text_format(damage->first_skipped_reason, sizeof damage->first_skipped_reason, "%s",
                        event->text);
        }
        damage->skipped_rows += event->count;
        break;
    case EVENT_LOST:
        damage->lost_datagrams += event->count;
        break;
    case EVENT_GAP:
        if (monitor->streams.count > 0)
            run_add_gap(monitor->streams.items[monitor->latest]->run, event->count);
        break;
    case EVENT_PAUSE:
        if (monitor->streams.count > 0)
            stream_add_pause(monitor->streams.items[monitor->latest], event->count,
                             &monitor->measure);
        break;
    case EVENT_HOLE:
        damage->holes++;
        break;
    case EVENT_RUN:
        monitor->further_runs++;
        if (monitor->streams.count > 0) {
            run_restart(monitor->streams.items[monitor->latest]->run, &monitor->measure);
            run_end_capture(monitor->streams.items[monitor->latest]->run, &monitor->measure);
        }
        break;
    case EVENT_MARK:
        add_mark(monitor, event);
        break;
    case EVENT_SCENE:
        declare_scene(monitor, event);
        break;
    case EVENT_FOCUS:
        set_focus(monitor, event);
        break;
    case EVENT_CHOICE:
        add_choice(monitor, event);
        break;
    case EVENT_CAUSE:
        add_cause(monitor, event);
        break;
    case EVENT_LOAD:
        add_load(monitor, event);
        break;
    case EVENT_LIMITS:
        take_limits(monitor, event->limits);
        break;
    case EVENT_NEW_PICTURE:
    case EVENT_END_AWAITED:
    case EVENT_END:
        follow_drawing(monitor, event);
        break;
    case EVENT_PRESENTER:
    case EVENT_BYSTANDER:
        break;
    case EVENT_FRONT:
        monitor->following.front_pid = (int64_t)event->count;
        break;
    case EVENT_COUNT:
        break;
    }
}

static void on_frame(void *monitor, const struct stream_id *id, const struct frame *frame)
{
    monitor_add(monitor, id, frame);
}

static void on_event(void *monitor, const struct log_event *event)
{
    monitor_event(monitor, event);
}

struct sink monitor_sink(struct monitor *monitor)
{
    return (struct sink){monitor, on_frame, on_event};
}

static void remove_streams(struct streams *streams)
{
    while (streams->count > 0)
        streams_remove(streams, streams->count - 1);
}

void monitor_reset(struct monitor *monitor)
{
    remove_streams(&monitor->streams);
    monitor->streams = (struct streams){0};
    monitor->following = (struct following){.front_pid = monitor->following.front_pid,
                                            .is_live = monitor->following.is_live};
    monitor->evictions = (struct evictions){0};
    monitor->damage = (struct damage){0};
    monitor->reviewed_ns = 0;
    monitor->further_runs = 0;
    monitor->marks.count = 0;
    monitor->was_reset = true;
    monitor->revision++;
}

void monitor_set_window(struct monitor *monitor, int64_t window_ns)
{
    monitor->measure.window_ns = window_ns;
    for (size_t i = 0; i < monitor->streams.count; i++)
        if (monitor->streams.items[i]->run != NULL)
            run_trim(monitor->streams.items[i]->run, window_ns);
    monitor->revision++;
}

void monitor_pick(struct monitor *monitor, uint64_t key)
{
    monitor->picked_key = key;
    monitor->revision++;
}

uint64_t monitor_rows(const struct monitor *monitor)
{
    return monitor->streams.turns;
}

struct monitor *monitor_copy(const struct monitor *monitor)
{
    struct monitor *copy = memory_copy(monitor, 1, sizeof *monitor);

    copy->notes = metadata_copy(&monitor->notes);
    for (size_t i = 0; i < monitor->streams.count; i++)
        copy->streams.items[i] = stream_copy(monitor->streams.items[i]);
    return copy;
}

size_t monitor_bytes(const struct monitor *monitor)
{
    size_t bytes = sizeof *monitor + monitor->notes.capacity * sizeof *monitor->notes.items;

    for (size_t i = 0; i < monitor->streams.count; i++)
        if (monitor->streams.items[i]->run != NULL)
            bytes += run_bytes(monitor->streams.items[i]->run);
    return bytes;
}

void monitor_restore(struct monitor *monitor, const struct monitor *saved)
{
    const struct monitor own = *monitor;
    const struct sink sink = {.context = monitor, .event = keep_note};

    remove_streams(&monitor->streams);
    *monitor = *saved;
    monitor->measure = own.measure;
    monitor->picked_key = own.picked_key;
    monitor->notes = own.notes;
    monitor->revision = own.revision;
    monitor->now_ns = own.now_ns;
    for (size_t i = 0; i < saved->streams.count; i++) {
        monitor->streams.items[i] = stream_copy(saved->streams.items[i]);
        monitor->streams.items[i]->activity.arrived_ns = own.now_ns;
    }
    metadata_send(&saved->notes, &sink);
    monitor_set_window(monitor, own.measure.window_ns);
}

void monitor_free(struct monitor *monitor)
{
    if (monitor == NULL)
        return;
    remove_streams(&monitor->streams);
    metadata_free(&monitor->notes);
    free(monitor);
}
