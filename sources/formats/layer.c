/* The log of frametail's own Vulkan layer. */
#include <math.h>
#include <string.h>

#include "core/cause/work_rule.h"
#include "core/run/picture.h"
#include "layer/log_format.h"
#include "sources/decode/clock_check.h"
#include "sources/formats/formats.h"

#define CHAINS_KEPT 16
#define THREADS_KEPT 256
#define WHOLE_MOST 0x1p53 /* 104 days of nanoseconds */
#define MAIN_SILENT_NS NS_PER_S
#define PRESENTER_EVERY_NS NS_PER_S

enum field { PRESENT_NS, SWAP_CHAIN, THREAD, GPU_NS };

static const struct column_name column_names[] = {
    {"present_ns", PRESENT_NS}, {"swap_chain", SWAP_CHAIN}, {"thread", THREAD}, {"gpu_ns", GPU_NS}};

enum chain_note { NOTE_RESOLUTION, NOTE_MODE, NOTE_GPU, NOTE_DRIVER, CHAIN_NOTE_COUNT };

struct chain {
    uint64_t number, turn; /* the turn is 0 for a free place */
    bool has_presented, has_frames;
    bool follows_loss; /* presents were dropped since its latest */
    bool is_changed;   /* its notes have not been passed on since it was made */
    bool is_new_picture;
    int64_t present_ns;
    char notes[CHAIN_NOTE_COUNT][NAME_SIZE];
};

struct layer_log {
    struct chain chains[CHAINS_KEPT];
    uint64_t turns;
    struct chain *main;  /* whose frames get the causes and the notes */
    bool is_other_noted; /* the latest notes of the picture are another swap chain's */
    struct {
        uint64_t number;
        char name[TASK_NAME_SIZE];
    } threads[THREADS_KEPT];
    size_t threads_named;
    int64_t first_ns, latest_ns, presenter_ns;
    uint64_t presenter;
    struct pause pause; /* the longest before a new swap chain, since the last frame */
    bool has_ended;
    struct work_judge judge;
};

static enum row_result read_signature(struct reader *reader, struct span text, struct span line,
                                      struct row *row)
{
    (void)line, (void)row;
    return formats_read_signature(reader, text, LAYER_SIGNATURE, "a layer's log", LAYER_VERSION);
}

static bool recognises(const struct header *header)
{
    return header_has(header, "present_ns") && header_has(header, "swap_chain");
}

/* -1 for anything that is no such number. */
static int64_t whole_or_none(const struct row *row, int column)
{
    const double value = row_number(row, column);

    return value >= 0 && value <= WHOLE_MOST ? (int64_t)value : -1;
}

static int64_t whole(const struct row *row, int column)
{
    return MAX(whole_or_none(row, column), 0);
}

/* A new one takes the place of the one that was heard of longest ago. */
static struct chain *chain_of(struct layer_log *log, uint64_t number)
{
    struct chain *found = log->chains;

    for (struct chain *chain = log->chains; chain < log->chains + CHAINS_KEPT; chain++) {
        if (chain->turn > 0 && chain->number == number) {
            chain->turn = ++log->turns;
            return chain;
        }
        if (found == log->main || (chain != log->main && chain->turn < found->turn))
            found = chain;
    }
    *found = (struct chain){.number = number, .turn = ++log->turns};
    return found;
}

static void read_process(struct reader *reader, const struct row *row)
{
    reader->id.pid = whole(row, 1) > 0 && whole(row, 1) <= UINT32_MAX ? whole(row, 1) : PID_UNKNOWN;
    if (span_trim(row_cell(row, 2)).length > 0)
        text_clean(reader->id.process, sizeof reader->id.process, span_trim(row_cell(row, 2)));
    stream_id_seal(&reader->id);
}

static void read_thread(struct reader *reader, const struct row *row)
{
    struct layer_log *log = reader->state;
    size_t place = 0;

    while (place < THREADS_KEPT && log->threads[place].number != (uint64_t)whole(row, 1))
        place++;
    if (place == THREADS_KEPT)
        place = log->threads_named++ % THREADS_KEPT;
    log->threads[place].number = (uint64_t)whole(row, 1);
    text_clean(log->threads[place].name, TASK_NAME_SIZE, span_trim(row_cell(row, 2)));
}

static void read_swap_chain(struct reader *reader, const struct row *row)
{
    enum { NUMBER = 1, WIDTH, HEIGHT, MODE };
    struct chain *chain = chain_of(reader->state, (uint64_t)whole(row, NUMBER));
    char notes[CHAIN_NOTE_COUNT][NAME_SIZE] = {""};

    if (whole(row, WIDTH) > 0 && whole(row, HEIGHT) > 0)
        text_format(notes[NOTE_RESOLUTION], NAME_SIZE, "%.0fx%.0f", row_number(row, WIDTH),
                    row_number(row, HEIGHT));
    for (enum chain_note note = NOTE_MODE; note < CHAIN_NOTE_COUNT; note++)
        text_clean(notes[note], NAME_SIZE, span_trim(row_cell(row, MODE + (int)note - NOTE_MODE)));
    for (enum chain_note note = 0; note < CHAIN_NOTE_COUNT; note++)
        chain->is_changed |= strcmp(notes[note], chain->notes[note]) != 0;
    chain->is_new_picture = chain->is_changed && chain->has_frames;
    memcpy(chain->notes, notes, sizeof notes);
}

