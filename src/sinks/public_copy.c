#include "sinks/public_copy.h"

#include <math.h>
#include <stdlib.h>

#include "core/gate/completeness.h"
#include "sinks/anonymiser.h"

/* The end of a choice that holds for any run: ten years. */
#define ENDLESS_NS (INT64_C(315360000) * NS_PER_S)

/* On each side of picked sections. It is more than a hitch's baseline reaches over. */
#define CONTEXT_NS (10 * NS_PER_S)
/* The first row of a sampled log stands for no time, which moves its average a little. */
#define SAME_RATE_SHARE 0.005
/* A baseline that starts afresh moves the time by which the first hitches exceed it. */
#define SAME_HITCH_TIME_SHARE 0.01

/* A noted doubt may name a program or a folder, so only its kind is kept. */
static const char *const doubt_texts[DOUBT_COUNT] = {
    [DOUBT_GAME_FAILURE] = "the game failed",
    [DOUBT_FULL_DISK] = "the disk was full, so frames may be missing",
    [DOUBT_ERASED] = "part of the log was erased before it was read",
    [DOUBT_SILENT_END] = "the stream was silent at its end, as when a game hangs",
    [DOUBT_UNFINISHED] = "the run is unfinished: it was never closed, or was cut short",
    [DOUBT_ABRUPT_END] = "the game was gone before it had ended its drawing",
};

static bool is_cut(const struct measure_options *measure)
{
    return measure->selection.count > 0 || ((measure->has_skip || measure->has_until) &&
                                            (measure->skip_ns > 0 || measure->until_ns > 0));
}

static struct excerpt_parts find_parts(const struct snapshot *game)
{
    const struct measure_options *measure = &game->measure;
    struct excerpt_parts parts = {0};

    if (measure->selection.count == 0)
        excerpt_parts_add(&parts, game->from_ns, game->to_ns);
    for (size_t i = 0; measure->selection.count > 0 && i < game->account->count; i++) {
        const struct section *section = account_section(game->account, i);

        if (section_counts(section))
            excerpt_parts_add(&parts, section->from_ns, section->to_ns);
    }
    return parts;
}

static void send_noted_doubts(struct public_copy *copy, const struct snapshot *game)
{
    const struct sink sink = replay_buffer_sink(&copy->buffer);

    for (enum doubt_kind kind = 0; kind < DOUBT_COUNT; kind++) {
        const char *noted = snapshot_noted_doubt(game, kind);
        const char *text = doubt_texts[kind] != NULL ? doubt_texts[kind] : "the test is incomplete";

        if (noted == NULL)
            continue;
        sink_event(&sink, doubt_event(kind, text, ORIGIN_ANY));
        if (strcmp(noted, text) != 0)
            messages_add(&copy->removals, "doubt", "The details of the note %s.",
                         doubt_info[kind].note_key);
    }
}

static void send_choice(const struct sink *sink, enum section_choice choice, int64_t from_ns,
                        int64_t to_ns)
{
    sink_event(sink, (struct log_event){.kind = EVENT_CHOICE,
                                        .text = "",
                                        .count = choice,
                                        .limits = {MAX(from_ns, 0), to_ns}});
}

/* Picked sections count whatever their kind. A range keeps what the user has dropped or restored.
 */
static void send_choices(const struct public_copy *copy, const struct snapshot *game,
                         int64_t zero_ns, const struct sink *sink)
{
    if (game->measure.selection.count > 0)
        send_choice(sink, copy->has_context ? CHOICE_DROPPED : CHOICE_RESTORED, 0, ENDLESS_NS);
    for (size_t i = 0; copy->has_context && i < copy->parts.count; i++)
        send_choice(sink, CHOICE_RESTORED, copy->parts.items[i].skip_ns - zero_ns,
                    copy->parts.items[i].until_ns - zero_ns);
    for (size_t i = 0; game->measure.selection.count == 0 && i < game->account->count; i++) {
        const struct section *section = account_section(game->account, i);

        if (section->choice != CHOICE_NONE)
            send_choice(sink, section->choice, i > 0 ? section->from_ns - zero_ns : 0,
                        section->to_ns - zero_ns);
    }
}

static void send_unless_limits(void *context, const struct log_event *event)
{
    if (event->kind != EVENT_LIMITS)
        sink_event(context, *event);
}

static void send_frame(void *context, const struct stream_id *id, const struct frame *frame)
{
    sink_frame(context, id, frame);
}

static void send_whole(const struct copy_request *request, struct sink sink)
{
    const struct measure_options *measure = &request->game->measure;

    if (measure->skip_ns > 0 || measure->until_ns > 0)
        sink_event(&sink, (struct log_event){.kind = EVENT_LIMITS,
                                             .limits = {measure->skip_ns, measure->until_ns}});
    replay_buffer_feed(request->log, &(struct replay_place){0}, request->log->frames.count,
                       (struct sink){&sink, send_frame, send_unless_limits});
}

