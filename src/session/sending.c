#include "session/sending.h"

#include <string.h>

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
    int64_t started_ns, ticked_ns;
    bool may_look_further; /* than an empty standard input */
    bool reader_has_left, is_held_back;
    struct progress progress;
    uint64_t frames;
    struct sink out;
};

static size_t queued_bytes(const struct sending *sending)
{
    return sending->recorder != NULL ? recorder_queued_bytes(sending->recorder) : 0;
}

static void on_frame(void *context, const struct stream_id *id, const struct frame *frame)
{
    struct sending *sending = context;

    sending->frames++;
    sink_frame(&sending->out, id, frame);
    if (sending->source != NULL)
        journal_keeper_add_frame(sending->keeper, sending->source, id, frame);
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

static void on_event(void *context, const struct log_event *event)
{
    const struct sending *sending = context;

    sink_event(&sending->out, *event);
    probe_add_event(sending->probe, event);
}

static void on_probe_event(void *context, const struct log_event *event)
{
    const struct sending *sending = context;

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

static void on_tick(void *context)
{
    struct sending *sending = context;
    const int64_t now_ns = clock_now_ns();

    take_in(sending, now_ns);
    pass_over_empty_input(sending);

    const struct source *source = sending->source;
    if (source != NULL)
        progress_print_news(&sending->progress,
                            &(struct input_status){.waiting = source->waiting,
                                                   .probe_notice = probe_notice(sending->probe)},
                            source->status == SOURCE_OPEN && sending->frames == 0 &&
                                now_ns - sending->started_ns >= QUIET_START_NS);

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
    if (strcmp(target, "-") == 0) {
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
    char log_dir[PATH_SIZE];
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
    sending.keeper = journal_keeper_new(sending.out, !options->probe.is_off);
    if (buffer != NULL) {
        sending.pacer = pacer_start(buffer, sink, options->speed);
    } else {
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
    if (sending.source != NULL && sending.source->status == SOURCE_FAILED)
        status = complain_unusable(&sending.source->error);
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
    journal_keeper_free(sending.keeper);
    loop_close(&sending.loop);
    return status;
}
