/* The input that follows a live source. */
#include <stdlib.h>

#include "core/run/focus.h"
#include "launch/log_dir.h"
#include "os/trace.h"
#include "session/input.h"
#include "session/launch_keeper.h"
#include "sources/journal.h"
#include "sources/journal_keeper.h"
#include "sources/launch_choices.h"
#include "sources/launch_folder.h"
#include "sources/listed_logs.h"
#include "sources/local_names.h"
#include "sources/mark_mailbox.h"
#include "sources/net/sender_notes.h"
#include "sources/source.h"

#define QUIET_START_NS (200 * NS_PER_MS)

struct source_input {
    const struct transport *transport; /* NULL to go by the name */
    const char *name;
    const struct input_wiring *wiring;
    struct source *source;
    struct probe *probe; /* NULL when it is off */
    struct journal_keeper *keeper;
    struct mark_inbox *inbox; /* NULL for the demo */
    bool is_catching_up;      /* old frames have come since the last tick */
    char sender_waits[2 * NOTE_TEXT_SIZE],
        sender_probe[2 * NOTE_TEXT_SIZE]; /* empty until it says */
    struct error sender_failure;          /* likewise */
    struct focus focus;
    struct local_names names;
    int64_t readings_due_ns;
    char log_dir[PATH_SIZE];
    char full_disk[NOTE_TEXT_SIZE];
    bool keeps_erased_logs;
    bool is_launch; /* so that all its logs are one run, however old */
    bool has_live_frames, passed_over_backlog, has_finished;
};

/* A gate must not be passed by what a file held before the test began. */
static bool passes_over_backlog(const struct source_input *input)
{
    const struct session_options *options = input->wiring->options;

    return input->source != NULL && input->source->in_backlog && options->gate.count > 0 &&
           !options->from_start;
}

/* Pass on what no log has, and store it with a launch. */
static void keep_event(void *context, const struct log_event *event)
{
    const struct source_input *input = context;

    if (journal_keeper_add_event(input->keeper, event))
        sink_event(&input->wiring->sink, *event);
}

static void pass_over(struct source_input *input, const struct stream_id *id,
                      const struct frame *frame)
{
    if (!input->passed_over_backlog && input->is_launch)
        sink_event(&input->wiring->sink, (struct log_event){.kind = EVENT_NOTE,
                                                            .key = EXCERPT_NOTE,
                                                            .text = "from when the watching began",
                                                            .origin = ORIGIN_ANY});
    input->passed_over_backlog = true;
    journal_keeper_add_frame(input->keeper, input->source, id, frame);
}

static void on_frame(void *context, const struct stream_id *id, const struct frame *frame)
{
    struct source_input *input = context;
    struct frame passed = *frame;
    struct log_event change;

    if (input->source->transport == &transport_pipe)
        id = local_names_fill(&input->names, id);
    input->is_catching_up |= input->source->in_backlog;
    if (passes_over_backlog(input)) {
        pass_over(input, id, frame);
        return;
    }
    if (!input->source->in_backlog &&
        focus_add_frame(&input->focus, id, frame, input->wiring->monitor->now_ns, &change))
        keep_event(input, &change);
    input->has_live_frames |= !input->source->in_backlog;
    if (input->source->in_backlog && !input->wiring->options->from_start && !input->is_launch)
        passed.flags |= FRAME_OLD;
    sink_frame(&input->wiring->sink, id, &passed);
    journal_keeper_add_frame(input->keeper, input->source, id, frame);
    if (!input->source->in_backlog)
        probe_add_frame(input->probe, id, frame);
}

/* Without a probe to carry them in its reports, a twin's sensors get reports of their own. */
static void report_readings(struct source_input *input, const struct frame *readings)
{
    const struct monitor *monitor = input->wiring->monitor;

    if (monitor->now_ns < input->readings_due_ns || readings->known == 0 ||
        monitor_followed(monitor) == NULL)
        return;
    input->readings_due_ns = monitor->now_ns + LOAD_REPORT_NS;

    const struct log_event event = {.kind = EVENT_LOAD,
                                    .origin = monitor_followed(monitor)->id.origin,
                                    .load = &(struct load_report){.readings = *readings}};
    if (input->keeps_erased_logs)
        keep_event(input, &event);
    else
        sink_event(&input->wiring->sink, event);
}

static void on_twin_frame(void *context, const struct stream_id *id, const struct frame *frame)
{
    struct source_input *input = context;
    struct frame readings = {0};

    (void)id;
    if (input->source->in_backlog)
        return;
    for (enum value_kind kind = VALUE_FIRST_SENSOR; kind < VALUE_COUNT; kind++)
        if (frame->thousandths[kind] != 0 || !value_info[kind].is_zero_until_readable)
            frame_set(&readings, kind, frame_value(frame, kind));
    if (input->probe != NULL)
        probe_add_readings(input->probe, &readings);
    else
        report_readings(input, &readings);
}