static void send_cut(struct public_copy *copy, const struct copy_request *request, struct sink sink)
{
    const struct snapshot *game = request->game;
    const struct stream *stream = streams_find_run(&request->log->whole->streams, game->key);
    const struct sink direct = replay_buffer_sink(&copy->buffer);
    struct time_limits wide = {MAX(copy->parts.items[0].skip_ns - CONTEXT_NS, game->from_ns),
                               copy->parts.items[copy->parts.count - 1].until_ns + CONTEXT_NS};
    const struct excerpt_parts parts =
        copy->has_context ? (struct excerpt_parts){&wide, 1, 1} : copy->parts;
    const int64_t from_ns = parts.items[0].skip_ns;

    if (from_ns > 0)
        excerpt_send_note(from_ns, &direct);
    send_choices(copy, game, excerpt_zero_ns(request->log, stream, from_ns), &direct);
    excerpt_send_parts(request->log, stream, &parts, EXCERPT_OWN_CLOCK, sink);
}

static bool has_doubt(const struct completeness *completeness, const char *text)
{
    for (size_t i = 0; i < completeness->count; i++)
        if (strcmp(completeness->doubts[i].text, text) == 0)
            return true;
    return false;
}

static bool is_noted(const struct snapshot *game, const char *text)
{
    for (enum doubt_kind kind = 0; kind < DOUBT_COUNT; kind++)
        if (snapshot_noted_doubt(game, kind) != NULL &&
            strcmp(snapshot_noted_doubt(game, kind), text) == 0)
            return true;
    return false;
}

/* A kind of doubt has one note. The first reason is enough to keep a gate from passing. */
static void note_doubt(struct public_copy *copy, enum doubt_kind kind, const char *text)
{
    const struct sink sink = replay_buffer_sink(&copy->buffer);

    if (metadata_find(&copy->buffer.whole->notes, ORIGIN_ANY, doubt_info[kind].note_key) == NULL)
        sink_event(&sink, doubt_event(kind, text, ORIGIN_ANY));
}

/* Some doubts rest on what a copy lacks. Their words are frametail's own. */
static void note_lost_doubts(struct public_copy *copy, const struct snapshot *game)
{
    struct snapshot without_end = *game;

    without_end.measure.until_ns = game->length_ns;

    const struct completeness all = completeness_of(game), lasting = completeness_of(&without_end),
                              copied = completeness_of(&copy->snapshot);
    for (size_t i = 0; i < all.count; i++) {
        const char *text = all.doubts[i].text;

        if (!has_doubt(&copied, text) && !is_noted(game, text))
            note_doubt(copy, has_doubt(&lasting, text) ? DOUBT_INCOMPLETE : DOUBT_ABRUPT_END, text);
    }
    if (copy->snapshot.rival_count < game->rival_count)
        note_doubt(copy, DOUBT_INCOMPLETE, "the log had another program that could be the game");
}

static void make(struct public_copy *copy, const struct copy_request *request, bool has_context)
{
    const struct snapshot *game = request->game;
    const bool is_excerpt = request->stands_alone && is_cut(&game->measure);
    struct measure_options measure = {.hitch_rule = game->measure.hitch_rule};
    struct snapshot doubted = *game;

    ASSERT(game->has_frames);
    if (!request->stands_alone)
        measure.selection = (struct selection){{PICK_ALL}, 1};
    *copy = (struct public_copy){.parts = find_parts(game), .has_context = has_context};
    replay_buffer_init(&copy->buffer, measure, NULL);

    struct anonymiser *anonymiser =
        anonymiser_new(request->log, game, request->path, replay_buffer_sink(&copy->buffer));
    anonymiser_send_notes(anonymiser, request->kept_notes, request->stands_alone);
    if (is_excerpt)
        send_cut(copy, request, anonymiser_sink(anonymiser));
    else
        send_whole(request, anonymiser_sink(anonymiser));
    anonymiser_finish(anonymiser, &copy->removals);

    /* Whoever reads a whole run can lift its --until, and then its end matters. */
    if (!is_excerpt)
        doubted.measure.until_ns = 0;
    send_noted_doubts(copy, &doubted);
    copy->snapshot = snapshot_of_game(copy->buffer.whole, game->display);
    note_lost_doubts(copy, game);
    copy->snapshot = snapshot_of_game(copy->buffer.whole, game->display);
}

static bool has_same_figures(const struct snapshot *copy, const struct snapshot *game)
{
    const struct figures *own = snapshot_total(copy), *wanted = snapshot_total(game);

    return copy->has_frames && own->frames == wanted->frames &&
           copy->hitches->count == game->hitches->count &&
           (double)llabs(copy->hitches->excess_ns - game->hitches->excess_ns) <=
               SAME_HITCH_TIME_SHARE * (double)game->hitches->excess_ns &&
           !(fabs(own->avg_fps / wanted->avg_fps - 1) > SAME_RATE_SHARE);
}

/* A frame is a hitch, and repeated samples are a freeze, only beside the frames around them. */
void public_copy_make(struct public_copy *copy, const struct copy_request *request)
{
    const struct snapshot *game = request->game;

    make(copy, request, false);
    if (!request->stands_alone || has_same_figures(&copy->snapshot, game))
        return;
    if (game->measure.selection.count > 0 && copy->parts.count < CHOICES_MAX) {
        public_copy_free(copy);
        make(copy, request, true);
    }
    if (has_same_figures(&copy->snapshot, game))
        return;
    note_doubt(copy, DOUBT_INCOMPLETE, "this copy's frames or hitches are not quite its log's");
    copy->snapshot = snapshot_of_game(copy->buffer.whole, game->display);
}

void public_copy_free(struct public_copy *copy)
{
    replay_buffer_free(&copy->buffer);
    free(copy->parts.items);
    messages_free(&copy->removals);
}
