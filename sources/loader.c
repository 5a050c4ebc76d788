#include "sources/loader.h"

#include <errno.h>
#include <math.h>
#include <string.h>

#include "core/run/log_name.h"
#include "sources/journal.h"
#include "sources/launch_choices.h"
#include "sources/launch_folder.h"

#define READ_BYTES (128 << 10)
#define STEP_BYTES (8 << 20)
#define PIPE_WAIT_MS 20
#define ENDING_BYTES (96 << 10)
#define SNIFF_BYTES (16 << 10)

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
    const struct loader *loader = context;

    sink_frame(&loader->sink, id, frame);
    journal_reader_add(loader->journal, id, frame, &loader->sink);
}

static void on_launch_event(void *context, const struct log_event *event)
{
    const struct loader *loader = context;

    sink_event(&loader->sink, *event);
}

static const char *log_path(const struct loader *loader)
{
    return loader->logs.items[loader->opened - 1];
}

static void close_log(struct loader *loader)
{
    decoder_free(loader->decoder);
    loader->decoder = NULL;
    journal_reader_close(loader->journal);
    loader->journal = NULL;
    file_close(loader->fd);
    loader->fd = -1;
}

/* The logs of a launch are read one after another, each as a stream of its own. */
/* As when the launch was watched: a log's name, and a number if it was erased and begun again. */
static void name_origin(const struct loader *loader, char origin[ORIGIN_SIZE])
{
    const char *name = launch_folder_log_name(loader->logs.items[loader->opened - 1]);
    size_t number = 0;

    for (size_t i = 0; i < loader->opened; i++)
        number += strcmp(launch_folder_log_name(loader->logs.items[i]), name) == 0;
    text_clean(origin, LOG_NAME_ORIGIN_SIZE, span_of(name));
    if (number > 1)
        text_append(origin, ORIGIN_SIZE, LOG_NAME_NUMBER_PREFIX "%zu", number);
}

static bool open_next_log(struct loader *loader, struct error *error)
{
    const char *path = loader->logs.items[loader->opened++];
    struct sink sink = loader->sink;
    char program[NAME_SIZE], origin[ORIGIN_SIZE] = "", folder[PATH_SIZE];
    struct file_status status;

    close_log(loader);
    loader->fd = file_open(path);
    if (loader->fd < 0)
        return path_error(error, path);
    if (!file_status_of_open(loader->fd, &status) || status.kind == FILE_FOLDER)
        return error_set(error, "%s: a folder, not a log or a launch; name a file in it", path);
    /* A launch's log that is named by itself has the launch's notes too. */
    if (loader->is_launch || (status.kind == FILE_REGULAR && strcmp(path, "-") != 0 &&
                              launch_folder_of(path, folder) && !launch_file_is_recording(path))) {
        loader->journal =
            journal_reader_open(loader->is_launch ? loader->path : folder, path, true);
        sink = (struct sink){loader, on_launch_frame, on_launch_event};
    }
    if (!loader->is_launch && status.kind == FILE_REGULAR)
        loader->size_bytes = (uint64_t)status.size_bytes;
    if (loader->logs.count > 1)
        name_origin(loader, origin);
    log_name_program(path, program);
    loader->decoder =
        decoder_new(sink, (struct decoder_options){.origin = origin,
                                                   .process = program,
                                                   .path = launch_folder_log_name(path),
                                                   .column = loader->column});
    if (status.kind != FILE_REGULAR)
        decoder_refuse_endless_lines(loader->decoder);
    loader_preview_ending(loader->decoder, loader->fd);
    return true;
}

bool loader_open(struct loader *loader, const char *path, struct column_choice column,
                 struct sink sink, struct error *error)
{
    *loader = (struct loader){.path = path,
                              .column = column,
                              .sink = sink,
                              .is_launch = launch_folder_is(path),
                              .fd = -1};
    if (loader->is_launch)
        loader->size_bytes = launch_folder_logs(path, &loader->logs);
    else
        strings_add(&loader->logs, path);
    if (loader->logs.count == 0)
        return error_set(error, "%s: the launch has no logs in it: the game logged no frames",
                         path);
    if (loader->is_launch) {
        journal_send_limits(path, sink);
        launch_choices_send(path, sink);
    }
    if (open_next_log(loader, error))
        return true;
    loader_close(loader);
    return false;
}

static enum load_state refuse(const struct loader *loader, struct error *error)
{
    error_about(error, path_label(log_path(loader)));
    return decoder_found_summary(loader->decoder) ? LOAD_FOUND_SUMMARY : LOAD_FAILED;
}

/* A launcher may leave a log without frames, which is no fault while another log has some. */
static enum load_state end_log(struct loader *loader, bool is_usable, struct error *error)
{
    if (!is_usable && decoder_progress(loader->decoder) == DECODER_READING)
        return refuse(loader, error);
    loader->has_frames |= is_usable;
    if (loader->opened < loader->logs.count)
        return open_next_log(loader, error) ? LOAD_GOING : LOAD_FAILED;
    return loader->has_frames ? LOAD_DONE : refuse(loader, error);
}

enum load_state loader_step(struct loader *loader, struct error *error)
{
    const uint64_t step_bytes = loader->step_bytes > 0 ? loader->step_bytes : STEP_BYTES;
    char buffer[READ_BYTES];

    for (const uint64_t goal = loader->read_bytes + step_bytes; loader->read_bytes < goal;) {
        const int64_t got = file_read(loader->fd, buffer, READ_BYTES, PIPE_WAIT_MS);

        if (got == FILE_NOT_READY)
            break;
        if (got < 0) {
            path_error(error, log_path(loader));
            return LOAD_FAILED;
        }
        if (got == 0)
            return end_log(loader, decoder_finish(loader->decoder, error), error);
        loader->read_bytes += (uint64_t)got;
        if (!decoder_feed(loader->decoder, (struct span){buffer, (size_t)got}, error))
            return end_log(loader, false, error);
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
    close_log(loader);
    strings_free(&loader->logs);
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