static void pass_on_event(void *context, const struct log_event *event)
{
    const struct source_input *input = context;

    /* The times of one recording in a folder are not those of the logs after it. */
    if ((event->kind == EVENT_LIMITS || event->kind == EVENT_CHOICE) &&
        input->source->log_count > 0)
        return;
    if (mark_inbox_is_repeat(input->inbox, event))
        return;
    if (event->kind == EVENT_NOTE || event->kind == EVENT_SCENE || !passes_over_backlog(input))
        sink_event(&input->wiring->sink, *event);
}

static bool take_sender_note(struct source_input *input, const struct log_event *note)
{
    if (strcmp(note->key, SENDER_WAITS_NOTE) == 0)
        text_format(input->sender_waits, sizeof input->sender_waits,
                    "The sender is there, and has no frames yet. It says: %s", note->text);
    else if (strcmp(note->key, SENDER_PROBE_NOTE) == 0)
        text_format(input->sender_probe, sizeof input->sender_probe, "On the sender: %s",
                    note->text);
    else if (strcmp(note->key, SENDER_FAILED_NOTE) == 0)
        error_set(&input->sender_failure, "the sender failed: %s", note->text);
    else
        return false;
    return true;
}

static void on_event(void *context, const struct log_event *event)
{
    struct source_input *input = context;

    if (event->kind == EVENT_NOTE && take_sender_note(input, event))
        return;
    pass_on_event(context, event);
    probe_add_event(input->probe, event);
}

static bool open_input(void *self, const struct input_wiring *wiring, struct error *error)
{
    struct source_input *input = self;
    const struct session_options *options = wiring->options;
    struct probe_options probing = options->probe;
    char state_folder[PATH_SIZE];

    probing.hitch_rule = options->log.measure.hitch_rule;
    probing.wanted = options->log.process;
    input->wiring = wiring;
    input->keeper = journal_keeper_new((struct sink){input, sink_nowhere().frame, pass_on_event},
                                       !probing.is_off);
    if (input->transport != &transport_demo && log_dir_state_folder(state_folder, error))
        input->inbox = mark_inbox_open(state_folder, input->keeper, wiring->sink);
    if (input->transport != &transport_demo)
        input->probe = probe_open(probing, (struct sink){input, sink_nowhere().frame, keep_event});
    log_dir_path(input->log_dir);
    input->is_launch = input->name != NULL && launch_folder_is(input->name);
    if (input->is_launch && options->gate.count > 0 && options->from_start &&
        !input->keeps_erased_logs)
        journal_await_closing(input->name);
    if (input->is_launch && (options->gate.count == 0 || options->from_start)) {
        journal_send_limits(input->name, wiring->sink);
        launch_choices_send(input->name, wiring->sink);
    }
    input->source = source_open(
        input->transport, input->name,
        (struct source_options){
            .base = wiring->base,
            .sink = {input, on_frame, on_event},
            .twin_sink = {input, on_twin_frame, sink_nowhere().event},
            .allowed = &options->allowed,
            .column = options->log.column,
            .own_output = options->record_path,
            .run_folder = input->log_dir,
            .keeps_erased_logs = input->keeps_erased_logs,
            .head_start_ns = options->log.measure.window_ns + options->log.measure.skip_ns,
        });
    *error = input->source->error;
    return input->source->status != SOURCE_FAILED;
}

static struct followed_game game_to_mark(const struct source_input *input)
{
    const struct monitor *monitor = input->wiring->monitor;
    const struct stream *stream = monitor_followed(monitor);

    if (stream == NULL || input->source->status != SOURCE_OPEN ||
        (stream->is_background && monitor->wanted == NULL))
        return (struct followed_game){0};

    const struct source_log *log = source_find_log(input->source, stream->id.origin);
    const int64_t written_ns = log != NULL ? log->written_ns : input->source->written_ns;
    const struct load_history *loads = stream->run->loads;
    /* A report from before the latest frames, or from a journal, may no longer hold. */
    const bool is_probed = loads != NULL && input->has_live_frames &&
                           stream->run->axis.now_ns == stream->run->readings_ns;

    return (struct followed_game){&stream->id,
                                  monitor->now_ns - MIN(stream->activity.arrived_ns, written_ns),
                                  is_probed ? load_history_at(loads, 0)->state : GAME_UNKNOWN};
}

static void tick(void *self, int64_t now_ns)
{
    struct source_input *input = self;

    /* The process IDs in other frames are not this machine's. */
    if (input->source->transport != &transport_udp && input->source->transport != &transport_demo)
        focus_set_front(&input->focus, trace_front_process(), now_ns);
    mark_inbox_read(input->inbox);
    source_tick(input->source);
    journal_keeper_catch_up(input->keeper);
    if (!input->is_catching_up)
        mark_inbox_answer(input->inbox, game_to_mark(input));
    input->is_catching_up = false;

    const struct stream *followed = monitor_followed(input->wiring->monitor);
    probe_tick(input->probe, input->source, followed != NULL ? &followed->id : NULL);
}

