#include "session/sending.h"

#include <string.h>

#include "core/run/process_name.h"
#include "launch/log_dir.h"
#include "os/clock.h"
#include "os/system.h"
#include "session/console.h"
#include "session/loop.h"
#include "session/progress.h"
#include "sinks/recorder.h"
#include "sinks/relay.h"
#include "sources/journal.h"
#include "sources/journal_keeper.h"
#include "sources/launch_folder.h"
#include "sources/local_names.h"
#include "sources/mark_mailbox.h"
#include "sources/net/sender_notes.h"
#include "sources/replay/pacer.h"
#include "sources/source.h"

#define TICK_NS (50 * NS_PER_MS)
#define PACED_TICK_NS (10 * NS_PER_MS)
#define QUIET_START_NS NS_PER_S
#define QUEUE_FULL_BYTES (1 << 20)

struct sending {
    const struct session_options *options;
    struct loop loop;
    struct relay *relay; /* one of these two takes the frames */
    struct recorder *recorder;
    struct source *source; /* one of these two gives them */
    struct pacer pacer;
    struct probe *probe; /* NULL when it is off */
    struct journal_keeper *keeper;
    struct mark_inbox *inbox; /* NULL for a recording that is played */
    struct stream_id game;    /* the latest that has had a frame; its key is 0 for none */
    uint64_t background_key;  /* of the latest stream that was no game's */
    int64_t game_frame_ns;
    enum game_state game_state; /* since that frame */
    bool is_catching_up;        /* old frames have come since the last tick */
    bool is_piped;              /* so its reader may be drawing on the terminal of standard error */
    int64_t started_ns, ticked_ns;
    bool may_look_further; /* than an empty standard input */
    bool reader_has_left, is_held_back;
    struct progress progress;
    struct local_names names;
    uint64_t frames;
    struct sink out;
};

static size_t queued_bytes(const struct sending *sending)
{
    return sending->recorder != NULL ? recorder_queued_bytes(sending->recorder) : 0;
}

static void follow_game(struct sending *sending, const struct stream_id *id)
{
    sending->is_catching_up |= sending->source->in_backlog;
    if (id->key == sending->background_key)
        return;
    if (id->key != sending->game.key && process_name_is_background(id->process)) {
        sending->background_key = id->key;
        return;
    }
    if (id->key != sending->game.key)
        sending->game = *id;
    sending->game_frame_ns = MIN(sending->ticked_ns, sending->source->written_ns);
    sending->game_state = GAME_UNKNOWN;
}

static void on_frame(void *context, const struct stream_id *id, const struct frame *frame)
{
    struct sending *sending = context;

    if (sending->source != NULL && sending->source->transport == &transport_pipe)
        id = local_names_fill(&sending->names, id);
    sending->frames++;
    sink_frame(&sending->out, id, frame);
    if (sending->source != NULL) {
        follow_game(sending, id);
        journal_keeper_add_frame(sending->keeper, sending->source, id, frame);
    }
    if (sending->source != NULL && !sending->source->in_backlog)
        probe_add_frame(sending->probe, id, frame);
    /* The source also reads between ticks, so the tick that holds it back must come at once. */
    if (!sending->is_held_back && queued_bytes(sending) >= QUEUE_FULL_BYTES) {
        sending->is_held_back = true;
        event_active(sending->loop.timer, EV_TIMEOUT, 0);
    }
}

static void on_twin_frame(void *context, const struct stream_id *id, const struct frame *frame)
{
    const struct sending *sending = context;

    (void)id;
    if (!sending->source->in_backlog)
        probe_add_readings(sending->probe, frame);
}

static void pass_on_event(void *context, const struct log_event *event)
{
    const struct sending *sending = context;

    if (!mark_inbox_is_repeat(sending->inbox, event))
        sink_event(&sending->out, *event);
}

static void on_event(void *context, const struct log_event *event)
{
    const struct sending *sending = context;

    pass_on_event(context, event);
    probe_add_event(sending->probe, event);
}

static void on_probe_event(void *context, const struct log_event *event)
{
    struct sending *sending = context;

    if (event->kind == EVENT_LOAD)
        sending->game_state = event->load->state;
    if (journal_keeper_add_event(sending->keeper, event))
        sink_event(&sending->out, *event);
}

