#include "sources/loader.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/run/log_name.h"
#include "sources/journal.h"
#include "sources/launch_choices.h"
#include "sources/launch_folder.h"
#include "sources/layer_clock.h"

#define READ_BYTES (128 << 10)
#define STEP_BYTES (8 << 20)
#define PIPE_WAIT_MS 20
#define ENDING_BYTES (96 << 10)
#define SNIFF_BYTES (16 << 10)
/* Logs that overlap take turns of this length, as they did for whoever watched them. */
#define TURN_NS (100 * NS_PER_MS)
#define TURN_BYTES (4 << 10)
#define OPEN_LOGS_MAX 64

struct loaded_log {
    const char *path;
    struct sink sink;
    int64_t start_ns, next_ns; /* on the layer's clock, and since that start; see NO_CLOCK */
    int fd;
    int64_t offset;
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

void loader_preview_ending(struct decoder *decoder, int fd)
{
    char ending[ENDING_BYTES];
    struct file_status status;

    if (!file_status_of_open(fd, &status) || status.kind != FILE_REGULAR)
        return;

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
    file_close(log->fd);
    log->fd = -1;
}

/* As when the launch was watched: a log's name, and a number if it was erased and begun again. */
static void name_origin(const struct loader *loader, char origin[ORIGIN_SIZE])
{
    const char *name = launch_folder_log_name(loader->logs[loader->begun - 1].path);
    size_t number = 0;

    for (size_t i = 0; i < loader->begun; i++)
        number += strcmp(launch_folder_log_name(loader->logs[i].path), name) == 0;
    text_clean(origin, LOG_NAME_ORIGIN_SIZE, span_of(name));
    if (number > 1)
        text_append(origin, ORIGIN_SIZE, LOG_NAME_NUMBER_PREFIX "%zu", number);
}

static bool open_next_log(struct loader *loader, struct error *error)
{
    struct loaded_log *log = &loader->logs[loader->begun++];
    const char *path = log->path;
    struct sink sink = loader->sink;
    char program[NAME_SIZE], origin[ORIGIN_SIZE] = "", folder[PATH_SIZE];
    struct file_status status;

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
    if (!loader->is_launch && status.kind == FILE_REGULAR)
        loader->size_bytes = (uint64_t)status.size_bytes;
    if (loader->paths.count > 1)
        name_origin(loader, origin);
    log_name_program(path, program);
    log->decoder = decoder_new(sink, (struct decoder_options){.origin = origin,
                                                              .process = program,
                                                              .path = launch_folder_log_name(path),
                                                              .column = loader->column});
    if (status.kind != FILE_REGULAR)
        decoder_refuse_endless_lines(log->decoder);
    loader_preview_ending(log->decoder, log->fd);
    return true;
}

/* They come in the order of their ends. Those of the layer that are in a row go by their starts. */
static void list_logs(struct loader *loader)
{
    loader->logs = memory_new(loader->paths.count, sizeof *loader->logs);
    for (size_t i = 0; i < loader->paths.count; i++) {
        const char *path = loader->paths.items[i];
        const int64_t start_ns = loader->paths.count > 1 ? layer_clock_start_ns(path) : NO_CLOCK;
        size_t place = i;

        for (; place > 0 && start_ns != NO_CLOCK && loader->logs[place - 1].start_ns > start_ns;
             place--)
            loader->logs[place] = loader->logs[place - 1];
        loader->logs[place] =
            (struct loaded_log){.path = path, .sink = loader->sink, .start_ns = start_ns, .fd = -1};
    }
}

bool loader_open(struct loader *loader, const char *path, struct column_choice column,
                 struct sink sink, struct error *error)
{
    *loader = (struct loader){
        .path = path, .column = column, .sink = sink, .is_launch = launch_folder_is(path)};
    if (loader->is_launch)
        loader->size_bytes = launch_folder_logs(path, &loader->paths);
    else
        strings_add(&loader->paths, path);
    if (loader->paths.count == 0)
        return error_set(error, "%s: the launch has no logs in it: the game logged no frames",
                         path);
    if (loader->is_launch) {
        journal_send_limits(path, sink);
        launch_choices_send(path, sink);
    }
    list_logs(loader);
    if (open_next_log(loader, error))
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
    bool is_last = loader->begun == loader->paths.count;

