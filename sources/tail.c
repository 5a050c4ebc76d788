#include "sources/tail.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/run/log_name.h"
#include "os/clock.h"
#include "os/debug_log.h"
#include "sources/launch_folder.h"
#include "sources/loader.h"
#include "sources/log_copy.h"
#include "sources/probe/writer.h"

#define READ_BYTES (64 << 10)
#define TURN_BYTES (4 << 20)
#define DATE_SLACK_NS (2 * NS_PER_S) /* file systems round dates, FAT to 2 s */
#define AHEAD_NS (500 * NS_PER_MS)
/* What was written between the last look and an erasure is lost. A look is due much sooner. */
#define UNSEEN_MAX_NS NS_PER_S
#define SHRUNK_FOR_NS (250 * NS_PER_MS)
#define DOUBTFUL_FOR_NS NS_PER_S
#define UNFINISHED_FOR_NS (5 * NS_PER_S)
#define TWIN_WAIT_NS (400 * NS_PER_MS)
#define TWIN_SETTLING_NS (300 * NS_PER_MS)

bool tail_date_is_ahead(int64_t date_ns)
{
    return clock_at_date_ns(date_ns) - clock_now_ns() > AHEAD_NS;
}

bool tail_date_is_old(const struct source *source, int64_t date_ns)
{
    return clock_at_date_ns(date_ns) < source->opened_ns - DATE_SLACK_NS;
}

static void report_erasure(const struct tail *tail, const struct source *source)
{
    if (twin_is_repeating(&tail->twin))
        return;
    debug_log("tail: %s was erased, perhaps with frames that were not read or kept", tail->path);
    sink_event(&source->options.sink, (struct log_event){.kind = EVENT_HOLE});
}

/* Tell the source how old the frames are that this file is about to give. */
static void announce(const struct tail *tail, struct source *source)
{
    source->in_backlog = tail->written_ns != INT64_MAX;
    if (twin_is_repeating(&tail->twin))
        return;
    source->written_ns = tail->written_ns;
    if (tail->place == TAIL_IN_FOLDER)
        source->logs[tail->log].written_ns = tail->written_ns;
}

/* The layer needs a moment to say that a new log is a twin, and where a twin's repeats end. */
static int64_t decodable_bytes(const struct tail *tail)
{
    if (twin_is_repeating(&tail->twin))
        return MAX(tail->settled_bytes, tail->backlog_end);
    if (!tail->twin.is_marked && clock_now_ns() < tail->marker_due_ns)
        return tail->backlog_end;
    return tail->offset;
}

static void ask_layer(struct tail *tail)
{
    if (tail->place == TAIL_ALONE || launch_folder_log_is_layers(tail->path))
        return;
    if (clock_now_ns() - tail->settling_ns >= TWIN_SETTLING_NS) {
        tail->settled_bytes = tail->settling_bytes;
        tail->settling_bytes = tail->offset;
        tail->settling_ns = clock_now_ns();
    }
    twin_update(&tail->twin, tail->path);
}

/* Decode what is held, as far as the layer has had its say, or else all of it. */
static bool decode_held(struct tail *tail, struct source *source, bool takes_all)
{
    if (tail->held_bytes > 0)
        ask_layer(tail);
    while (tail->held_bytes > 0) {
        const int64_t from = tail->offset - (int64_t)tail->held_bytes;
        const int64_t stretch_end = twin_enter(&tail->twin, tail->decoder, from);
        const int64_t end =
            MIN(MIN(stretch_end, tail->offset), takes_all ? INT64_MAX : decodable_bytes(tail));

        if (end <= from)
            break;
        announce(tail, source);
        if (tail->place == TAIL_IN_FOLDER && !twin_is_repeating(&tail->twin))
            source_take_turn(source, (struct log_turn){tail->log, end});

        const struct span bytes = {tail->held, (size_t)(end - from)};
        if (!decoder_feed(tail->decoder, bytes, &source->error)) {
            tail->held_bytes = 0;
            return error_about(&source->error, tail->path);
        }
        tail->held_bytes -= bytes.length;
        memmove(tail->held, tail->held + bytes.length, tail->held_bytes);
        if (end == tail->backlog_end || end == tail->seen.size_bytes)
            decoder_flush(tail->decoder);
    }
    return true;
}

