#include "core/run/game.h"

#include <string.h>

#include "core/run/process_name.h"

#define GAME_LEAST_ROWS 10
#define SIDE_BY_SIDE_NS NS_PER_S
/* A launcher is gone within this share of the game's time, and a rival presents for as much. */
#define SLIGHT_SHARE 4
#define BUSY_LEAST_RECENT_ROWS 10
/* Beside a game in full screen, dwm.exe gave 3.5 FPS in a real capture. */
#define LIVELY_MOST_MS 100
/* In PresentMon's own captures, dwm.exe's median frame is at 60 FPS, and the program in a window is
 * shown at 59 or 60. */
#define COMPOSITOR_LEAST_RATE_SHARE 0.95

/* How likely a program is to be what the user came to see, least first. */
enum standing { STANDING_OLD_BACKGROUND, STANDING_OLD_GAME, STANDING_BACKGROUND, STANDING_GAME };

static enum standing standing(const struct stream *stream)
{
    if (stream->is_old)
        return stream->is_background ? STANDING_OLD_BACKGROUND : STANDING_OLD_GAME;
    return stream->is_background ? STANDING_BACKGROUND : STANDING_GAME;
}

static bool is_candidate(const struct stream *stream)
{
    return stream->leads && stream->is_wanted;
}

static bool is_peer(const struct stream *stream, const struct stream *other)
{
    return is_candidate(stream) && standing(stream) == standing(other);
}

static int64_t length_ns(const struct stream *stream)
{
    return stream->run->axis.now_ns;
}

static bool is_idle(const struct stream *stream)
{
    return is_idle_rate(stream->run->rows, length_ns(stream));
}

/* For how long two presented side by side: as much of their time as does not fit end to end. */
static int64_t shared_ns(const struct stream *a, const struct stream *b)
{
    const int64_t span_ns = MAX(a->activity.last_ns, b->activity.last_ns) -
                            MIN(a->activity.first_ns, b->activity.first_ns);

    return MIN(MAX(length_ns(a) + length_ns(b) - span_ns, 0), MIN(length_ns(a), length_ns(b)));
}

static bool is_likelier(const struct stream *a, const struct stream *b)
{
    const struct stream *later = a->activity.first_turn > b->activity.first_turn ? a : b;
    const bool are_side_by_side = 2 * shared_ns(a, b) > length_ns(later);

    if (standing(a) != standing(b))
        return standing(a) > standing(b);
    /* Only what comes after a launcher may be a game that is as slow as that. */
    if (is_idle(a) != is_idle(b) && !is_idle(later))
        return a == later;
    if (is_idle(a) != is_idle(b) && (are_side_by_side || later->run->rows < GAME_LEAST_ROWS))
        return a != later;
    return are_side_by_side ? a->run->rows > b->run->rows : length_ns(a) > length_ns(b);
}

const struct stream *game_of(const struct streams *streams)
{
    const struct stream *game = NULL;

    for (size_t i = 0; i < streams->count; i++)
        if (is_candidate(streams->items[i]) &&
            (game == NULL || is_likelier(streams->items[i], game)))
            game = streams->items[i];
    return game;
}

bool game_could_be(const struct stream *stream)
{
    return stream->run != NULL && stream->run->rows >= GAME_LEAST_ROWS && !is_idle(stream);
}

static bool is_same_log(const struct stream *a, const struct stream *b)
{
    return strcmp(a->id.origin, b->id.origin) == 0;
}

/* A launcher starts first, ends first, and hardly overlaps the game. */
static bool led_up_to(const struct stream *other, const struct stream *game, bool is_live)
{
    /* Of two logs that were first read at one moment, nobody knows which began first. */
    const bool order_is_known = !is_live || is_same_log(other, game) ||
                                other->activity.first_arrived_ns < game->activity.first_arrived_ns;

    return order_is_known && other->activity.first_turn < game->activity.first_turn &&
           other->activity.last_turn < game->activity.last_turn &&
           shared_ns(other, game) < length_ns(game) / SLIGHT_SHARE;
}

