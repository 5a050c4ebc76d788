#include "sources/loader.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/run/log_name.h"
#include "sources/decode/gzip.h"
#include "sources/journal.h"
#include "sources/launch_choices.h"
#include "sources/launch_folder.h"
#include "sources/launch_record.h"
#include "sources/twin.h"
#include "sources/unpacker.h"

#define READ_BYTES (128 << 10)
#define STEP_BYTES (8 << 20)
#define PIPE_WAIT_MS 20
#define ENDING_BYTES (96 << 10)
#define SNIFF_BYTES (16 << 10)
#define PACKED_PIECE_BYTES (4 << 10)

struct loaded_log {
    const char *path;
    struct sink sink;
    int fd;
    struct unpacker *unpacker; /* if it is a launch's and compressed; offsets are then unpacked */
    int64_t offset;
    int64_t size_bytes; /* when it was opened, if it is one of a launch's */
    int64_t end_bytes;  /* what follows came after its launch was over */
    bool has_ended;
    struct twin twin;
    struct decoder *decoder;        /* NULL unless it is open */
    struct journal_reader *journal; /* of its launch */
};

const char *path_label(const char *path)
{
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

bool path_is_file(const char *name, enum standard_file standard, const char *path)
{
    struct file_status named, other;

    return (strcmp(name, "-") == 0 ? file_status_of_open((int)standard, &named)
                                   : file_status_of(name, &named)) &&
           file_status_of(path, &other) && file_id_equals(named.id, other.id);
}

bool path_error(struct error *error, const char *path)
{
    if (errno == ENOENT)
        return error_set(error, "%s: missing: no such file or folder; check the name", path);
    if (errno == EBUSY)
        return error_set(error,
                         "%s: locked: the program that writes it lets no other read it. PresentMon "
                         "does that with its CSV. Stop it first, or start \"frametail\" with no "
                         "arguments, which runs PresentMon for you",
                         path);
    return error_set(error, "%s: cannot be read: %s", path_label(path), strerror(errno));
}

/* A buffer that keeps the first or the last bytes of all that it is given. */
struct sample {
    char *bytes;
    size_t size, length;
    bool keeps_last;
};

static void add_to_sample(void *context, struct span more)
{
    struct sample *sample = context;

    if (sample->keeps_last) {
        more = span_after(more, more.length - MIN(more.length, sample->size));

        const size_t kept = MIN(sample->length, sample->size - more.length);
        memmove(sample->bytes, sample->bytes + sample->length - kept, kept);
        sample->length = kept;
    }
    more.length = MIN(more.length, sample->size - sample->length);
    memcpy(sample->bytes + sample->length, more.text, more.length);
    sample->length += more.length;
}

/* Fill it with a file's unpacked bytes. False if the file is gzip that breaks off before that. */
static bool fill_sample(struct sample *sample, int fd)
{
    struct gzip gzip = {.deliver = add_to_sample, .context = sample};
    char piece[PACKED_PIECE_BYTES];

    for (int64_t offset = 0, got;
         gzip.state != GZIP_FAILED && (sample->keeps_last || sample->length < sample->size) &&
         (got = file_read_at(fd, piece, sizeof piece, offset)) > 0;
         offset += got)
        gzip_feed(&gzip, (struct span){piece, (size_t)got});
    gzip_free(&gzip);
    return gzip.state != GZIP_FAILED &&
           (gzip.state != GZIP_IN_MEMBER || sample->length == sample->size);
}

static bool is_packed(int fd)
{
    char start[sizeof GZIP_SIGNATURE] = "";

    file_read_at(fd, start, sizeof start - 1, 0);
    return strcmp(start, GZIP_SIGNATURE) == 0;
}

/* All of the file must be unpacked to reach its end, so that is done only where it is of use. */
static void preview_packed_ending(struct decoder *decoder, int fd, struct sample sample)
{
    struct decoder *trial = decoder_new(sink_nowhere(), (struct decoder_options){0});
    struct error error;

    fill_sample(&sample, fd);
    decoder_feed(trial, (struct span){sample.bytes, sample.length}, &error);
    if (decoder_reads_ending(trial)) {
        sample = (struct sample){.bytes = sample.bytes, .size = sample.size, .keeps_last = true};
        fill_sample(&sample, fd);
        decoder_preview_ending(decoder, (struct span){sample.bytes, sample.length});
    }
    decoder_free(trial);
}

void loader_preview_ending(struct decoder *decoder, int fd)
{
    char ending[ENDING_BYTES];
    struct file_status status;

    if (!file_status_of_open(fd, &status) || status.kind != FILE_REGULAR)
        return;
    if (is_packed(fd)) {
        preview_packed_ending(decoder, fd, (struct sample){.bytes = ending, .size = sizeof ending});
        return;
    }

    const int64_t got =
        file_read_at(fd, ending, sizeof ending, MAX(status.size_bytes - ENDING_BYTES, 0));
    if (got > 0)
        decoder_preview_ending(decoder, (struct span){ending, (size_t)got});
}

static void on_launch_frame(void *context, const struct stream_id *id, const struct frame *frame)
{
    const struct loaded_log *log = context;

    sink_frame(&log->sink, id, frame);
    journal_reader_add(log->journal, id, frame, &log->sink);
}

static void on_launch_event(void *context, const struct log_event *event)
{
    const struct loaded_log *log = context;

    sink_event(&log->sink, *event);
}

static void close_log(struct loaded_log *log)
{
    decoder_free(log->decoder);
    log->decoder = NULL;
    journal_reader_close(log->journal);
    log->journal = NULL;
    unpacker_free(log->unpacker);
    log->unpacker = NULL;
    file_close(log->fd);
    log->fd = -1;
    twin_free(&log->twin);
}

static bool open_log(struct loader *loader, size_t index, struct error *error)
{
    struct loaded_log *log = &loader->logs[index];
    const char *path = log->path, *origin = loader->files.origins.items[index];
    struct sink sink = loader->sink;
    char program[NAME_SIZE], folder[PATH_SIZE];
    struct file_status status;

    log->end_bytes = launch_logs_find_end(&loader->files, origin);
    log->fd = file_open(path);
    if (log->fd < 0)
        return path_error(error, path);
    if (!file_status_of_open(log->fd, &status) || status.kind == FILE_FOLDER)
        return error_set(error, "%s: a folder, not a log or a launch; name a file in it", path);
    /* A launch's log that is named by itself has the launch's notes too. */
    if (loader->is_launch || (status.kind == FILE_REGULAR && strcmp(path, "-") != 0 &&
                              launch_folder_of(path, folder) && !launch_file_is_recording(path))) {
        log->journal = journal_reader_open(loader->is_launch ? loader->path : folder, path, true);
        sink = (struct sink){log, on_launch_frame, on_launch_event};
    }
    if (loader->is_launch) {
        log->unpacker = log_name_is_packed(path) ? unpacker_new(log->fd) : NULL;
        log->size_bytes = MIN(launch_log_size_bytes(path), log->end_bytes);
        log->twin = (struct twin){.own = sink, .repeats = sink_nowhere()};
        twin_read(&log->twin, path);
    } else if (status.kind == FILE_REGULAR) {
        loader->files.size_bytes = (uint64_t)status.size_bytes;
    }
    log_name_program(path, program);
    launch_logs_find_program(&loader->files, origin, program);
    log->decoder =
        decoder_new(log->twin.is_marked ? twin_sink(&log->twin) : sink,
                    (struct decoder_options){.origin = loader->files.paths.count > 1 ? origin : "",
                                             .process = program,
                                             .path = launch_folder_log_name(path),
                                             .column = loader->column});
    if (status.kind != FILE_REGULAR)
        decoder_refuse_endless_lines(log->decoder);
    loader_preview_ending(log->decoder, log->fd);
    return true;
}

/* Go on to the next turn that has something to read. There is one until every log has ended. */
static bool take_turn(struct loader *loader, struct error *error)
{
    const struct loaded_log *log = &loader->logs[loader->turn.log];

    while (log->has_ended || log->offset >= loader->turn.until_bytes) {
        const bool has_turn = launch_logs_next_turn(&loader->files, &loader->turn);

        ASSERT(has_turn);
        log = &loader->logs[loader->turn.log];
    }
    if (log->decoder == NULL && !open_log(loader, loader->turn.log, error))
        return false;
    if (loader->turn.until_bytes >= log->size_bytes)
        loader->turn.until_bytes = TURN_TO_END;
    return true;
}

bool loader_open(struct loader *loader, const char *path, struct column_choice column,
                 struct sink sink, struct error *error)
{
    *loader = (struct loader){
        .path = path, .column = column, .sink = sink, .is_launch = launch_folder_is(path)};
    if (loader->is_launch && launch_notes_are_packed(path))
        return error_set(
            error,
            "%s: the launch's hidden notes are compressed; unpack them, or name one of its logs",
            path);
    loader->files = loader->is_launch ? launch_logs_of(path) : launch_logs_of_file(path);
    if (loader->files.paths.count == 0) {
        loader_close(loader);
        return error_set(error, "%s: the launch has no logs in it: the game logged no frames",
                         path);
    }
    if (loader->is_launch) {
        journal_send_limits(path, sink);
        launch_choices_send(path, sink);
    }
    loader->logs = memory_new(loader->files.paths.count, sizeof *loader->logs);
    for (size_t i = 0; i < loader->files.paths.count; i++)
        loader->logs[i] =
            (struct loaded_log){.path = loader->files.paths.items[i], .sink = sink, .fd = -1};
    if (take_turn(loader, error))
        return true;
    loader_close(loader);
    return false;
}

static enum load_state refuse(const struct loaded_log *log, struct error *error)
{
    error_about(error, path_label(log->path));
    return decoder_found_summary(log->decoder) ? LOAD_FOUND_SUMMARY : LOAD_FAILED;
}

/* A launcher may leave a log without frames, which is no fault while another log has some. */
static enum load_state end_log(struct loader *loader, struct loaded_log *log, bool is_usable,
                               struct error *error)
{
    const bool is_last = ++loader->ended == loader->files.paths.count;

    loader->has_frames |= is_usable;
    if (!is_usable &&
        (decoder_progress(log->decoder) == DECODER_READING || (is_last && !loader->has_frames)))
        return refuse(log, error);
    if (is_last)
        return LOAD_DONE;
    close_log(log);
    log->has_ended = true;
    return LOAD_GOING;
}

/* As file_read, with the reason for a failure. */
static int64_t read_log(const struct loaded_log *log, char *bytes, size_t size, struct error *error)
{
    const int64_t got = log->unpacker != NULL ? unpacker_read(log->unpacker, bytes, size, error)
                                              : file_read(log->fd, bytes, size, PIPE_WAIT_MS);

    if (got == FILE_FAILED && log->unpacker != NULL)
        error_about(error, log->path);
    else if (got == FILE_FAILED)
        path_error(error, log->path);
    return got;
}

enum load_state loader_step(struct loader *loader, struct error *error)
{
    const uint64_t step_bytes = loader->step_bytes > 0 ? loader->step_bytes : STEP_BYTES;
    char buffer[READ_BYTES];

    for (uint64_t done_bytes = 0; done_bytes < step_bytes;) {
        if (!take_turn(loader, error))
            return LOAD_FAILED;

        struct loaded_log *log = &loader->logs[loader->turn.log];
        if (log->offset >= log->end_bytes)
            return end_log(loader, log, decoder_finish(log->decoder, error), error);

        const int64_t end_bytes = MIN(MIN(loader->turn.until_bytes, log->end_bytes),
                                      twin_enter(&log->twin, log->decoder, log->offset));
        const int64_t got =
            read_log(log, buffer, (size_t)MIN(end_bytes - log->offset, READ_BYTES), error);
        if (got == FILE_NOT_READY)
            break;
        if (got < 0)
            return LOAD_FAILED;
        if (got == 0)
            return end_log(loader, log, decoder_finish(log->decoder, error), error);
        log->offset += got;
        loader->read_bytes += (uint64_t)got;

        const uint64_t before_bytes = decoder_unpacked_bytes(log->decoder);
        if (!decoder_feed(log->decoder, (struct span){buffer, (size_t)got}, error) &&
            !decoder_awaits_checksum(log->decoder))
            return end_log(loader, log, false, error);
        done_bytes += MAX(decoder_unpacked_bytes(log->decoder) - before_bytes, (uint64_t)got);
    }
    return LOAD_GOING;
}

double loader_progress(const struct loader *loader)
{
    const uint64_t size_bytes = loader->files.size_bytes;

    return size_bytes > 0 ? fmin((double)loader->read_bytes / (double)size_bytes, 1) : NAN;
}

void loader_close(struct loader *loader)
{
    for (size_t i = 0; i < loader->files.paths.count; i++)
        close_log(&loader->logs[i]);
    free(loader->logs);
    loader->logs = NULL;
    launch_logs_free(&loader->files);
}

enum sniff loader_sniff(const char *path, struct column_choice column, struct error *error)
{
    char start[SNIFF_BYTES];
    const int fd = file_open(path);
    int64_t got = fd >= 0 ? file_read_at(fd, start, sizeof start, 0) : FILE_FAILED;
    bool is_intact = true;

    if (got < 0) {
        path_error(error, path);
    } else if (is_packed(fd)) {
        struct sample sample = {.bytes = start, .size = sizeof start};

        is_intact = fill_sample(&sample, fd);
        got = (int64_t)sample.length;
    }
    file_close(fd);
    if (got < 0)
        return SNIFF_NOT_A_LOG;
    const struct span text = {start, (size_t)got};
    /* What cannot be unpacked may be a log, and reading it says what is wrong. */
    if (!is_intact ||
        (span_ends_with(log_name_unpacked(path), ".json") && span_contains(text, "\"Runs\"")))
        return SNIFF_LOG;

    struct decoder *decoder =
        decoder_new(sink_nowhere(), (struct decoder_options){.path = path, .column = column});
    enum sniff sniff = SNIFF_NOT_A_LOG;
    if (decoder_feed(decoder, text, error)) {
        const enum decoder_progress progress = decoder_progress(decoder);
        /* A truncated log can start with more NULs than are read here. */
        const bool is_log =
            progress >= DECODER_READY || (got == SNIFF_BYTES && start[got - 1] == '\0');

        if (!is_log && progress != DECODER_DOUBTFUL && got < SNIFF_BYTES)
            sniff = SNIFF_TOO_EARLY;
        else if (is_log || decoder_finish(decoder, error))
            sniff = SNIFF_LOG;
    }
    decoder_free(decoder);
    if (sniff == SNIFF_NOT_A_LOG)
        error_about(error, path);
    return sniff;
}

bool loader_is_packed_copy(const char *path)
{
    struct file_status original;
    char original_path[PATH_SIZE];

    log_name_write_unpacked(original_path, sizeof original_path, path);
    return log_name_is_packed(path) && file_is(path, FILE_REGULAR) &&
           file_status_of(original_path, &original) &&
           unpacked_size_bytes(path) == (uint32_t)original.size_bytes;
}

bool loader_may_be_log(const char *path, struct column_choice column)
{
    const struct span name = log_name_unpacked(path);
    struct file_status status;
    struct error error;

    if (!log_name_is_plausible(text_base_name(path)) ||
        (file_status_of(path, &status) && status.kind != FILE_REGULAR) ||
        loader_is_packed_copy(path))
        return false;
    return span_ends_with(name, ".csv") || span_ends_with(name, ".json") ||
           span_ends_with(name, LOG_NAME_ADRENALIN_ENDING) ||
           loader_sniff(path, (struct column_choice){0}, &error) == SNIFF_LOG ||
           (column_choice_is_given(&column) && loader_sniff(path, column, &error) == SNIFF_LOG);
}
