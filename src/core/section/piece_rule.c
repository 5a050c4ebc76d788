#include "core/section/piece_rule.h"

#include <math.h>
#include <string.h>

/* What is set aside differs fourfold from the usual, so half of that finds its edges. */
#define PIECE_RATIO 2
#define LASTING_NS NS_PER_S
/* Hitches this close together are one burst. The loads of six real games of 0.6 s and more all
 * had such a burst with this much excess. */
#define BURST_GAP_NS (500 * NS_PER_MS)
#define STALL_EXCESS_NS (400 * NS_PER_MS)
/* The excess must fill a third of a stall, or steady stutter would be one endless stall. */
#define STALL_DENSITY 3
/* MangoHud averages the GPU's load for half a second, and shows it for another. */
#define LOAD_LAG_NS NS_PER_S
/* OpenArena's limiter has six frames in seven this close to its rate, as MangoHud times them. */
#define STEADY_SHARE 0.015
/* As Mesa times them they are up to 9% off, but each late frame is made up for by the next: the
 * errors have a correlation of -0.5, and their mean is under 0.1%. */
#define NEAR_SHARE 0.15
#define MAKING_UP_CORRELATION (-0.25)
#define MAKING_UP_MEAN_SHARE 0.004
#define MAKING_UP_LEAST_FRAMES 24

void holding_add(struct holding *holding, int64_t interval_ns, int64_t before_ns, int64_t step_ns)
{
    /* Games that are limited to 20 or 30 FPS cannot be told from those that are played so. */
    static const double limits_fps[] = {1, 2, 5, 10, 15};

    for (size_t i = 0; i < COUNT_OF(limits_fps); i++) {
        const double error = ns_to_s(interval_ns) * limits_fps[i] - 1,
                     before = ns_to_s(before_ns) * limits_fps[i] - 1;

        if (fabs(error) > NEAR_SHARE)
            continue;
        holding->near_ns += step_ns;
        holding->steady_ns += fabs(error) <= STEADY_SHARE ? step_ns : 0;
        holding->frames++;
        holding->errors += error;
        holding->squares += error * error;
        holding->products += fabs(before) <= NEAR_SHARE ? error * before : 0;
    }
}

static double share_of(const struct traits *traits, int64_t part_ns)
{
    return (double)part_ns / (double)MAX(traits_length_ns(traits), 1);
}

bool traits_are_held(const struct traits *traits)
{
    const struct holding *holding = &traits->holding;
    const bool makes_up = holding->frames >= MAKING_UP_LEAST_FRAMES &&
                          fabs(holding->errors) <= MAKING_UP_MEAN_SHARE * holding->frames &&
                          holding->products < MAKING_UP_CORRELATION * holding->squares;

    /* Equal stalls can fill the time too, but with many quick frames between them. */
    return share_of(traits, makes_up ? holding->near_ns : holding->steady_ns) >= 0.75 &&
           holding->frames >= 0.75 * (double)traits->frames;
}

bool traits_have_busy_time(const struct traits *traits)
{
    return traits->busy_ms > 0 && 2 * traits->busy_frames >= (double)traits->frames;
}

double traits_frame_ms(const struct traits *traits)
{
    return traits->frames > 0 && traits->frames_ns > 0
               ? ns_to_ms(traits->frames_ns) / (double)traits->frames
               : NAN;
}

double traits_gpu_share(const struct traits *traits)
{
    return traits_have_busy_time(traits) ? traits_work_ms(traits) / traits_frame_ms(traits)
                                         : traits->load_pct / 100;
}

/* A load is given in whole percent, and may be 0. */
double traits_work_ms(const struct traits *traits)
{
    if (traits_have_busy_time(traits))
        return traits->busy_ms / MIN(traits->busy_frames, (double)traits->frames);
    return (traits->load_pct + 1) / 100 * traits_frame_ms(traits);
}

static void join(struct traits *piece, const struct traits *block)
{
    const double share =
        (double)traits_length_ns(block) / (double)MAX(block->to_ns - piece->from_ns, 1);

    piece->load_pct = known_or(piece->load_pct, block->load_pct);
    piece->load_pct += known_or((block->load_pct - piece->load_pct) * share, 0);
    piece->to_ns = block->to_ns;
    piece->frames += block->frames;
    piece->frames_ns += block->frames_ns;
    piece->holding.near_ns += block->holding.near_ns;
    piece->holding.steady_ns += block->holding.steady_ns;
    piece->holding.frames += block->holding.frames;
    piece->holding.errors += block->holding.errors;
    piece->holding.squares += block->holding.squares;
    piece->holding.products += block->holding.products;
    piece->busy_ms += block->busy_ms;
    piece->busy_frames += block->busy_frames;
    piece->excess_ns += block->excess_ns;
    piece->is_hitch &= block->is_hitch;
}