/* A second process or log of the game's name may be the same game, logged twice. */
static bool is_second_copy(const struct stream *other, const struct stream *game)
{
    return other->run_key == game->run_key && !stream_is_idle(other) &&
           (other->id.pid != game->id.pid || !is_same_log(other, game)) &&
           (other->is_displaced || !other->is_continued) &&
           other->beside_ns + game->beside_ns >= SIDE_BY_SIDE_NS;
}

/* Whether another process is the compositor or could be. Windows has only one. */
static bool has_other_compositor(const struct streams *streams, const struct stream *unnamed)
{
    for (size_t i = 0; i < streams->count; i++) {
        const struct stream *other = streams->items[i];

        if (other->leads && other->id.pid != unnamed->id.pid && is_same_log(other, unnamed) &&
            (process_name_is(other->id.process, "dwm") ||
             (other->may_be_compositor && other->run->rows >= GAME_LEAST_ROWS)))
            return true;
    }
    return false;
}

/* For how long a run with these frames kept a game's pace, going by those that are counted. */
static int64_t lively_ns(const struct run *run, const struct histogram *frames)
{
    const double slow_share =
        (double)histogram_above(frames, LIVELY_MOST_MS).sum_ns / (double)frames->total.sum_ns;

    return (int64_t)((1 - slow_share) * (double)run->axis.now_ns);
}

/*
 * A program without a name that presents as the compositor does may be a game in exclusive full
 * screen. If it keeps a game's pace for a fair part of the game's time, it is a rival unless it
 * fits the compositor's place: no other process could be the compositor, and while the two present
 * together the game's frames reach the screen, but no more often than it presents.
 */
static bool may_be_unnamed_game(const struct streams *streams, const struct stream *other,
                                const struct stream *game)
{
    const struct run *run = game->run;
    const int64_t counted_ns = run->to_ns - run->from_ns;
    const struct series *series = other->run->series[run_natural_basis(other->run)];

    if (!other->may_be_compositor || !is_candidate(other) || game->is_background ||
        other->is_old != game->is_old || counted_ns <= 0 || series == NULL)
        return false;

    const int64_t own_ns = lively_ns(other->run, &series->histogram);
    const int64_t apart_ns = length_ns(other) - shared_ns(other, game);
    const int64_t least_ns = length_ns(game) / SLIGHT_SHARE;
    if (has_other_compositor(streams, other))
        return own_ns > least_ns;
    if (own_ns - apart_ns <= least_ns)
        return false;

    const double usual_fps = 1000 / histogram_quantile_ms(&series->histogram, 0.5);
    const double shown_fps = (double)(run->kept_rows - run->dropped_rows) / ns_to_s(counted_ns);
    return shown_fps < IDLE_BELOW_FPS || usual_fps < COMPOSITOR_LEAST_RATE_SHARE * shown_fps;
}

size_t game_rivals(const struct streams *streams, const struct stream *game, bool is_live,
                   struct rival rivals[STREAMS_MAX])
{
    size_t count = 0;

    for (size_t i = 0; i < streams->count; i++) {
        const struct stream *other = streams->items[i];

        if (!game_could_be(other))
            continue;
        if (is_second_copy(other, game))
            rivals[count++] = (struct rival){other, process_name_is_unknown(other->id.process)};
        else if (may_be_unnamed_game(streams, other, game))
            rivals[count++] = (struct rival){other, true};
        else if (other->run_key != game->run_key && is_peer(other, game) &&
                 length_ns(other) >= MIN(SIDE_BY_SIDE_NS, length_ns(game) / SLIGHT_SHARE) &&
                 !led_up_to(other, game, is_live))
            rivals[count++] = (struct rival){other, shared_ns(other, game) >=
                                                        MIN(SIDE_BY_SIDE_NS, length_ns(other) / 2)};
    }
    return count;
}

