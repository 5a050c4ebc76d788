#include "core/gate/gate_program.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/text.h"

#define SIDE_BY_SIDE_NS NS_PER_S
#define GAME_LEAST_ROWS 10
#define GAME_LEAST_FPS 3

static bool could_be_game(uint64_t rows, int64_t length_ns)
{
    return rows >= GAME_LEAST_ROWS && (double)rows >= GAME_LEAST_FPS * ns_to_s(length_ns);
}

struct gate_program gate_program_of(struct gate_sink *test, const struct stream *stream)
{
    struct gate_program program = {.test = test,
                                   .id = gate_sink_program_of(&stream->id),
                                   .furthest = stream,
                                   .first_turn = UINT64_MAX,
                                   .first_arrived_ns = stream->presence.arrived_ns};

    for (size_t i = 0; i < test->overlap.count; i++) {
        const struct overlap_stream *seen = &test->overlap.streams[i];
        const struct stream *each = stream_table_find(&test->streams->stream_table, seen->key);

        if (each == NULL || gate_sink_program_of(&each->id).key != program.id.key)
            continue;
        program.streams[i] = each;
        program.stream_count++;
        program.rows += seen->rows;
        program.first_turn = MIN(program.first_turn, seen->first_turn);
        program.last_turn = MAX(program.last_turn, seen->last_turn);
        program.first_arrived_ns = MIN(program.first_arrived_ns, seen->first_arrived_ns);
        program.last_arrived_ns = MAX(program.last_arrived_ns, each->presence.arrived_ns);
        if (could_be_game(seen->rows, seen->length_ns))
            program.unexplained_ns = MAX(program.unexplained_ns, each->presence.unexplained_ns);
        if (each->axis.now_ns > program.furthest->axis.now_ns)
            program.furthest = each;
    }
    return program;
}

static void append_name(char *out, size_t size, const struct stream_id *id,
                        const struct stream_id *other)
{
    text_append(out, size, "%s", stream_id_name(id));
    if (strcmp(stream_id_name(id), stream_id_name(other)) != 0)
        return;
    if (id->pid != other->pid)
        text_append(out, size, " (PID %" PRId64 ")", id->pid);
    else if (id->origin[0] != '\0')
        text_append(out, size, " (%s)", id->origin);
}

const char *gate_program_doubt_between(struct gate_sink *test, const struct stream_id *a,
                                       const struct stream_id *b)
{
    text_format(test->doubt, sizeof test->doubt, "either ");
    append_name(test->doubt, sizeof test->doubt, a, b);
    text_append(test->doubt, sizeof test->doubt, " or ");
    append_name(test->doubt, sizeof test->doubt, b, a);
    text_append(test->doubt, sizeof test->doubt, " could be the game; choose one with --process");
    return test->doubt;
}

/* Whether a stream presented beside another for most of its own time. */
static bool lies_beside(const struct overlap *overlap, size_t stream, size_t other)
{
    return overlap_is_stray(overlap, stream, other) ||
           2 * overlap_shared_ns(overlap, stream, other) > overlap->streams[stream].length_ns;
}

static bool is_same_source(const struct stream_id *a, const struct stream_id *b)
{
    return a->pid == b->pid && strcmp(a->origin, b->origin) == 0;
}

static struct snapshot snapshot_of(const struct gate_sink *test, const struct monitor *monitor,
                                   const struct stream *stream, struct display_options display)
{
    struct snapshot snapshot = snapshot_take(monitor, stream, display);

    /* Damage is a share of all rows, since nobody knows whose a damaged row was. */
    snapshot.log.rows = test->rows;
    return snapshot;
}

/* Streams can be pooled if each followed another, and they count the same kind of frames. */
static bool can_pool(const struct gate_program *program, struct display_options display)
{
    const struct gate_sink *test = program->test;
    const struct snapshot usual = snapshot_of(test, test->streams, program->furthest, display);

    for (size_t i = 0; i < OVERLAP_STREAMS_MAX; i++) {
        if (program->streams[i] == NULL)
            continue;

        const struct snapshot own = snapshot_of(test, test->streams, program->streams[i], display);
        if (own.has_frames && usual.has_frames &&
            (own.basis != usual.basis || own.sampled != usual.sampled))
            return false;
        for (size_t other = 0; other < OVERLAP_STREAMS_MAX; other++)
            if (other != i && program->streams[other] != NULL &&
                (lies_beside(&test->overlap, i, other) ||
                 overlap_shared_ns(&test->overlap, i, other) >= SIDE_BY_SIDE_NS))
                return false;
    }
    return true;
}

/* A busier stream of the program that this one lies beside, or NULL. */
static const struct stream *busier_beside(const struct gate_program *program, size_t stream)
{
    const struct overlap *overlap = &program->test->overlap;

    for (size_t i = 0; i < OVERLAP_STREAMS_MAX; i++)
        if (i != stream && program->streams[i] != NULL && lies_beside(overlap, stream, i) &&
            overlap->streams[i].rows + (i < stream) > overlap->streams[stream].rows)
            return program->streams[i];
    return NULL;
}

