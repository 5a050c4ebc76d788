/* Any bytes as a log, once whole and once in pieces. Both must give the same frames. */
#include <stdlib.h>

#include "sources/decode/decoder.h"
#include "tests/fuzz/outputs.h"

static bool decode(struct monitor *monitor, struct span bytes, size_t piece)
{
    /* The input's length picks the options, and most lengths pick none. */
    static const struct column_choice choices[16] = {
        {.unit = COLUMN_S},    {.unit = COLUMN_FPS}, {.unit = COLUMN_US, .is_cumulative = true},
        {.name = "FrameTime"}, {.name = "2"},
    };
    struct decoder *decoder =
        decoder_new(monitor_sink(monitor),
                    (struct decoder_options){.column = choices[bytes.length % COUNT_OF(choices)]});
    struct error error;

    if (bytes.length > 0)
        decoder_preview_ending(decoder, bytes);
    for (size_t at = 0; at < bytes.length; at += piece)
        decoder_feed(decoder, (struct span){bytes.text + at, MIN(piece, bytes.length - at)},
                     &error);
    const bool is_usable = decoder_finish(decoder, &error);
    decoder_free(decoder);
    return is_usable;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct span bytes = {(const char *)data, size};
    struct monitor *whole = fuzz_monitor(), *pieces = fuzz_monitor();

    if (decode(whole, bytes, size) != decode(pieces, bytes, 1 + size % 61) ||
        whole->revision != pieces->revision || whole->streams.clock_ns != pieces->streams.clock_ns)
        abort();
    monitor_free(pieces);
    fuzz_outputs(whole);
    return 0;
}
