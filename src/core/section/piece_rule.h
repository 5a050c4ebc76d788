/*
 * The rule that joins blocks of frames into pieces, by what lies a few seconds around them.
 *
 * A block lasts half a second, or up to a sudden change of frame time. A piece goes on until the
 * frame time or the GPU's work doubles or halves for most of a second. So wherever a section may
 * turn out to begin, a piece does.
 */
#ifndef FRAMETAIL_CORE_SECTION_PIECE_RULE_H
#define FRAMETAIL_CORE_SECTION_PIECE_RULE_H

#include "core/hitch.h"
#include "core/section/section.h"

#define BLOCK_NS (500 * NS_PER_MS)
/* How long a state must last to be taken for one. No rule here looks further ahead. */
#define HOLD_NS (3 * NS_PER_S)

/* What the log states at the start of a block. */
enum cut { CUT_NONE, CUT_STREAM, CUT_DECLARED };

/* Frames that lie near one of the usual background limits. An error is a share of its frame time.
 */
struct holding {
    int64_t near_ns, steady_ns; /* their time, and that of those which are right on it */
    double frames, errors, squares;
    double products; /* of each error and the one before */
};

/* What the rules know of a block or a piece. */
struct traits {
    int64_t from_ns, to_ns;
    uint64_t frames; /* that are not generated */
    int64_t frames_ns;
    struct holding holding;
    double busy_ms, busy_frames;
    double load_pct; /* NAN when unknown */
    enum cut cut;
    enum section_choice choice;
    bool is_unfocused; /* the log says that the game is in the background */

    /* These are set as a block is placed. */
    int64_t excess_ns; /* of the hitches in it */
    bool is_hitch;     /* every block of it has a hitch */
    bool is_stall, is_startup;

    /* For the first piece, if those before it in its section have been retired. */
    bool is_fixed;
    enum section_kind fixed_kind;
};

static inline int64_t traits_length_ns(const struct traits *traits)
{
    return traits->to_ns - traits->from_ns;
}

/* Add a frame that moved the clock by a step. `before_ns` is the frame before it. */
void holding_add(struct holding *holding, int64_t interval_ns, int64_t before_ns, int64_t step_ns);
/* Whether a limiter holds it at a usual background limit. */
bool traits_are_held(const struct traits *traits);
bool traits_have_busy_time(const struct traits *traits);
/* These three are NAN when unknown. Work is the GPU's time for one frame. */
double traits_frame_ms(const struct traits *traits);
double traits_gpu_share(const struct traits *traits);
double traits_work_ms(const struct traits *traits);

/* Whether one value is so many times the other, either way. False if one is unknown. */
static inline bool is_off_by(double a, double b, double ratio)
{
    return a >= ratio * b || b >= ratio * a;
}

/* A row of pieces, followed by the blocks that are not yet part of one. */
struct row_of_pieces {
    struct traits *items;
    size_t placed, count; /* the pieces, and all of them */
};

/*
 * Place the first so many blocks: each becomes a piece, or is joined to the last one. `pieces` is
 * set to the index of each one's piece. The blocks after them move up.
 */
void pieces_place(struct row_of_pieces *row, size_t blocks, const struct hitch_list *hitches,
                  bool begins_with_launch, size_t *pieces);

#endif