/* Whether a finding is graver than another, or as grave and nearer to failing. */
static bool is_worse(const struct finding *a, const struct finding *b)
{
    if (a->status != b->status)
        return status_graver(a->status, b->status) == a->status;
    return a->requirement.is_maximum ? a->measured > b->measured : a->measured < b->measured;
}

static void merge(struct gate_result *result, const struct gate_result *more)
{
    for (size_t i = 0; i < more->count; i++) {
        const struct finding before = result->findings[i];

        if (result->count == 0 || is_worse(&more->findings[i], &before))
            result->findings[i] = more->findings[i];
        if (result->count > 0 && metric_row(before.requirement.metric)->adds_up &&
            before.measured > 0 && more->findings[i].measured > 0)
            finding_set_measured(&result->findings[i],
                                 before.measured + more->findings[i].measured);
        result->status = status_graver(result->status, result->findings[i].status);
    }
    result->count = more->count;
    result->covered_s += more->covered_s;
}

/* Each stream must pass by itself. A second swap chain beside a busier one is left out. */
static struct gate_result judge_apart(const struct gate_program *program, const struct gate *gate,
                                      struct display_options display, const char *doubt)
{
    struct gate_sink *test = program->test;
    const struct stream *rivals[2] = {NULL, NULL};
    struct gate_result result = {0};

    if (doubt == NULL && test->overlap.has_forgotten)
        doubt = "there were too many streams to keep them all";
    for (size_t i = 0; i < OVERLAP_STREAMS_MAX; i++) {
        const struct stream *stream = program->streams[i];

        if (stream == NULL || stream->kept_rows == 0)
            continue;

        const struct stream *busier = busier_beside(program, i);
        const struct snapshot snapshot = snapshot_of(test, test->streams, stream, display);
        const struct gate_result own = gate_judge(gate, &snapshot, doubt);
        if (busier == NULL) {
            merge(&result, &own);
        } else if (!is_same_source(&stream->id, &busier->id) &&
                   could_be_game(stream->rows, test->overlap.streams[i].length_ns)) {
            /* Two logs of one name may be one game that is logged twice, and then they agree. */
            const struct snapshot other = snapshot_of(test, test->streams, busier, display);

            if (stream->id.process[0] == '\0' ||
                gate_judge(gate, &other, doubt).status != own.status) {
                rivals[0] = busier;
                rivals[1] = stream;
            }
        }
    }
    if (result.count == 0) {
        const struct snapshot none = snapshot_of(test, test->streams, NULL, display);

        result = gate_judge(gate, &none, doubt);
    }
    if (rivals[0] != NULL)
        gate_withdraw(&result, gate_program_doubt_between(test, &rivals[0]->id, &rivals[1]->id));
    return result;
}

struct gate_result gate_program_judge(const struct gate_program *program, const struct gate *gate,
                                      struct display_options display, const char *doubt)
{
    const struct gate_sink *test = program->test;
    const struct stream_id *id = &program->furthest->id;
    const struct snapshot pooled =
        snapshot_of(test, test->programs,
                    stream_table_find(&test->programs->stream_table, program->id.key), display);
    struct gate_result result = can_pool(program, display)
                                    ? gate_judge(gate, &pooled, doubt)
                                    : judge_apart(program, gate, display, doubt);

    text_format(result.source, sizeof result.source, "%s%s%s",
                id->process[0] != '\0' || id->origin[0] != '\0' ? stream_id_name(id) : "",
                id->process[0] != '\0' || id->origin[0] != '\0' ? ", " : "", id->format);
    if (program->stream_count > 1)
        text_append(result.source, sizeof result.source, ", %zu streams", program->stream_count);
    return result;
}

enum rivalry gate_program_rivalry(const struct gate_program *program,
                                  const struct gate_program *other)
{
    const int64_t length_ns = program->furthest->axis.now_ns,
                  other_ns = other->furthest->axis.now_ns;
    int64_t shared_ns = 0;

    for (size_t a = 0; a < OVERLAP_STREAMS_MAX; a++)
        for (size_t b = 0; program->streams[a] != NULL && b < OVERLAP_STREAMS_MAX; b++)
            if (other->streams[b] != NULL)
                shared_ns += overlap_shared_ns(&program->test->overlap, a, b);

    /* Of two logs that were first read at one moment, nobody knows which began first. */
    const bool came_first =
        other->first_turn < program->first_turn &&
        (other->first_arrived_ns < program->first_arrived_ns ||
         strcmp(other->furthest->id.origin, program->furthest->id.origin) == 0 ||
         program->first_arrived_ns == 0);
    if (!could_be_game(other->rows, other_ns) || other_ns < MIN(SIDE_BY_SIDE_NS, length_ns / 4) ||
        (came_first && other->last_turn < program->last_turn && shared_ns < length_ns / 4))
        return RIVAL_NONE;
    return shared_ns >= MIN(SIDE_BY_SIDE_NS, other_ns / 2) ? RIVAL_SIDE_BY_SIDE : RIVAL_IN_TURN;
}