static bool flush(struct sending *sending)
{
    if (sending->relay != NULL) {
        relay_flush(sending->relay);
        return true;
    }
    recorder_flush(sending->recorder);
    /* With no frames to write, only this shows that the SSH connection has gone. */
    sending->reader_has_left = file_reader_has_left(STANDARD_OUTPUT);
    return !sending->reader_has_left && recorder_failure(sending->recorder) == NULL;
}

/* Keep a source from reading until its next tick. */
static void hold_back(const struct source *source)
{
    for (size_t i = 0; i < SOURCE_SOCKETS; i++)
        if (source->readable[i] != NULL)
            event_del(source->readable[i]);
    event_del(source->timer);
}

/* Take in more frames, unless the reader has yet to take those before. */
static void take_in(struct sending *sending, int64_t now_ns)
{
    sending->is_held_back = queued_bytes(sending) >= QUEUE_FULL_BYTES;
    mark_inbox_read(sending->inbox);
    if (!sending->is_held_back && sending->source != NULL)
        source_tick(sending->source);
    else if (!sending->is_held_back)
        pacer_run(&sending->pacer, now_ns - sending->ticked_ns);
    if (sending->is_held_back && sending->source != NULL)
        hold_back(sending->source);
    sending->ticked_ns = now_ns;
    if (sending->source == NULL || sending->is_held_back)
        return;
    journal_keeper_catch_up(sending->keeper);
    if (!sending->is_catching_up && sending->source->status == SOURCE_OPEN)
        mark_inbox_answer(sending->inbox,
                          (struct followed_game){sending->game.key != 0 ? &sending->game : NULL,
                                                 now_ns - sending->game_frame_ns,
                                                 sending->game_state});
    sending->is_catching_up = false;
    probe_tick(sending->probe, sending->source, NULL);
}

/* "ssh -n" gives its command a pipe that ends at once, which is not meant as a source. */
static void pass_over_empty_input(struct sending *sending)
{
    struct source *source = sending->source;

    if (!sending->may_look_further || !source->ended_without_frames || !file_drop_standard_input())
        return;

    const struct source_options options = source->options;
    source_close(source);
    sending->source = source_open(NULL, NULL, options);
    sending->may_look_further = false;
}

/* A text that is too long for a note ends with its last whole sentence. */
static void tell_reader(const struct sending *sending, const char *key, const char *text)
{
    char clean[NOTE_TEXT_SIZE];

    text_clean(clean, sizeof clean, span_of(text));
    for (size_t end = strlen(clean); strlen(text) >= sizeof clean && end > 1; end--) {
        if (strncmp(clean + end - 2, ". ", 2) == 0) {
            clean[end - 1] = '\0';
            break;
        }
    }
    sink_event(&sending->out,
               (struct log_event){
                   .kind = EVENT_NOTE, .key = key, .text = clean, .origin = SENDER_NOTES_ORIGIN});
}

/* Say what it waits for, and what the probe lacks, each once. */
static void say_news(struct sending *sending, int64_t now_ns)
{
    const struct input_status status = {.waiting = sending->source->waiting,
                                        .probe_notice = probe_notice(sending->probe)};
    const bool is_waiting = sending->source->status == SOURCE_OPEN && sending->frames == 0 &&
                            now_ns - sending->started_ns >= QUIET_START_NS;

    if (!sending->is_piped) {
        progress_print_news(&sending->progress, &status, is_waiting);
        return;
    }
    if (is_waiting && progress_takes_waiting(&sending->progress, status.waiting))
        tell_reader(sending, SENDER_WAITS_NOTE, status.waiting);
    if (status.probe_notice != NULL && !sending->progress.said_probe_notice)
        tell_reader(sending, SENDER_PROBE_NOTE, status.probe_notice);
    sending->progress.said_probe_notice |= status.probe_notice != NULL;
}