static void read_work(struct reader *reader, const struct row *row)
{
    enum { NUMBER = 1, PIPELINES, SHADERS, CREATING_NS, ALLOCATING_NS, SUBMITS, QUIET_NS };
    struct layer_log *log = reader->state;
    struct thread_work work = {.thread = (uint64_t)whole(row, NUMBER),
                               .pipelines = (uint64_t)whole(row, PIPELINES),
                               .submits = (uint64_t)whole(row, SUBMITS),
                               .creating_ns = MIN(whole(row, CREATING_NS), INTERVAL_MAX_NS),
                               .allocating_ns = MIN(whole(row, ALLOCATING_NS), INTERVAL_MAX_NS),
                               .quiet_ns = whole(row, QUIET_NS)};

    for (size_t i = 0; i < MIN(log->threads_named, THREADS_KEPT); i++)
        if (log->threads[i].number == work.thread)
            memcpy(work.name, log->threads[i].name, sizeof work.name);
    work_judge_add_work(&log->judge, &work);
}

/* The next interval of any swap chain may span presents that are missing, and so is no frame. */
static void note_loss(struct layer_log *log)
{
    for (struct chain *chain = log->chains; chain < log->chains + CHAINS_KEPT; chain++)
        chain->follows_loss = chain->has_presented;
}

static void read_dropped(struct reader *reader, const struct row *row)
{
    struct layer_log *log = reader->state;

    work_judge_finish(&log->judge, &reader->sink, reader->id.origin);
    if (whole(row, 1) == 0)
        return;
    note_loss(log);
    sink_event(&reader->sink,
               (struct log_event){.kind = EVENT_SKIPPED,
                                  .text = "the layer dropped presents that it could not write",
                                  .line = reader->line,
                                  .count = (uint64_t)whole(row, 1)});
}

/* A swap chain may present only once, and so have no frame of its own for this to follow. */
static void send_pause(const struct reader *reader)
{
    struct layer_log *log = reader->state;

    if (log->pause.length_ms > 0)
        pause_send(reader, log->pause);
    log->pause = (struct pause){0};
}

static void read_end(struct reader *reader, const struct row *row)
{
    struct layer_log *log = reader->state;

    if (log->has_ended)
        return;
    log->has_ended = true;
    send_pause(reader);
    work_judge_finish(&log->judge, &reader->sink, reader->id.origin);
    sink_event(&reader->sink,
               (struct log_event){
                   .kind = EVENT_END,
                   .origin = reader->id.origin,
                   .count = (uint64_t)(MAX(whole(row, 1) - log->latest_ns, 0) / NS_PER_MS)});
}

/* Any other line that starts with "#" is no row, and the decoder takes it for a comment. */
SELDOM_CALLED static enum row_result read_directive(struct reader *reader, struct row *row)
{
    static const struct {
        const char *name;
        void (*read)(struct reader *reader, const struct row *row);
    } directives[] = {{LAYER_WORK, read_work},       {LAYER_THREAD, read_thread},
                      {LAYER_PROCESS, read_process}, {LAYER_SWAP_CHAIN, read_swap_chain},
                      {LAYER_DROPPED, read_dropped}, {LAYER_ENDED, read_end},
                      {LAYER_EXITED, read_end}};
    struct layer_log *log = reader->state;

    for (size_t i = 0; i < COUNT_OF(directives); i++) {
        if (row_cell_is(row, 0, directives[i].name)) {
            directives[i].read(reader, row);
            return ROW_TAKEN;
        }
    }
    if (!span_ends_with(row_cell(row, 0), "!") && !row_cell_is(row, 0, "#N/A"))
        return reader_damaged(reader, "not a row");
    note_loss(log);
    reader_skip(reader, reader->line, "the time of the present is a spreadsheet's error");
    return ROW_TAKEN;
}

static void send_plain(const struct reader *reader, enum log_event_kind kind, uint64_t count)
{
    sink_event(&reader->sink,
               (struct log_event){.kind = kind, .origin = reader->id.origin, .count = count});
}

/* The main swap chain stays so while it presents. */
static void choose_main(struct reader *reader, struct chain *chain, int64_t at_ns)
{
    struct layer_log *log = reader->state;

    if (log->main == chain ||
        (log->main != NULL &&
         (!chain->has_presented || at_ns - log->main->present_ns < MAIN_SILENT_NS ||
          chain->present_ns <= log->main->present_ns)))
        return;
    work_judge_finish(&log->judge, &reader->sink, reader->id.origin);
    log->main = chain;
    chain->is_changed = true;
}

