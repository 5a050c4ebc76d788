/* What a log's events do to a monitor. */
#include <string.h>

#include "base/text.h"
#include "core/monitor.h"
#include "core/run/command_note.h"

#define MARK_CUTS_WITHIN_MS 1000
/* A mark's age is given in whole milliseconds, and is rounded again in an excerpt. */
#define MARK_ROUNDING_NS (3 * NS_PER_MS)

const char *monitor_logged_picture(const struct monitor *monitor, const char *origin,
                                   enum picture_kind kind)
{
    const struct note *note = metadata_find(&monitor->notes, origin, picture_keys[kind]);

    return note != NULL && !note_is_users(note) ? note->text : "";
}

SELDOM_CALLED void monitor_see_if_launched(const struct monitor *monitor,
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

void monitor_keep_note(void *context, const struct log_event *event)
{
    struct monitor *monitor = context;

    metadata_set(&monitor->notes, event);
    for (size_t i = 0; i < monitor->streams.count; i++)
        monitor_see_if_launched(monitor, monitor->streams.items[i]);
}

/* A change is of the log's latest stream. A relay repeats its notes, and that changes nothing. */
static void add_picture_note(struct monitor *monitor, const struct log_event *event,
                             enum picture_kind kind)
{
    const uint64_t before =
        span_hash(span_of(monitor_logged_picture(monitor, event->origin, kind)), 0);
    struct stream *latest = NULL;

    monitor_keep_note(monitor, event);

    const char *text = monitor_logged_picture(monitor, event->origin, kind);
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
        monitor_keep_note(monitor, event);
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