static void on_tick(void *context)
{
    struct sending *sending = context;
    const int64_t now_ns = clock_now_ns();

    take_in(sending, now_ns);
    pass_over_empty_input(sending);

    const struct source *source = sending->source;
    if (source != NULL)
        say_news(sending, now_ns);

    const bool is_over =
        source != NULL ? source->status != SOURCE_OPEN : pacer_is_at_end(&sending->pacer);
    if (!flush(sending) || (is_over && queued_bytes(sending) == 0) ||
        (sending->options->duration_ns > 0 &&
         now_ns - sending->started_ns >= sending->options->duration_ns))
        loop_stop(&sending->loop);
    else
        loop_tick_in(&sending->loop, source != NULL ? TICK_NS : PACED_TICK_NS);
}

static bool open_output(struct sending *sending, const char *target, struct error *error)
{
    struct file_status output;

    if (strcmp(target, "-") == 0) {
        sending->is_piped = file_status_of_open(STANDARD_OUTPUT, &output) &&
                            (output.kind == FILE_PIPE || output.kind == FILE_OTHER);
        sending->recorder = recorder_of_standard_output(sending->loop.base);
        sending->out = recorder_sink(sending->recorder);
        return true;
    }
    sending->relay = relay_open(target + strlen(UDP_SCHEME), error);
    if (sending->relay == NULL)
        return error_about(error, target);
    sending->out = relay_sink(sending->relay);
    return true;
}

enum status sending_run(const struct session_options *options, const char *name,
                        const struct replay_buffer *buffer, const char *target)
{
    struct sending sending = {.options = options,
                              .may_look_further =
                                  name == NULL && system_variable("SSH_CONNECTION")[0] != '\0'};
    const struct sink sink = {&sending, on_frame, on_event};
    enum status status = STATUS_OK;
    char log_dir[PATH_SIZE], state_folder[PATH_SIZE];
    struct error error;

    loop_open(&sending.loop, on_tick, &sending);
    console_stop_waiting();
    if (!open_output(&sending, target, &error)) {
        loop_close(&sending.loop);
        return complain_unusable(&error);
    }
    log_dir_path(log_dir);
    metadata_send(&options->notes, &sink);
    if (buffer == NULL && name != NULL && launch_folder_is(name))
        journal_send_limits(name, sending.out);
    sending.keeper = journal_keeper_new(
        (struct sink){&sending, sink_nowhere().frame, pass_on_event}, !options->probe.is_off);
    if (buffer != NULL) {
        sending.pacer = pacer_start(buffer, sink, options->speed);
    } else {
        if (log_dir_state_folder(state_folder, &error))
            sending.inbox = mark_inbox_open(state_folder, sending.keeper, sending.out);
        sending.probe = probe_open(options->probe,
                                   (struct sink){&sending, sink_nowhere().frame, on_probe_event});
        sending.source = source_open(
            NULL, name,
            (struct source_options){.base = sending.loop.base,
                                    .twin_sink = {&sending, on_twin_frame, sink_nowhere().event},
                                    .sink = sink,
                                    .allowed = &options->allowed,
                                    .column = options->log.column,
                                    .own_output = sending.recorder != NULL ? "-" : NULL,
                                    .run_folder = log_dir});
    }
    sending.started_ns = sending.ticked_ns = clock_now_ns();
    loop_run(&sending.loop);

    const bool leaves_source_unread =
        sending.is_held_back && sending.source != NULL && sending.source->status == SOURCE_OPEN;
    if (sending.source != NULL && !leaves_source_unread)
        source_finish(sending.source);
    if (!leaves_source_unread)
        probe_finish(sending.probe);
    journal_keeper_catch_up(sending.keeper);
    if (sending.source != NULL && sending.source->status == SOURCE_FAILED) {
        /* A monitor's screen hides standard error, so the monitor says it again as it ends. */
        if (sending.is_piped)
            tell_reader(&sending, SENDER_FAILED_NOTE, sending.source->error.message);
        status = complain_unusable(&sending.source->error);
    }
    if (!(sending.relay != NULL ? relay_close(sending.relay, &error)
                                : recorder_close(sending.recorder, &error)) &&
        !sending.reader_has_left)
        status = complain_unusable(&error);
    if (leaves_source_unread && !sending.reader_has_left) {
        complain("%s: the rest was not read, because standard output was full",
                 sending.source->label);
        status = STATUS_UNUSABLE;
    }
    source_close(sending.source);
    probe_close(sending.probe);
    mark_inbox_close(sending.inbox);
    journal_keeper_free(sending.keeper);
    loop_close(&sending.loop);
    return status;
}