static void begin(struct tail *tail, struct source *source, int64_t old_bytes)
{
    const int64_t date_ns = tail->seen.written_ns;

    decode_held(tail, source, true);
    decoder_flush(tail->decoder);
    if (tail->copy != NULL && !log_copy_keep(tail->copy))
        report_erasure(tail, source);
    tail->grew_ns = tail->written_ns = clock_at_date_ns(date_ns);
    if (tail_date_is_ahead(date_ns))
        tail->written_ns = source->opened_ns - STALE_AFTER_NS - NS_PER_MS;
    source->written_ns = tail->written_ns;
    /* A file that was moved here keeps its date, and its frames are no newer for having moved. */
    tail->backlog_end = tail_date_is_old(source, date_ns) ? tail->seen.size_bytes
                                                          : MIN(old_bytes, tail->seen.size_bytes);
    debug_log("tail: %s from its start; %" PRId64 " of its bytes are old", tail->path,
              tail->backlog_end);
    tail->offset = tail->settled_bytes = tail->settling_bytes = 0;
    twin_free(&tail->twin);
    tail->has_second_writer = false;
    tail->anchor_length = 0;
    tail->shrunk_ns = 0;
    tail->shrunk_has_frames = false;
    decoder_free(tail->decoder);
    tail->decoder = NULL;
}

static bool open_file(struct tail *tail, struct source *source, int64_t old_bytes)
{
    const int fd = file_open(tail->path);

    if (fd < 0)
        return path_error(&source->error, tail->path);
    file_close(tail->fd);
    tail->fd = fd;
    if (!file_status_of_open(fd, &tail->seen))
        return path_error(&source->error, tail->path);
    begin(tail, source, old_bytes);
    return true;
}

/* Mesa's log has one name for every program, and is erased for each. The layer's and MangoHud's
 * logs name their program, and are new files. */
static bool may_be_mesas(const char *path)
{
    return !log_name_is_dated(path) && !launch_folder_log_is_layers(path);
}

struct tail *tail_open(struct source *source, const char *path, int64_t old_bytes,
                       enum tail_place place)
{
    struct tail *tail = memory_new(1, sizeof *tail);

    tail->fd = -1;
    tail->place = place;
    tail->until_bytes = TURN_TO_END;
    tail->twin = (struct twin){.own = source->options.sink, .repeats = source->options.twin_sink};
    text_format(tail->path, sizeof tail->path, "%s", path);
    log_name_program(path, tail->program);
    if (!open_file(tail, source, old_bytes)) {
        tail_close(tail);
        return NULL;
    }
    if (source->options.keeps_erased_logs && launch_folder_log_name(path) == text_base_name(path) &&
        may_be_mesas(path))
        tail->copy = log_copy_open(path);
    if (tail->copy != NULL && !log_copy_fits_log(tail->copy)) {
        char kept[PATH_SIZE];

        launch_folder_numbered_file(path, LAUNCH_KEPT_PREFIX, launch_folder_log_number(path), kept);
        log_copy_keep(tail->copy);
        if (!twin_only_repeats(kept))
            report_erasure(tail, source);
    }
    if (place == TAIL_ALONE || !twin_only_repeats(path))
        text_format(source->label, sizeof source->label, "%s", path);
    return tail;
}

/*
 * Whether other text stands where the anchor was read. Any truncation since then has left NULs up
 * to where the writer went on, so the last byte that differs tells, whatever was put before them.
 */
static bool anchor_is_overwritten(const struct tail *tail)
{
    char now[ANCHOR_BYTES];
    size_t end = tail->anchor_length;

    if (file_read_at(tail->fd, now, end, tail->offset - (int64_t)end) != (int64_t)end)
        return false;
    while (end > 0 && (now[end - 1] == tail->anchor[end - 1] || tail->anchor[end - 1] == '\0'))
        end--;
    /* A lone NUL is half of a character in UTF-16. */
    return end > 0 && (now[end - 1] != '\0' || (end > 1 && now[end - 2] != '\0'));
}

