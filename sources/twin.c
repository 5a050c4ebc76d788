#include "sources/twin.h"

#include <stdlib.h>
#include <string.h>

#include "os/file.h"
#include "sources/launch_folder.h"
#include "sources/unpacker.h"

#define MARKER_MAX_BYTES (1 << 20)

void twin_add_bytes(struct twin *twin, struct span bytes)
{
    const size_t length = MIN(bytes.length, sizeof twin->start - twin->start_bytes);

    memcpy(twin->start + twin->start_bytes, bytes.text, length);
    twin->start_bytes += length;
}

/* How many of the log's bytes a marker quotes; 0 if it quotes others. Either may have more. */
static size_t count_quoted(const struct twin *twin, const char *marker)
{
    static const char digits[] = "0123456789abcdef";
    /* NULs stand for bytes that were erased before they were read. */
    const size_t known = strnlen(twin->start, twin->start_bytes);
    size_t count = 0;

    for (const char *line = marker, *end; (end = strchr(line, '\n')) != NULL; line = end + 1) {
        if (line[0] != LAYER_TWIN_QUOTE[0])
            continue;
        for (const char *at = line + 1; at + 1 < end && count < known; at += 2) {
            const unsigned char byte = (unsigned char)twin->start[count++];

            if (at[0] != digits[byte / 16] || at[1] != digits[byte % 16])
                return 0;
        }
    }
    return count;
}

static void read_offsets(struct twin *twin, const char *marker)
{
    twin->count = 0;
    for (const char *line = marker, *end; (end = strchr(line, '\n')) != NULL; line = end + 1) {
        if (!is_digit(*line))
            continue;
        twin->offsets = memory_grow(twin->offsets, twin->count, &twin->capacity, sizeof(int64_t));
        twin->offsets[twin->count++] = strtoll(line, NULL, 10);
    }
}

void twin_update(struct twin *twin, const char *path)
{
    char marker_path[PATH_SIZE];
    size_t most_quoted = 0;

    twin->count = 0;
    for (unsigned number = 1;; number++) {
        launch_folder_numbered_file(path, LAYER_TWIN_PREFIX, number, marker_path);

        char *marker = file_read_start(marker_path, MARKER_MAX_BYTES);
        if (marker == NULL)
            break;

        const size_t quoted = count_quoted(twin, marker);
        if (quoted > most_quoted) {
            most_quoted = quoted;
            read_offsets(twin, marker);
        }
        free(marker);
    }
    twin->is_marked = most_quoted > 0;
}

void twin_read(struct twin *twin, const char *path)
{
    char first_marker[PATH_SIZE];

    launch_folder_numbered_file(path, LAYER_TWIN_PREFIX, 1, first_marker);
    if (!file_is(first_marker, FILE_REGULAR))
        return;

    char start[sizeof twin->start];
    twin_add_bytes(twin,
                   (struct span){start, strnlen(start, unpacked_start(path, start, sizeof start))});
    twin_update(twin, path);
}

bool twin_only_repeats(const char *path)
{
    struct twin twin = {0};

    twin_read(&twin, path);

    const bool only_repeats = twin.is_marked && twin.count == 0;
    twin_free(&twin);
    return only_repeats;
}

bool twin_is_repeating(const struct twin *twin)
{
    return twin->is_marked && twin->stretch % 2 == 0;
}

/* Each later stretch is a stream of its own, since the log's clock has gone on in between. */
static void on_frame(void *context, const struct stream_id *id, const struct frame *frame)
{
    const struct twin *twin = context;

    if (twin_is_repeating(twin)) {
        sink_frame(&twin->repeats, id, frame);
    } else if (twin->stretch <= 1) {
        sink_frame(&twin->own, id, frame);
    } else {
        struct stream_id apart = *id;

        apart.has_swap_chain = true;
        apart.swap_chain = twin->stretch;
        stream_id_seal(&apart);
        sink_frame(&twin->own, &apart, frame);
    }
}

static void on_event(void *context, const struct log_event *event)
{
    const struct twin *twin = context;

    if (event->kind == EVENT_NOTE || !twin_is_repeating(twin))
        sink_event(&twin->own, *event);
}

struct sink twin_sink(struct twin *twin)
{
    return (struct sink){twin, on_frame, on_event};
}

int64_t twin_enter(struct twin *twin, struct decoder *decoder, int64_t offset)
{
    size_t stretch = 0;

    while (stretch < twin->count && twin->offsets[stretch] <= offset)
        stretch++;
    if (stretch != twin->stretch)
        decoder_flush(decoder);
    twin->stretch = stretch;
    return stretch < twin->count ? twin->offsets[stretch] : INT64_MAX;
}

void twin_free(struct twin *twin)
{
    free(twin->offsets);
    *twin = (struct twin){.own = twin->own, .repeats = twin->repeats};
}
