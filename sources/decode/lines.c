#include "sources/decode/lines.h"

#include <stdlib.h>
#include <string.h>

/* Fewer NULs in a row are padding, and are dropped. */
#define HOLE_LEAST_NULS 4

static const char *find(const char *from, const char *end, char byte)
{
    const char *found = memchr(from, byte, (size_t)(end - from));

    return found != NULL ? found : end;
}

static struct span held_text(const struct lines *lines)
{
    return (struct span){lines->held != NULL ? lines->held : "", lines->held_length};
}

SELDOM_CALLED static void hold(struct lines *lines, struct span text)
{
    if (lines->overflowed || text.length == 0)
        return;
    const size_t length = MIN(text.length, LINE_MAX_BYTES - lines->held_length);
    lines->held = memory_grow(lines->held, lines->held_length + length, &lines->held_capacity, 1);
    memcpy(lines->held + lines->held_length, text.text, length);
    lines->held_length += length;
    if (length < text.length) {
        lines->deliver(lines->context, LINE_TOO_LONG, held_text(lines));
        lines->overflowed = true;
        lines->held_length = 0;
    }
}

/* End a line, of which this is the last part. Most lines go straight from the caller's buffer. */
static void end_line(struct lines *lines, struct span text)
{
    if (lines->held_length > 0 || text.length > LINE_MAX_BYTES) {
        hold(lines, text);
        text = held_text(lines);
    }
    if (!lines->overflowed)
        lines->deliver(lines->context, LINE_WHOLE, text);
    lines->ended++;
    lines->held_length = 0;
    lines->overflowed = false;
}

static void end_nul_run(struct lines *lines)
{
    if (lines->nul_run >= HOLE_LEAST_NULS) {
        lines->deliver(lines->context, LINE_HOLE, held_text(lines));
        lines->held_length = 0;
        lines->overflowed = false;
    }
    lines->nul_run = 0;
}

static void split(struct lines *lines, const char *at, const char *end)
{
    const char *next_cr = find(at, end, '\r');
    const char *next_lf = find(at, end, '\n');

    while (at < end) {
        const bool is_second_half = lines->after_cr && *at == '\n';
        lines->after_cr = false;
        if (is_second_half) {
            at++;
            continue;
        }
        if (next_cr < at)
            next_cr = find(at, end, '\r');
        if (next_lf < at)
            next_lf = find(at, end, '\n');
        const char *stop = MIN(next_cr, next_lf);
        const struct span text = {at, (size_t)(stop - at)};
        if (stop == end) {
            hold(lines, text);
            return;
        }
        end_line(lines, text);
        lines->after_cr = stop == next_cr;
        at = stop + 1;
    }
}

void lines_feed(struct lines *lines, struct span text)
{
    const char *at = text.text;
    const char *end = at + text.length;

    while (at < end) {
        const char *stop = at;
        while (stop < end && *stop == '\0')
            stop++;
        lines->nul_run += (uint64_t)(stop - at);
        if (stop == end)
            return;
        end_nul_run(lines);
        at = find(stop, end, '\0');
        split(lines, stop, at);
    }
}

void lines_flush(struct lines *lines)
{
    end_nul_run(lines);
    if (lines->held_length > 0 || lines->overflowed)
        end_line(lines, span_of(""));
}

bool lines_drop_held(struct lines *lines)
{
    const bool had_line = lines->held_length > 0;

    lines->held_length = 0;
    return had_line;
}

void lines_free(struct lines *lines)
{
    free(lines->held);
}