/* A program that truncates a log and presents nothing leaves at most a header. */
static bool holds_more_than_a_header(const struct tail *tail, struct column_choice column)
{
    static char start[READ_BYTES];
    const int64_t got = file_read_at(tail->fd, start, sizeof start, 0);
    struct error error;

    if (got <= 0)
        return false;
    struct decoder *decoder =
        decoder_new(sink_nowhere(), (struct decoder_options){.column = column});
    const bool is_usable = decoder_feed(decoder, (struct span){start, (size_t)got}, &error);
    const enum decoder_progress progress = decoder_progress(decoder);
    decoder_free(decoder);
    return !is_usable || (progress != DECODER_READY && progress != DECODER_EMPTY);
}

/*
 * Whether what was read is gone. When another program truncates a log, its writer carries on at
 * its old offset with NULs behind it, and that is still the same log. A log that is being copied
 * does not wait for that, since a game may erase it again within moments.
 */
static bool was_rewritten(struct tail *tail, const struct source *source)
{
    if (tail->seen.size_bytes >= tail->offset) {
        const bool is_overwritten = anchor_is_overwritten(tail);

        if (!is_overwritten)
            tail->shrunk_ns = 0;
        tail->shrunk_has_frames = false;
        return is_overwritten;
    }
    if (tail->shrunk_ns == 0)
        tail->shrunk_ns = clock_now_ns();
    tail->shrunk_has_frames = holds_more_than_a_header(tail, source->options.column);
    return tail->shrunk_has_frames && (source->is_finishing || tail->copy != NULL ||
                                       clock_now_ns() - tail->shrunk_ns >= SHRUNK_FOR_NS);
}

/* Start on the log again if it has been rewritten, and say if that may have cost frames. */
static void follow_rewriting(struct tail *tail, struct source *source, int64_t earlier_size_bytes)
{
    if (tail->shrunk_has_frames && tail->seen.size_bytes < earlier_size_bytes)
        report_erasure(tail, source);
    if (!was_rewritten(tail, source))
        return;

    const int64_t found_ns = tail->shrunk_ns != 0 ? tail->shrunk_ns : clock_now_ns();
    if (tail->intact_ns != 0 && found_ns - tail->intact_ns > UNSEEN_MAX_NS)
        report_erasure(tail, source);
    begin(tail, source, 0);
}

/* The layer's own log may come a moment after another logger's. */
static bool may_get_marker(const struct tail *tail, const struct source *source)
{
    char launch[PATH_SIZE];

    if (tail->backlog_end > 0 || launch_folder_log_is_layers(tail->path))
        return false;
    for (size_t i = 0; i < source->log_count; i++)
        if (launch_folder_log_is_layers(source->logs[i].path))
            return true;
    return launch_folder_of(tail->path, launch) && writer_has_layer(tail->path);
}

static struct decoder *start_log(struct tail *tail, struct source *source)
{
    struct decoder *decoder = NULL;

    if (tail->place == TAIL_ALONE) {
        decoder = source_start_log(source, tail->program, tail->path);
    } else {
        tail->log = source_add_log(source, tail->path);
        tail->marker_due_ns = may_get_marker(tail, source) ? clock_now_ns() + TWIN_WAIT_NS : 0;

        const char *origin = source->logs[tail->log].origin;
        if (may_be_mesas(tail->path))
            launch_logs_name_writer(tail->path, origin, source->options.keeps_erased_logs,
                                    tail->program);
        decoder = decoder_new(twin_sink(&tail->twin),
                              (struct decoder_options){.origin = origin,
                                                       .process = tail->program,
                                                       .path = launch_folder_log_name(tail->path),
                                                       .column = source->options.column});
    }
    loader_preview_ending(decoder, tail->fd);
    return decoder;
}

static void keep_anchor(struct tail *tail, struct span bytes)
{
    const size_t fresh = MIN(bytes.length, ANCHOR_BYTES);
    const size_t kept = MIN(tail->anchor_length, ANCHOR_BYTES - fresh);

    memmove(tail->anchor, tail->anchor + tail->anchor_length - kept, kept);
    memcpy(tail->anchor + kept, bytes.text + bytes.length - fresh, fresh);
    tail->anchor_length = kept + fresh;
}

