#include "core/run/stream_table.h"

#include <inttypes.h>
#include <string.h>

#include "base/base.h"
#include "base/text.h"
#include "core/run/log_name.h"
#include "core/run/process_name.h"

#define STOPPED_AFTER_NS (1500 * NS_PER_MS) /* longer than the gap between PresentMon's bursts */
#define PAUSE_MAX_NS (10 * NS_PER_S)
#define LEAST_RECENT_ROWS 10
#define IDLE_BELOW_FPS 2
#define RIVAL_LEAST_FPS 3
#define RIVAL_LEAST_NS NS_PER_S

_Static_assert(STREAMS_MAX > 3, "eviction spares up to three streams, and must find another");

SELDOM_CALLED static void classify(const struct stream_table *table, struct stream *stream)
{
    char pid[24];

    text_format(pid, sizeof pid, "%" PRId64, stream->id.pid);
    stream->presence.is_background = process_name_is_background(stream->id.process);
    stream->presence.is_wanted =
        table->wanted == NULL || process_name_is(stream->id.process, table->wanted) ||
        (stream->id.pid != PID_UNKNOWN && strcmp(pid, table->wanted) == 0) ||
        strcmp(stream->id.origin, table->wanted) == 0 ||
        log_name_is_origin(table->wanted, stream->id.origin);
}

static bool is_placeholder(const char *process)
{
    return process[0] == '\0' || strcmp(process, "<unknown>") == 0 ||
           strcmp(process, "<error>") == 0;
}

static bool is_same_process(const struct stream_id *a, const struct stream_id *b)
{
    return is_placeholder(a->process) ? is_placeholder(b->process) && a->pid == b->pid
                                      : strcmp(a->process, b->process) == 0;
}

static bool is_same_log(const struct stream *a, const struct stream *b)
{
    return strcmp(a->id.origin, b->id.origin) == 0;
}

static int64_t span_ns(const struct stream *stream)
{
    return stream->presence.last_ns - stream->presence.first_ns;
}

static int64_t overlap_ns(const struct stream *a, const struct stream *b)
{
    return MIN(a->presence.last_ns, b->presence.last_ns) -
           MAX(a->presence.first_ns, b->presence.first_ns);
}

static bool is_slower(const struct stream *stream, double fps)
{
    return (double)stream->rows < fps * ns_to_s(stream->axis.now_ns);
}

/* How likely a stream is to be what the user came to see, least first. */
enum standing { STANDING_OLD_BACKGROUND, STANDING_OLD_GAME, STANDING_BACKGROUND, STANDING_GAME };

static enum standing standing(const struct stream *stream)
{
    if (stream->presence.is_old)
        return stream->presence.is_background ? STANDING_OLD_BACKGROUND : STANDING_OLD_GAME;
    return stream->presence.is_background ? STANDING_BACKGROUND : STANDING_GAME;
}

enum measure { BY_ALL_ROWS, BY_LAST_TURN };

static bool outranks(const struct stream *a, const struct stream *b, enum measure measure)
{
    if (standing(a) != standing(b))
        return standing(a) > standing(b);
    if (measure == BY_LAST_TURN)
        return a->presence.last_turn > b->presence.last_turn;
    return a->rows > b->rows;
}

static const struct stream *best(const struct stream_table *table, enum measure measure)
{
    const struct stream *leader = NULL;

    for (size_t i = 0; i < table->count; i++)
        if (table->streams[i]->presence.is_wanted &&
            (leader == NULL || outranks(table->streams[i], leader, measure)))
            leader = table->streams[i];
    return leader;
}

static bool is_peer(const struct stream *stream, const struct stream *leader)
{
    return stream->presence.is_wanted && standing(stream) == standing(leader);
}

const struct stream *stream_table_main(const struct stream_table *table)
{
    const struct stream *busiest = best(table, BY_ALL_ROWS);
    const struct stream *longest = busiest;

    for (size_t i = 0; busiest != NULL && i < table->count; i++) {
        const struct stream *other = table->streams[i];
        if (other->axis.now_ns > longest->axis.now_ns && is_peer(other, busiest) &&
            is_same_process(&busiest->id, &other->id) &&
            overlap_ns(busiest, other) <= span_ns(busiest) / 2)
            longest = other;
    }
    return longest;
}

const struct stream *stream_table_find(const struct stream_table *table, uint64_t key)
{
    for (size_t i = 0; i < table->count; i++)
        if (table->streams[i]->id.key == key)
            return table->streams[i];
    return NULL;
}

const struct stream *stream_table_followed(const struct stream_table *table)
{
    const struct stream *stream = stream_table_find(table, table->picked_key);

    if (stream == NULL)
        stream = stream_table_find(table, table->followed_key);
    return stream != NULL ? stream : stream_table_main(table);
}

/*
 * Whether a stream has stopped while a later one went on. Live logs are read one after another, a
 * backlog all at once, so between two of them only the time of arrival tells.
 */