static void look_everywhere(void *self)
{
    const struct source_input *input = self;

    input->source->looks_everywhere = true;
}

/* In a folder, the log that is on show; else NULL. */
static const struct source_log *log_on_show(const struct source_input *input)
{
    const struct monitor *monitor = input->wiring->monitor;
    const struct stream *stream =
        input->has_finished ? monitor_game(monitor) : monitor_followed(monitor);

    return stream != NULL ? source_find_log(input->source, stream->id.origin) : NULL;
}

static struct input_state state(const void *self)
{
    const struct source_input *input = self;
    const struct source *source = input->source;
    const bool is_demo = input->transport == &transport_demo;
    const struct source_log *log = log_on_show(input);
    const char *label = log != NULL ? log->path : source->label;
    const bool sender_has_failed = input->sender_failure.message[0] != '\0';
    const struct error *failure = source->status == SOURCE_FAILED ? &source->error : NULL;

    return (struct input_state){
        .label = is_demo ? input->name : label,
        .waiting = input->sender_waits[0] != '\0' ? input->sender_waits : source->waiting,
        .quiet_start_ns = QUIET_START_NS,
        .failure = sender_has_failed ? &input->sender_failure : failure,
        .failed_for_no_frames = source->ended_without_frames && !sender_has_failed,
        .has_ended = source->status != SOURCE_OPEN,
        .ended_in_order = source->sender_finished || !input->has_live_frames,
        .is_live = true,
        .had_new_frames = input->has_live_frames,
        .full_disk = input->full_disk[0] != '\0' ? input->full_disk : NULL,
        .written_ns = log != NULL ? log->written_ns : source->written_ns,
        .why_no_frames = input->passed_over_backlog
                             ? "the log got no new frames; --from-start counts those that it held"
                             : NULL,
        .probe_notice =
            input->sender_probe[0] != '\0' ? input->sender_probe : probe_notice(input->probe),
        .is_demo = is_demo,
        .is_given_causes = journal_keeper_is_given_causes(input->keeper),
    };
}

/* A log that has stopped on a full disk may have stopped for that reason. */
static void look_at_disk(struct source_input *input)
{
    const struct monitor *monitor = input->wiring->monitor;
    const struct stream *game = monitor_game(monitor);
    char folder[PATH_SIZE];

    if (game == NULL || !input->has_live_frames || !file_is(state(input).label, FILE_REGULAR) ||
        monitor->now_ns - game->activity.arrived_ns < NS_PER_S)
        return;
    launch_folder_of(state(input).label, folder);
    disk_is_nearly_full(folder, input->full_disk);
}

static void finish(void *self, bool goes_on)
{
    struct source_input *input = self;

    input->source->launch_goes_on = goes_on;
    source_finish(input->source);
    probe_finish(input->probe);
    journal_keeper_catch_up(input->keeper);
    input->has_finished = true;
    look_at_disk(input);
}

static void close_input(void *self, bool can_print)
{
    struct source_input *input = self;

    (void)can_print;
    probe_close(input->probe);
    source_close(input->source);
    mark_inbox_close(input->inbox);
    journal_keeper_free(input->keeper);
    free(input);
}

static struct input input_of(struct source_input input)
{
    static const struct input_hooks hooks = {.open = open_input,
                                             .tick = tick,
                                             .look_everywhere = look_everywhere,
                                             .mark = keep_event,
                                             .state = state,
                                             .finish = finish,
                                             .close = close_input};

    return (struct input){&hooks, memory_copy(&input, 1, sizeof input),
                          input.name != NULL ? input.name : "-"};
}

struct input input_of_source(const char *name)
{
    return input_of((struct source_input){.name = name});
}

struct input input_of_demo(void)
{
    return input_of(
        (struct source_input){.transport = &transport_demo, .name = "the simulated game"});
}

struct input input_of_launch_folder(const char *folder, bool keeps_erased_logs)
{
    return input_of((struct source_input){.name = folder, .keeps_erased_logs = keeps_erased_logs});
}

struct input input_of_listed_logs(const char *label)
{
    return input_of((struct source_input){.transport = &transport_listed, .name = label});
}

void input_add_log(struct input input, const char *path)
{
    listed_logs_add(((struct source_input *)input.self)->source, path);
}

bool input_end_log(struct input input, const char *path)
{
    const struct source_input *own = input.self;
    char folder[PATH_SIZE];

    if (!listed_logs_end(own->source, path))
        return false;
    if (launch_folder_of(path, folder))
        journal_keeper_leave(own->keeper, folder);
    return true;
}