/*
 * A marker speaks of one process's bytes. Another that writes to the same file puts its rows over
 * the start, or after a gap of NULs. One that only truncates it leaves NULs at the start.
 */
static void look_for_second_writer(struct tail *tail, const struct source *source, bool has_gap)
{
    const size_t length = tail->twin.start_bytes;
    char start[sizeof tail->twin.start];

    if (!tail->twin.is_marked || tail->has_second_writer ||
        file_read_at(tail->fd, start, length, 0) != (int64_t)length || start[0] == '\0' ||
        (!has_gap && memcmp(start, tail->twin.start, length) == 0))
        return;
    tail->has_second_writer = true;
    debug_log("tail: %s has two writers, whose frames cannot be told apart", tail->path);
    sink_event(&source->options.sink, (struct log_event){.kind = EVENT_HOLE});
}

static void hold(struct tail *tail, struct span bytes)
{
    if (tail->copy != NULL)
        log_copy_add(tail->copy, tail->offset, bytes);
    tail->offset += (int64_t)bytes.length;
    keep_anchor(tail, bytes);
    twin_add_bytes(&tail->twin, bytes);
    while (tail->held_capacity < tail->held_bytes + bytes.length)
        tail->held = memory_grow(tail->held, tail->held_capacity, &tail->held_capacity, 1);
    memcpy(tail->held + tail->held_bytes, bytes.text, bytes.length);
    tail->held_bytes += bytes.length;
}

static bool read_new_bytes(struct tail *tail, struct source *source, struct read_progress *progress)
{
    static char buffer[READ_BYTES];
    const int64_t size_bytes = MIN(tail->seen.size_bytes, tail->until_bytes);
    const int64_t goal = MIN(size_bytes, tail->offset + TURN_BYTES);

    if (tail->offset >= goal && !decode_held(tail, source, source->is_finishing))
        return false;
    while (tail->offset < goal) {
        const bool is_old = tail->offset < tail->backlog_end;
        const int64_t end = is_old ? MIN(size_bytes, tail->backlog_end) : size_bytes;
        const int64_t got = file_read_at(tail->fd, buffer,
                                         (size_t)MIN(end - tail->offset, READ_BYTES), tail->offset);

        if (got <= 0) {
            decoder_flush(tail->decoder);
            return got != FILE_FAILED || path_error(&source->error, tail->path);
        }
        if (!is_old) {
            tail->grew_ns = clock_now_ns();
            tail->written_ns = INT64_MAX;
        }
        if (tail->decoder == NULL)
            tail->decoder = start_log(tail, source);
        hold(tail, (struct span){buffer, (size_t)got});
        if (!decode_held(tail, source, source->is_finishing))
            return false;
        if (memchr(buffer, '\0', (size_t)got) != NULL)
            look_for_second_writer(tail, source, true);
    }
    progress->has_more = tail->offset < size_bytes;
    return true;
}

bool tail_is_behind(const struct tail *tail)
{
    return tail->offset < MIN(tail->seen.size_bytes, tail->until_bytes) || tail->held_bytes > 0;
}

/* A test's game is ended only after the last read, and goes on drawing until then. */
static void end_with_launch(const struct tail *tail, const struct source *source)
{
    if (tail->copy != NULL && !log_copy_finish(tail->copy))
        report_erasure(tail, source);
    if (tail->place == TAIL_IN_FOLDER && tail->decoder != NULL &&
        tail->offset >= tail->seen.size_bytes && clock_now_ns() - tail->grew_ns < STALE_AFTER_NS)
        launch_logs_note_end(tail->path, source->logs[tail->log].origin, tail->offset);
}

bool tail_finish(struct tail *tail, struct source *source)
{
    const enum decoder_progress progress = decoder_progress(tail->decoder);

    decoder_flush(tail->decoder);
    if (source->is_finishing && tail->written_ns != INT64_MAX)
        decoder_check_closed(tail->decoder);
    if (source->is_finishing && !source->launch_goes_on && source->options.keeps_erased_logs)
        end_with_launch(tail, source);
    if (progress != DECODER_DOUBTFUL && progress != DECODER_UNFINISHED)
        return decoder_check_rows(tail->decoder, &source->error) ||
               error_about(&source->error, tail->path);
    announce(tail, source);
    return decoder_finish(tail->decoder, &source->error) || error_about(&source->error, tail->path);
}

