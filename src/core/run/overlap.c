#include "core/run/overlap.h"

#include "core/run/presence.h"

#define STRAY_MOST_ROWS 9

static size_t admit(struct overlap *overlap, uint64_t key, int64_t arrived_ns)
{
    size_t place = 0;

    for (size_t i = 0; i < overlap->count; i++) {
        if (overlap->streams[i].key == key)
            return i;
        if (overlap->streams[i].last_turn < overlap->streams[place].last_turn)
            place = i;
    }
    if (overlap->count < OVERLAP_STREAMS_MAX)
        place = overlap->count++;
    else
        overlap->has_forgotten = true;
    overlap->streams[place] = (struct overlap_stream){
        .key = key, .first_turn = overlap->turns + 1, .first_arrived_ns = arrived_ns};
    for (size_t i = 0; i < overlap->count; i++)
        overlap->streams[i].others[place] = overlap->streams[place].others[place];
    return place;
}

/* Rows come in bursts. A longer run of another stream's rows means that this one had paused. */
static void look_at_others(struct overlap *overlap, struct overlap_stream *stream, int64_t step_ns)
{
    for (size_t i = 0; i < overlap->count; i++) {
        const struct overlap_stream *other = &overlap->streams[i];
        const int64_t between_ns = other->length_ns - stream->others[i].seen_ns;

        if (stream->rows > 0 && other != stream &&
            (between_ns <= step_ns + STALE_AFTER_NS ||
             other->rows == stream->others[i].seen_rows + 1))
            stream->others[i].between_ns += between_ns;
        stream->others[i].seen_ns = other->length_ns;
        stream->others[i].seen_rows = other->rows;
    }
}

void overlap_add(struct overlap *overlap, uint64_t key, int64_t step_ns, int64_t arrived_ns)
{
    if (overlap->count == 0 || overlap->streams[overlap->latest].key != key) {
        overlap->latest = admit(overlap, key, arrived_ns);
        look_at_others(overlap, &overlap->streams[overlap->latest], step_ns);
    }

    struct overlap_stream *stream = &overlap->streams[overlap->latest];
    stream->rows++;
    stream->length_ns += step_ns;
    stream->last_turn = ++overlap->turns;
}

int64_t overlap_shared_ns(const struct overlap *overlap, size_t a, size_t b)
{
    return MIN(overlap->streams[a].others[b].between_ns, overlap->streams[b].others[a].between_ns);
}

bool overlap_is_stray(const struct overlap *overlap, size_t stream, size_t other)
{
    const struct overlap_stream *inner = &overlap->streams[stream],
                                *outer = &overlap->streams[other];

    return inner->rows <= STRAY_MOST_ROWS && inner->first_turn > outer->first_turn &&
           inner->last_turn < outer->last_turn;
}
