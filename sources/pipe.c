/* The transport for standard input and FIFOs. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "sources/loader.h"
#include "sources/source.h"

#define READ_BYTES (64 << 10)
#define TURN_BYTES (4 << 20)

struct pipe {
    int fd;
    struct decoder *decoder;
};

static bool pipe_matches(const char *name)
{
    struct file_status status;

    return strcmp(name, "-") == 0 || (file_status_of(name, &status) &&
                                      status.kind != FILE_REGULAR && status.kind != FILE_FOLDER);
}

static bool pipe_open(struct source *source, const char *name)
{
    const int fd = file_open(name);

    if (fd < 0)
        return path_error(&source->error, name);
    source->fds[0] = (evutil_socket_t)file_waitable(fd);
    source->buffer_bytes = file_enlarge_pipe(fd);

    const struct pipe pipe = {fd, source_start_log(source, NULL, name)};
    decoder_refuse_endless_lines(pipe.decoder);
    source->state = memory_copy(&pipe, 1, sizeof pipe);
    text_format(source->label, sizeof source->label, "%s", path_label(name));
    text_format(source->waiting, sizeof source->waiting,
                "Waiting for frames on %s. They can come from \"frametail send -\", from a logger, "
                "or as one frame time a line.",
                path_label(name));
    return true;
}

/* Standard input is shared with other programs, so it is polled and never made non-blocking. */
static struct read_progress pipe_read(struct source *source)
{
    static char buffer[READ_BYTES];
    const struct pipe *pipe = source->state;
    struct read_progress progress = {0};

    while (source->status == SOURCE_OPEN && !progress.has_more) {
        const int64_t got = file_read(pipe->fd, buffer, sizeof buffer, 0);

        if (got == FILE_NOT_READY) {
            decoder_flush(pipe->decoder);
            break;
        }
        bool is_usable = false;
        if (got < 0)
            error_set(&source->error, "cannot be read: %s", strerror(errno));
        else if (got == 0)
            is_usable = decoder_finish(pipe->decoder, &source->error);
        else
            is_usable =
                decoder_feed(pipe->decoder, (struct span){buffer, (size_t)got}, &source->error);
        if (!is_usable) {
            const enum decoder_progress reached = decoder_progress(pipe->decoder);
            source->ended_without_frames =
                got == 0 && (reached == DECODER_EMPTY || reached == DECODER_READY);
            source_fail(source);
        } else if (got == 0) {
            source->status = SOURCE_ENDED;
        }
        progress.bytes += (size_t)MAX(got, 0);
        progress.has_more = progress.bytes >= TURN_BYTES;
    }
    return progress;
}

static void pipe_finish(struct source *source)
{
    const struct pipe *pipe = source->state;

    decoder_flush(pipe->decoder);
    if (!decoder_check_rows(pipe->decoder, &source->error) ||
        (decoder_progress(pipe->decoder) == DECODER_DOUBTFUL &&
         !decoder_finish(pipe->decoder, &source->error)))
        source_fail(source);
}

static void pipe_close(struct source *source)
{
    struct pipe *pipe = source->state;

    decoder_free(pipe->decoder);
    file_close(pipe->fd);
    free(pipe);
}

const struct transport transport_pipe = {
    .name = "a pipe",
    .matches = pipe_matches,
    .open = pipe_open,
    .read = pipe_read,
    .finish = pipe_finish,
    .close = pipe_close,
};