    for (size_t i = loader->ended; i < loader->begun; i++)
        is_last &= &loader->logs[i] == log || loader->logs[i].decoder == NULL;
    loader->has_frames |= is_usable;
    if (!is_usable &&
        (decoder_progress(log->decoder) == DECODER_READING || (is_last && !loader->has_frames)))
        return refuse(log, error);
    if (is_last)
        return LOAD_DONE;
    close_log(log);
    while (loader->ended < loader->begun && loader->logs[loader->ended].decoder == NULL)
        loader->ended++;
    return LOAD_GOING;
}

/*
 * The log whose turn it is, which may be the next to be opened. Each is read to its end, unless it
 * has the layer's clock. Then `until_ns` says when on that clock another is due; else it is
 * NO_CLOCK.
 */
static struct loaded_log *choose_log(const struct loader *loader, int64_t *until_ns)
{
    struct loaded_log *first = &loader->logs[loader->ended], *chosen = first;
    const size_t end =
        MIN(MIN(loader->begun + 1, loader->paths.count), loader->ended + OPEN_LOGS_MAX);

    *until_ns = NO_CLOCK;
    for (size_t i = loader->ended + 1;
         first->start_ns != NO_CLOCK && i < end && loader->logs[i].start_ns != NO_CLOCK; i++) {
        struct loaded_log *log = &loader->logs[i];
        int64_t later_ns = log->start_ns + log->next_ns;

        if (i < loader->begun && log->decoder == NULL)
            continue;
        if (later_ns < chosen->start_ns + chosen->next_ns) {
            later_ns = chosen->start_ns + chosen->next_ns;
            chosen = log;
        }
        if (*until_ns == NO_CLOCK || later_ns + TURN_NS < *until_ns)
            *until_ns = later_ns + TURN_NS;
    }
    return chosen;
}

enum load_state loader_step(struct loader *loader, struct error *error)
{
    const uint64_t step_bytes = loader->step_bytes > 0 ? loader->step_bytes : STEP_BYTES;
    char buffer[READ_BYTES];

    for (const uint64_t goal = loader->read_bytes + step_bytes; loader->read_bytes < goal;) {
        int64_t until_ns = NO_CLOCK;
        struct loaded_log *log = choose_log(loader, &until_ns);

        if (log->decoder == NULL && !open_next_log(loader, error))
            return LOAD_FAILED;

        const size_t wanted = until_ns != NO_CLOCK ? TURN_BYTES : READ_BYTES;
        const int64_t got = log->start_ns != NO_CLOCK
                                ? file_read_at(log->fd, buffer, wanted, log->offset)
                                : file_read(log->fd, buffer, wanted, PIPE_WAIT_MS);
        if (got == FILE_NOT_READY)
            break;
        if (got < 0) {
            path_error(error, log->path);
            return LOAD_FAILED;
        }
        if (got == 0)
            return end_log(loader, log, decoder_finish(log->decoder, error), error);

        struct span text = {buffer, (size_t)got};
        if (until_ns != NO_CLOCK)
            text = layer_clock_cut(text, until_ns - log->start_ns, &log->next_ns);
        log->offset += (int64_t)text.length;
        loader->read_bytes += text.length;
        if (!decoder_feed(log->decoder, text, error))
            return end_log(loader, log, false, error);
    }
    return LOAD_GOING;
}

double loader_progress(const struct loader *loader)
{
    return loader->size_bytes > 0 ? fmin((double)loader->read_bytes / (double)loader->size_bytes, 1)
                                  : NAN;
}

void loader_close(struct loader *loader)
{
    for (size_t i = 0; i < loader->begun; i++)
        close_log(&loader->logs[i]);
    free(loader->logs);
    loader->logs = NULL;
    loader->begun = 0;
    strings_free(&loader->paths);
}

enum sniff loader_sniff(const char *path, struct column_choice column, struct error *error)
{
    char start[SNIFF_BYTES];
    const int fd = file_open(path);
    const int64_t got = fd >= 0 ? file_read_at(fd, start, sizeof start, 0) : FILE_FAILED;

    if (got < 0)
        path_error(error, path);
    file_close(fd);
    if (got < 0)
        return SNIFF_NOT_A_LOG;
    const struct span text = {start, (size_t)got};
    if (span_ends_with(span_of(path), ".json") && span_contains(text, "\"Runs\""))
        return SNIFF_LOG;

    struct decoder *decoder =
        decoder_new(sink_nowhere(), (struct decoder_options){.column = column});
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