static bool has_stopped(const struct stream_table *table, const struct stream *stream,
                        const struct stream *latest, int64_t now_ns)
{
    if (table->is_live && !is_same_log(stream, latest))
        return now_ns - stream->presence.arrived_ns > STOPPED_AFTER_NS;
    return latest->presence.clock_at_last_ns - stream->presence.clock_at_last_ns > STOPPED_AFTER_NS;
}

static uint64_t rows_of_late(const struct stream *stream)
{
    return stream->presence.recent_rows + stream->rows - stream->presence.rows_at_review;
}

static bool is_busy(const struct stream *stream)
{
    return stream->presence.recent_rows >= LEAST_RECENT_ROWS;
}

/* The busiest of the wanted streams that were presenting when the latest one last did. */
static const struct stream *busiest_now(const struct stream_table *table,
                                        const struct stream *latest, int64_t now_ns)
{
    const struct stream *leader = latest;

    for (size_t i = 0; i < table->count; i++) {
        const struct stream *stream = table->streams[i];
        if (is_peer(stream, latest) && !has_stopped(table, stream, latest, now_ns) &&
            rows_of_late(stream) > rows_of_late(leader))
            leader = stream;
    }
    return leader;
}

/* The busiest stream of a game that is presenting in front of the player; NULL for none. */
static const struct stream *game_in_front(const struct stream_table *table,
                                          const struct stream *latest, int64_t now_ns)
{
    const struct stream *leader = NULL;

    for (size_t i = 0; table->front_pid != 0 && i < table->count; i++) {
        const struct stream *stream = table->streams[i];
        if (stream->id.pid == table->front_pid && standing(stream) == STANDING_GAME &&
            stream->presence.is_wanted && is_busy(stream) &&
            !has_stopped(table, stream, latest, now_ns) &&
            (leader == NULL || rows_of_late(stream) > rows_of_late(leader)))
            leader = stream;
    }
    return leader;
}

/* Stay with a stream while it presents, and go back to it if it only stalled. */
static void choose_followed(struct stream_table *table, int64_t now_ns)
{
    const struct stream *latest = best(table, BY_LAST_TURN);
    const struct stream *followed = stream_table_find(table, table->followed_key);
    const struct stream *paused = stream_table_find(table, table->paused_key);

    if (latest == NULL)
        return;
    const struct stream *leader = busiest_now(table, latest, now_ns);
    const struct stream *front = game_in_front(table, latest, now_ns);
    if (front != NULL && (followed == NULL || followed->id.pid != front->id.pid)) {
        table->followed_key = front->id.key;
        table->paused_key = 0;
    } else if (paused != NULL && table->clock_ns - table->paused_ns < PAUSE_MAX_NS &&
               is_peer(paused, latest) && is_busy(paused) &&
               !has_stopped(table, paused, latest, now_ns)) {
        table->followed_key = paused->id.key;
        table->paused_key = 0;
    } else if (followed == NULL || !is_peer(followed, latest) ||
               (is_slower(followed, IDLE_BELOW_FPS) && !is_busy(followed) && is_busy(leader))) {
        table->followed_key = leader->id.key;
    } else if (has_stopped(table, followed, latest, now_ns)) {
        table->paused_key = followed->id.key;
        table->paused_ns = table->clock_ns;
        table->followed_key = leader->id.key;
    }
}

/* Once a second of the log's clock. */
SELDOM_CALLED static void review(struct stream_table *table, int64_t now_ns)
{
    for (size_t i = 0; i < table->count; i++) {
        struct presence *presence = &table->streams[i]->presence;
        presence->recent_rows =
            presence->recent_rows / 2 + (table->streams[i]->rows - presence->rows_at_review);
        presence->rows_at_review = table->streams[i]->rows;
    }
    choose_followed(table, now_ns);
}

void stream_table_tick(struct stream_table *table, int64_t now_ns)
{
    /* Streams that start together in one log get their first second to show which is busiest. */
    for (size_t i = 0; i < table->count; i++) {
        if (table->followed_key != 0 ||
            (table->count == 1 && table->streams[0]->id.origin[0] != '\0') ||
            !is_same_log(table->streams[i], table->streams[0])) {
            choose_followed(table, now_ns);
            return;
        }
    }
}

SELDOM_CALLED static void evict(struct stream_table *table)
{
    const struct stream *sorted[STREAMS_MAX];
    const struct stream *main = stream_table_main(table);
    const struct stream *followed = stream_table_followed(table);
    size_t idlest = STREAMS_MAX;

    stream_table_sorted(table, sorted);
    for (size_t i = 0; i < table->count; i++) {
        const struct stream *stream = table->streams[i];
        if (stream != main && stream != followed && stream != sorted[0] &&
            (idlest == STREAMS_MAX ||
             stream->presence.last_turn < table->streams[idlest]->presence.last_turn))
            idlest = i;
    }
    ASSERT(idlest < table->count);
    table->evicted_streams++;
    table->evicted_rows += table->streams[idlest]->rows;
    stream_free(table->streams[idlest]);
    table->streams[idlest] = table->streams[--table->count];
}

