#include "sinks/public_copy.h"

#include <stdlib.h>

#include "core/gate/completeness.h"
#include "sinks/anonymiser.h"

/* The end of a choice that holds for any run: ten years. */
#define ENDLESS_NS (INT64_C(315360000) * NS_PER_S)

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

/* Every frame of picked sections counts. A range keeps what the user has dropped or restored. */
static void send_choices(const struct snapshot *game, const struct sink *sink)
{
    struct log_event choice = {
        .kind = EVENT_CHOICE, .text = "", .count = CHOICE_RESTORED, .limits = {0, ENDLESS_NS}};

    if (game->measure.selection.count > 0) {
        sink_event(sink, choice);
        return;
    }
    for (size_t i = 0; i < game->account->count; i++) {
        const struct section *section = account_section(game->account, i);

        choice.count = section->choice;
        choice.limits =
            (struct time_limits){section->from_ns - game->from_ns, section->to_ns - game->from_ns};
        if (section->choice != CHOICE_NONE)
            sink_event(sink, choice);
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
    const struct sink direct = replay_buffer_sink(&copy->buffer);
    const int64_t from_ns = copy->parts.items[0].skip_ns;

    if (from_ns > 0)
        excerpt_send_note(from_ns, &direct);
    send_choices(game, &direct);
    excerpt_send_parts(request->log, streams_find_run(&request->log->whole->streams, game->key),
                       &copy->parts, EXCERPT_OWN_CLOCK, sink);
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

void public_copy_make(struct public_copy *copy, const struct copy_request *request)
{
    const struct snapshot *game = request->game;
    const bool is_excerpt = request->stands_alone && is_cut(&game->measure);
    struct measure_options measure = {.hitch_rule = game->measure.hitch_rule};
    struct snapshot doubted = *game;

    ASSERT(game->has_frames);
    if (!request->stands_alone)
        measure.selection = (struct selection){{PICK_ALL}, 1};
    *copy = (struct public_copy){.parts = find_parts(game)};
    replay_buffer_init(&copy->buffer, measure, NULL);

    struct anonymiser *anonymiser =
        anonymiser_new(request->log, game, request->path, replay_buffer_sink(&copy->buffer));
    anonymiser_send_notes(anonymiser, request->kept_notes);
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

void public_copy_free(struct public_copy *copy)
{
    replay_buffer_free(&copy->buffer);
    free(copy->parts.items);
    messages_free(&copy->removals);
}