/* A picture's notes are of the frame before them. The log's last word is the main swap chain's. */
static void send_notes(struct reader *reader, struct chain *chain)
{
    struct layer_log *log = reader->state;
    const bool is_main = chain == log->main;

    if (!chain->is_changed && !(is_main && log->is_other_noted))
        return;
    reader_note_as(reader, picture_keys[PICTURE_RESOLUTION],
                   span_of(chain->notes[NOTE_RESOLUTION]));
    reader_note_as(reader, picture_keys[PICTURE_MODE], span_of(chain->notes[NOTE_MODE]));
    if (is_main) {
        reader_note_as(reader, "GPU", span_of(chain->notes[NOTE_GPU]));
        reader_note_as(reader, "Driver", span_of(chain->notes[NOTE_DRIVER]));
    }
    chain->is_changed = false;
    log->is_other_noted = !is_main;
}

static void follow_main_frame(struct reader *reader, int64_t interval_ns, uint64_t thread)
{
    struct layer_log *log = reader->state;

    if (thread != log->presenter || log->latest_ns - log->presenter_ns >= PRESENTER_EVERY_NS) {
        log->presenter = thread;
        log->presenter_ns = log->latest_ns;
        send_plain(reader, EVENT_PRESENTER, thread);
    }
    work_judge_add_frame(&log->judge, interval_ns, thread, &reader->sink, reader->id.origin);
}

static void emit_frame(struct reader *reader, struct chain *chain, int64_t interval_ns,
                       const struct row *row)
{
    struct layer_log *log = reader->state;
    struct frame frame = {.interval_ns[SERIES_PRESENTED] = interval_ns};

    if (!reader->id.has_swap_chain || reader->id.swap_chain != chain->number) {
        reader->id.has_swap_chain = true;
        reader->id.swap_chain = chain->number;
        stream_id_seal(&reader->id);
    }
    frame_set(&frame, VALUE_GPU_BUSY_MS, row_number(row, reader->column_of[GPU_NS]) / NS_PER_MS);
    reader_emit(reader, &frame);
    send_pause(reader);
    if (!chain->has_frames)
        send_plain(reader, EVENT_END_AWAITED, 0);
    chain->has_frames = true;
    send_notes(reader, chain);
    if (chain == log->main)
        follow_main_frame(reader, interval_ns, (uint64_t)whole(row, reader->column_of[THREAD]));
    /* The frame in which the picture changed is judged against those before it. */
    if (chain == log->main && chain->is_new_picture)
        send_plain(reader, EVENT_NEW_PICTURE, 0);
    chain->is_new_picture = false;
}

static enum row_result read_row(struct reader *reader, struct row *row)
{
    struct layer_log *log = reader->state;

    if (span_starts_with(row_cell(row, 0), "#"))
        return read_directive(reader, row);
    if (row->count > reader->columns && !reader_fits(reader, row))
        return ROW_DAMAGED;

    const int64_t at_ns = whole_or_none(row, reader->column_of[PRESENT_NS]);
    const int64_t number = whole_or_none(row, reader->column_of[SWAP_CHAIN]);
    if (at_ns < 0 || number <= 0) {
        note_loss(log);
        return reader_damaged(reader, "the time of the present or its swap chain is not a number");
    }

    struct chain *chain = chain_of(log, (uint64_t)number);
    const int64_t interval_ns = at_ns - chain->present_ns;
    if (chain->has_presented && (interval_ns < 0 || interval_ns > INTERVAL_MAX_NS)) {
        chain->present_ns = at_ns;
        chain->follows_loss = false;
        return reader_damaged(reader, "the time of the present goes back, or is over an hour on");
    }
    if (log->main == NULL)
        log->first_ns = log->latest_ns = at_ns;

    const struct pause pause = {ns_to_ms(log->latest_ns - log->first_ns),
                                ns_to_ms(at_ns - log->latest_ns)};
    if (!chain->has_presented && pause_counts(pause) && pause.length_ms > log->pause.length_ms)
        log->pause = pause;
    log->latest_ns = at_ns;
    log->has_ended = false;
    choose_main(reader, chain, at_ns);
    if (chain->follows_loss)
        send_plain(reader, EVENT_GAP, (uint64_t)(interval_ns / NS_PER_MS));
    else if (chain->has_presented)
        emit_frame(reader, chain, MAX(interval_ns, INTERVAL_MIN_NS), row);
    if (chain == log->main && (!chain->has_presented || chain->follows_loss))
        work_judge_finish(&log->judge, &reader->sink, reader->id.origin);
    chain->has_presented = true;
    chain->follows_loss = false;
    chain->present_ns = at_ns;
    return ROW_TAKEN;
}

const struct log_format log_format_layer = {
    .name = "Vulkan layer",
    .state_size = sizeof(struct layer_log),
    .column_names = column_names,
    .column_name_count = COUNT_OF(column_names),
    .has_directives = true,
    .read_preamble = read_signature,
    .recognises = recognises,
    .read = read_row,
};
