#include "sources/twin.h"

#include <stdlib.h>

#include "os/file.h"
#include "sources/launch_folder.h"

#define MARKER_MAX_BYTES (1 << 20)

void twin_update(struct twin *twin, const char *path)
{
    char marker[PATH_SIZE];

    launch_folder_twin_marker(path, marker);

    char *text = file_read_start(marker, MARKER_MAX_BYTES), *end = NULL;
    twin->is_marked = text != NULL;
    twin->was_marked |= twin->is_marked;
    twin->count = 0;
    for (const char *line = text; line != NULL && is_digit(*line); line = end + 1) {
        const int64_t offset = strtoll(line, &end, 10);

        if (*end != '\n')
            break;
        twin->offsets = memory_grow(twin->offsets, twin->count, &twin->capacity, sizeof offset);
        twin->offsets[twin->count++] = offset;
    }
    free(text);
}

bool twin_is_repeating(const struct twin *twin)
{
    return twin->is_marked && twin->stretch % 2 == 0;
}

bool twin_awaits_word(const struct twin *twin)
{
    return twin_is_repeating(twin) || (twin->was_marked && !twin->is_marked);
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
    *twin = (struct twin){0};
}