struct stream *stream_table_admit(struct stream_table *table, const struct stream_id *id,
                                  const struct measure_options *measure)
{
    if (table->latest >= table->count || table->streams[table->latest]->id.key != id->key) {
        table->latest = 0;
        while (table->latest < table->count && table->streams[table->latest]->id.key != id->key)
            table->latest++;
    }
    if (table->latest == table->count) {
        if (table->count == STREAMS_MAX)
            evict(table);
        table->latest = table->count++;
        table->streams[table->latest] = stream_new(id, measure);
        classify(table, table->streams[table->latest]);
    }
    return table->streams[table->latest];
}

/* A silence is explained by the frames that arrive right after it, if they took that long. */
static void account_for_silence(struct presence *presence, bool is_first, int64_t step_ns,
                                int64_t arrived_ns)
{
    if (!is_first && arrived_ns - presence->arrived_ns > STALE_AFTER_NS) {
        presence->unexplained_ns += arrived_ns - presence->arrived_ns;
        presence->resumed_ns = arrived_ns;
    }
    if (presence->unexplained_ns > 0 && arrived_ns - presence->resumed_ns < NS_PER_S)
        presence->unexplained_ns = MAX(presence->unexplained_ns - step_ns, 0);
    presence->arrived_ns = arrived_ns;
}

void stream_table_touch(struct stream_table *table, struct stream *stream, int64_t step_ns,
                        int64_t arrived_ns)
{
    struct presence *presence = &stream->presence;
    const bool is_first = stream->rows == 1;

    /* A stream that starts or comes back is taken to end its frame at the log's present. */
    if (is_first || presence->offset_ns + stream->axis.now_ns < table->clock_ns - STALE_AFTER_NS)
        presence->offset_ns = MAX(table->clock_ns - stream->axis.now_ns, 0);
    if (is_first)
        presence->first_ns = presence->offset_ns;
    presence->last_ns = presence->offset_ns + stream->axis.now_ns;
    presence->last_turn = ++table->turns;
    account_for_silence(presence, is_first, step_ns, arrived_ns);
    table->clock_ns = MAX(table->clock_ns, presence->last_ns);
    presence->clock_at_last_ns = table->clock_ns;
    presence->is_old = table->takes_old_log;
    if (table->clock_ns - table->review_ns >= NS_PER_S) {
        table->review_ns = table->clock_ns;
        review(table, arrived_ns);
    }
}

static bool handed_over(const struct stream *from, const struct stream *to)
{
    return from->presence.first_ns < to->presence.first_ns &&
           overlap_ns(from, to) < span_ns(to) / 2;
}

const struct stream *stream_table_rival(const struct stream_table *table,
                                        const struct stream *stream)
{
    const struct stream *rival = NULL;

    for (size_t i = 0; table->wanted == NULL && i < table->count; i++) {
        const struct stream *other = table->streams[i];
        /* Nameless logs that are written at the same time have different writers. */
        const bool is_other_program =
            !is_same_process(&stream->id, &other->id) ||
            (is_placeholder(other->id.process) && !is_same_log(stream, other));

        if (is_other_program && standing(other) == STANDING_GAME &&
            overlap_ns(stream, other) >= RIVAL_LEAST_NS && !is_slower(other, RIVAL_LEAST_FPS) &&
            !handed_over(other, stream) && (rival == NULL || other->rows > rival->rows))
            rival = other;
    }
    return rival;
}

const struct stream *stream_table_scaler(const struct stream_table *table,
                                         const struct stream *stream)
{
    const struct stream *scaler = NULL;

    for (size_t i = 0; i < table->count; i++) {
        const struct stream *other = table->streams[i];

        if (other->presence.is_background && !is_same_process(&stream->id, &other->id) &&
            overlap_ns(stream, other) > 0 && other->to_ns > other->from_ns &&
            process_name_is_scaler(other->id.process) &&
            (scaler == NULL || other->rows > scaler->rows))
            scaler = other;
    }
    return scaler;
}

double stream_table_coverage(const struct stream_table *table, const struct stream *stream)
{
    int64_t first_ns = stream->presence.first_ns;
    int64_t last_ns = stream->presence.last_ns;
    const int64_t own_ns = last_ns - first_ns;

    for (size_t i = 0; i < table->count; i++) {
        const struct stream *other = table->streams[i];
        if (is_same_process(&stream->id, &other->id) &&
            other->presence.is_old == stream->presence.is_old) {
            first_ns = MIN(first_ns, other->presence.first_ns);
            last_ns = MAX(last_ns, other->presence.last_ns);
        }
    }
    return last_ns > first_ns ? (double)own_ns / (double)(last_ns - first_ns) : 1;
}

void stream_table_sorted(const struct stream_table *table, const struct stream *sorted[STREAMS_MAX])
{
    for (size_t i = 0; i < table->count; i++) {
        size_t place = i;
        for (; place > 0 && sorted[place - 1]->rows < table->streams[i]->rows; place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = table->streams[i];
    }
}

void stream_table_clear(struct stream_table *table)
{
    for (size_t i = 0; i < table->count; i++)
        stream_free(table->streams[i]);
    *table = (struct stream_table){
        .wanted = table->wanted, .picked_key = table->picked_key, .front_pid = table->front_pid};
}