/* A file has no end to wait for: one that makes no sense is given up once it stops growing. */
static bool judge_start(struct tail *tail, struct source *source)
{
    const enum decoder_progress progress = decoder_progress(tail->decoder);

    if (progress == DECODER_READING) {
        text_format(source->waiting, sizeof source->waiting, "Waiting for new frames in %s.",
                    tail->path);
        return true;
    }
    text_format(source->waiting, sizeof source->waiting,
                progress == DECODER_EMPTY ? "%s is empty; waiting for the logger to write to it."
                                          : "Waiting for the first frame in %s.",
                tail->path);
    return clock_now_ns() - tail->grew_ns <
               (progress == DECODER_DOUBTFUL ? DOUBTFUL_FOR_NS : UNFINISHED_FOR_NS) ||
           tail_finish(tail, source);
}

void tail_rest(struct tail *tail)
{
    file_close(tail->fd);
    tail->fd = -1;
    tail->intact_ns = 0;
}

bool tail_read(struct tail *tail, struct source *source, struct read_progress *progress)
{
    const struct file_status before = tail->seen;
    struct file_status named;

    if (tail->fd < 0)
        tail->fd = file_open(tail->path);
    if (tail->fd < 0 || !file_status_of_open(tail->fd, &tail->seen))
        return path_error(&source->error, tail->path);
    const bool changed =
        tail->seen.size_bytes != before.size_bytes || tail->seen.changed_ns != before.changed_ns;
    if (!file_id_equals(before.id, tail->seen.id))
        begin(tail, source, 0);
    else if (changed || tail->shrunk_ns != 0)
        follow_rewriting(tail, source, before.size_bytes);
    if (tail->shrunk_ns == 0)
        tail->intact_ns = clock_now_ns();
    if (changed && tail->shrunk_ns == 0)
        look_for_second_writer(tail, source, false);
    if (tail->offset >= tail->seen.size_bytes && file_status_of(tail->path, &named) &&
        !file_id_equals(named.id, tail->seen.id) && !open_file(tail, source, 0))
        return false;
    return read_new_bytes(tail, source, progress) &&
           (progress->has_more || judge_start(tail, source));
}

void tail_close(struct tail *tail)
{
    decoder_free(tail->decoder);
    log_copy_close(tail->copy);
    twin_free(&tail->twin);
    free(tail->held);
    tail_rest(tail);
    free(tail);
}

static bool tailed_open(struct source *source, const char *name)
{
    source->state = tail_open(source, name, source->came_late ? 0 : INT64_MAX, TAIL_ALONE);
    return source->state != NULL;
}

static struct read_progress tailed_read(struct source *source)
{
    struct read_progress progress = {0};

    if (!tail_read(source->state, source, &progress))
        source->status = SOURCE_FAILED;
    return progress;
}

static void tailed_finish(struct source *source)
{
    if (!tail_finish(source->state, source))
        source->status = SOURCE_FAILED;
}

static void tailed_close(struct source *source)
{
    tail_close(source->state);
}

const struct transport transport_file = {
    .name = "a file",
    .open = tailed_open,
    .read = tailed_read,
    .finish = tailed_finish,
    .close = tailed_close,
};

static bool missing_matches(const char *name)
{
    struct file_status status;

    return strcmp(name, "-") != 0 && !file_status_of(name, &status) && errno == ENOENT;
}

static bool missing_open(struct source *source, const char *name)
{
    text_format(source->waiting, sizeof source->waiting,
                "%s is missing; waiting for it to appear. Start the game with logging on.", name);
    return true;
}

static struct read_progress missing_read(struct source *source)
{
    char name[sizeof source->label];

    if (missing_matches(source->label))
        return (struct read_progress){0};
    memcpy(name, source->label, sizeof name);
    source->came_late = true;
    source_become(source, NULL, name);
    return (struct read_progress){.has_more = true};
}

const struct transport transport_missing = {
    .name = "a missing file",
    .matches = missing_matches,
    .open = missing_open,
    .read = missing_read,
};