const struct stream *game_scaler(const struct streams *streams, const struct stream *game)
{
    const struct stream *scaler = NULL;

    for (size_t i = 0; i < streams->count; i++) {
        const struct stream *other = streams->items[i];

        if (other->leads && other->is_background && !stream_is_of_program(other, game) &&
            other->activity.first_ns < game->activity.last_ns &&
            other->activity.last_ns > game->activity.first_ns &&
            other->run->to_ns > other->run->from_ns && process_name_is_scaler(other->id.process) &&
            (scaler == NULL || other->run->rows > scaler->run->rows))
            scaler = other;
    }
    return scaler;
}

/* The log at the moment of a choice. */
struct moment {
    const struct following *following;
    const struct stream *latest; /* of the best standing, the last to present */
    int64_t now_ns;
};

/*
 * Whether a program still presents. Live logs are read one after another, a backlog all at once, so
 * between two of them only the time of arrival tells.
 */
static bool is_presenting(const struct stream *stream, const struct moment *moment)
{
    const struct stream *latest = moment->latest;

    if (stream == NULL || !is_peer(stream, latest))
        return false;
    if (moment->following->is_live && !is_same_log(stream, latest))
        return stream == latest || moment->now_ns - stream->activity.arrived_ns <= STOPPED_AFTER_NS;
    return latest->activity.clock_at_last_ns - stream->activity.clock_at_last_ns <=
           STOPPED_AFTER_NS;
}

static bool is_busy(const struct stream *stream)
{
    return stream->activity.recent_rows >= BUSY_LEAST_RECENT_ROWS;
}

static const struct stream *find_latest(const struct streams *streams)
{
    const struct stream *latest = NULL;

    for (size_t i = 0; i < streams->count; i++) {
        const struct stream *stream = streams->items[i];

        if (is_candidate(stream) &&
            (latest == NULL || standing(stream) > standing(latest) ||
             (is_peer(stream, latest) && stream->activity.last_turn > latest->activity.last_turn)))
            latest = stream;
    }
    return latest;
}

/* Of those that present, the game in front of the player, or else the busiest. */
static const struct stream *find_foremost(const struct streams *streams,
                                          const struct moment *moment, bool *is_in_front)
{
    const struct stream *busiest = moment->latest;

    for (size_t i = 0; i < streams->count; i++) {
        const struct stream *stream = streams->items[i];

        if (!is_presenting(stream, moment))
            continue;
        *is_in_front = stream->id.pid == moment->following->front_pid && stream->id.pid != 0 &&
                       standing(stream) == STANDING_GAME && is_busy(stream);
        if (*is_in_front)
            return stream;
        if (stream->activity.recent_rows > busiest->activity.recent_rows)
            busiest = stream;
    }
    return busiest;
}

void following_update(struct following *following, const struct streams *streams, int64_t now_ns)
{
    const struct moment moment = {following, find_latest(streams), now_ns};
    const struct stream *followed = streams_find(streams, following->run_key);
    const struct stream *paused = streams_find(streams, following->paused_key);
    bool is_in_front = false;

    if (moment.latest == NULL)
        return;

    const struct stream *foremost = find_foremost(streams, &moment, &is_in_front);
    if (is_in_front) {
        following->run_key = foremost->run_key;
        following->paused_key = 0;
    } else if (is_presenting(paused, &moment) && is_busy(paused) &&
               streams->clock_ns - following->paused_ns < STALL_MAX_NS) {
        following->run_key = paused->run_key;
        following->paused_key = 0;
    } else if (followed == NULL || !is_peer(followed, moment.latest) ||
               (is_idle(followed) && !is_busy(followed) && is_busy(foremost))) {
        following->run_key = foremost->run_key;
    } else if (!is_presenting(followed, &moment)) {
        following->paused_key = followed->run_key;
        following->paused_ns = streams->clock_ns;
        following->run_key = foremost->run_key;
    }
}