/* A series other than the clock's may reach a little into the block before its hitch. */
static void find_excess(struct traits *block, const struct hitch_list *hitches)
{
    const size_t next = hitch_list_find(hitches, block->from_ns);

    block->excess_ns = 0;
    for (size_t i = MAX(next, 1) - 1;
         i < hitches->count && hitches->items[i].start_ns < block->to_ns; i++) {
        const struct hitch *hitch = &hitches->items[i];
        const int64_t span_ns = MAX(hitch->end_ns - hitch->start_ns, 1);
        const int64_t shared_ns =
            MIN(hitch->end_ns, block->to_ns) - MAX(hitch->start_ns, block->from_ns);

        if (2 * shared_ns >= MIN(span_ns, traits_length_ns(block)) && shared_ns > 0)
            block->excess_ns +=
                (int64_t)((double)hitch->excess_ns * (double)shared_ns / (double)span_ns);
    }
    block->is_hitch = block->excess_ns > 0;
}

/* A low load is believed only if it is still low a moment later, at the same pace. */
static struct traits with_late_load(const struct traits *block, const struct traits *end)
{
    struct traits lifted = *block;

    for (const struct traits *later = block + 1;
         later < end && later->from_ns - block->to_ns < LOAD_LAG_NS && !isnan(lifted.load_pct);
         later++) {
        if (later->is_hitch)
            continue;
        if (!block->is_hitch &&
            is_off_by(traits_frame_ms(block), traits_frame_ms(later), PIECE_RATIO))
            break;
        lifted.load_pct = fmax(lifted.load_pct, later->load_pct);
    }
    return lifted;
}

/* If a burst that begins with this block is a stall, say so of all its blocks. */
static void find_stall(struct traits *first, const struct traits *end)
{
    const struct traits *latest = first, *last = NULL;
    int64_t excess_ns = 0;

    for (const struct traits *block = first;
         first->is_hitch && block < end && block->from_ns - latest->to_ns < BURST_GAP_NS &&
         block->from_ns - first->to_ns < HOLD_NS;
         block++) {
        if (!block->is_hitch)
            continue;
        latest = block;
        excess_ns += block->excess_ns;
        if (excess_ns >= STALL_EXCESS_NS &&
            STALL_DENSITY * excess_ns >= block->to_ns - first->from_ns)
            last = block;
    }
    for (struct traits *block = first; last != NULL && block <= last; block++)
        block->is_stall = true;
}

/* Start-up lasts until the end of the last hitch that starts within HOLD_NS. */
static bool is_in_startup(const struct traits *block, const struct hitch_list *hitches)
{
    for (size_t i = 0; i < hitches->count && hitches->items[i].start_ns < HOLD_NS; i++)
        if (hitches->items[i].end_ns > block->from_ns)
            return true;
    return false;
}

static bool differs(const struct traits *piece, const struct traits *block)
{
    return is_off_by(traits_frame_ms(piece), traits_frame_ms(block), PIECE_RATIO) ||
           is_off_by(traits_work_ms(piece), traits_work_ms(block), PIECE_RATIO) ||
           fabs(share_of(piece, piece->holding.near_ns) - share_of(block, block->holding.near_ns)) >
               0.5;
}

static bool differs_for_long(const struct traits *piece, const struct traits *first,
                             const struct traits *end)
{
    const int64_t until_ns = first->from_ns + LASTING_NS;
    int64_t balance_ns = 0;

    for (const struct traits *block = first; block < end && block->from_ns < until_ns; block++) {
        const struct traits lifted = with_late_load(block, end);
        const int64_t length_ns = MIN(block->to_ns, until_ns) - block->from_ns;

        balance_ns += differs(piece, &lifted) ? length_ns : -length_ns;
    }
    return balance_ns > 0;
}

static bool begins_piece(const struct traits *piece, const struct traits *lifted,
                         const struct traits *block, const struct traits *end)
{
    if (block->cut != CUT_NONE || block->choice != piece->choice ||
        block->is_unfocused != piece->is_unfocused || block->is_stall != piece->is_stall ||
        block->is_startup != piece->is_startup)
        return true;
    /* The hitches right after a change may belong to it. */
    if (traits_length_ns(piece) < BLOCK_NS && piece->is_hitch != block->is_hitch &&
        !piece->is_stall)
        return true;
    return differs(piece, lifted) && differs_for_long(piece, block, end);
}

void pieces_place(struct row_of_pieces *row, size_t blocks, const struct hitch_list *hitches,
                  bool begins_with_launch, size_t *pieces)
{
    struct traits *const first = row->items + row->placed, *const end = row->items + row->count;

    ASSERT(blocks <= row->count - row->placed);
    for (struct traits *block = first; block < end; block++)
        find_excess(block, hitches);
    for (size_t i = 0; i < blocks; i++) {
        find_stall(&first[i], end);
        first[i].is_startup = begins_with_launch && is_in_startup(&first[i], hitches);

        const struct traits lifted = with_late_load(&first[i], end);
        if (row->placed == 0 || begins_piece(&row->items[row->placed - 1], &lifted, &first[i], end))
            row->items[row->placed++] = lifted;
        else
            join(&row->items[row->placed - 1], &lifted);
        pieces[i] = row->placed - 1;
    }

    const size_t rest = (size_t)(end - first) - blocks;
    memmove(row->items + row->placed, first + blocks, rest * sizeof *first);
    row->count = row->placed + rest;
}
