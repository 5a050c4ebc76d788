#include "core/section/cutter.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "core/hitch_finder.h"

#define SUDDEN_RATIO 2
#define HELD_LEAST_NS (50 * NS_PER_MS) /* no background limit is faster */
#define STREAM_CUTS_APART_NS NS_PER_S
/* The verdicts on a block's frames are final once so many rows have followed. */
#define LATER_ROWS (HITCH_BASELINE_FRAMES + CUTTER_SPAN)
/* These bound memory at absurd rates. */
#define BLOCK_MOST_ROWS 4096
#define BLOCKS_MOST 256
#define BLOCKS_MOST_ROWS 65536

static int64_t pace_of(const struct cutter *cutter, uint64_t row)
{
    return cutter->paces_ns[row % COUNT_OF(cutter->paces_ns)];
}

static bool is_far_over_all(const struct cutter *cutter, uint64_t row, uint64_t first, uint64_t end)
{
    for (uint64_t other = first; other < end; other++)
        if (pace_of(cutter, row) <= SUDDEN_RATIO * pace_of(cutter, other))
            return false;
    return true;
}

/* Whether a row is far slower than all just before it, or the one before it than all from it on. */
static bool is_sudden(const struct cutter *cutter, uint64_t row)
{
    const int64_t own_ns = pace_of(cutter, row), before_ns = pace_of(cutter, row - 1);

    if (own_ns > SUDDEN_RATIO * before_ns)
        return is_far_over_all(cutter, row, row - MIN(row, CUTTER_SPAN), row);
    return before_ns > SUDDEN_RATIO * own_ns &&
           is_far_over_all(cutter, row - 1, row, cutter->entered);
}

static void fill_in(struct traits *traits, const struct tally *tally)
{
    const struct series_tally *presented = &tally->series[SERIES_PRESENTED];
    const struct reading_total busy = readings_total(&tally->readings, VALUE_GPU_BUSY_MS);

    traits->to_ns = traits->from_ns + tally->length_ns;
    traits->frames = tally->rows - tally->generated_rows;
    traits->frames_ns =
        (int64_t)(presented->total.count > 0 ? presented : &tally->series[SERIES_RENDERED])
            ->total.sum_ns;
    traits->busy_ms = busy.thousandths / 1000;
    traits->busy_frames = busy.weight;
    traits->load_pct = readings_mean(&tally->readings, VALUE_GPU_LOAD_PCT);
}

static void close_block(struct cutter *cutter)
{
    ASSERT(!cutter->is_open || cutter->pieces != NULL);
    if (cutter->is_open)
        fill_in(&cutter->row.items[cutter->row.count - 1],
                &cutter->pieces[cutter->row.count - 1].tally);
    cutter->is_open = false;
}

/* Start a block with this row. Returns until when its choice holds. */
static int64_t begin_block(const struct cutter *cutter, const struct timed_frame *row,
                           struct traits *traits, struct piece *block)
{
    int64_t until_ns = 0;

    *traits = (struct traits){.from_ns = row->end_ns - row->step_ns,
                              .cut = cutter->cut,
                              .is_unfocused = cutter->is_unfocused};
    traits->choice = choices_at(cutter->choices, cutter->choice_count, traits->from_ns, &until_ns);
    memcpy(block->name, cutter->name, sizeof block->name);
    block->tally = (struct tally){0};
    return until_ns;
}

SELDOM_CALLED static void open_block(struct cutter *cutter, const struct timed_frame *row)
{
    struct row_of_pieces *all = &cutter->row;

    close_block(cutter);
    if (all->count == cutter->capacity) {
        all->items = memory_grow(all->items, all->count, &cutter->capacity, sizeof *all->items);
        cutter->pieces = memory_resize(cutter->pieces, cutter->capacity, sizeof *cutter->pieces);
    }
    cutter->choice_until_ns =
        begin_block(cutter, row, &all->items[all->count], &cutter->pieces[all->count]);
    all->count++;
    cutter->cut = CUT_NONE;
    cutter->is_open = true;
}

static void count_row(const struct timed_frame *row, struct traits *traits, struct tally *tally,
                      int64_t previous_ns[SERIES_COUNT])
{
    const int64_t pace_ns = frame_interval_ns(&row->frame);

    if (pace_ns >= HELD_LEAST_NS)
        holding_add(&traits->holding, pace_ns,
                    previous_ns[row->frame.interval_ns[SERIES_PRESENTED] > 0 ? SERIES_PRESENTED
                                                                             : SERIES_RENDERED],
                    row->step_ns);
    tally_add_row(tally, row, previous_ns);
}

static void take_waiting_row(struct cutter *cutter)
{
    const struct timed_frame *row = &cutter->waiting[cutter->left % CUTTER_SPAN];
    const struct tally *open =
        cutter->is_open ? &cutter->pieces[cutter->row.count - 1].tally : NULL;
    const bool begins =
        open == NULL || open->length_ns >= BLOCK_NS || open->rows == BLOCK_MOST_ROWS ||
        row->end_ns - row->step_ns >= cutter->choice_until_ns || is_sudden(cutter, cutter->left);

    if (begins)
        open_block(cutter, row);
    count_row(row, &cutter->row.items[cutter->row.count - 1],
              &cutter->pieces[cutter->row.count - 1].tally, cutter->previous_ns);
    cutter->left++;
    cutter->block_rows++;
}

static bool is_overfull(const struct cutter *cutter)
{
    return cutter->row.count - cutter->row.placed >= BLOCKS_MOST ||
           cutter->block_rows >= BLOCKS_MOST_ROWS;
}

bool cutter_add(struct cutter *cutter, const struct timed_frame *row)
{
    cutter->waiting[cutter->entered % CUTTER_SPAN] = *row;
    cutter->paces_ns[cutter->entered++ % COUNT_OF(cutter->paces_ns)] =
        frame_interval_ns(&row->frame);
    if (cutter->entered - cutter->left == CUTTER_SPAN)
        take_waiting_row(cutter);
    return (row->end_ns >= cutter->due_ns || is_overfull(cutter)) &&
           cutter->row.count > cutter->row.placed;
}

/* How many blocks have enough after them. The open one is none of them. */
static size_t count_ready_blocks(const struct cutter *cutter)
{
    const struct row_of_pieces *row = &cutter->row;
    const int64_t now_ns = row->items[row->count - 1].to_ns;
    uint64_t later_rows = cutter->block_rows;
    size_t count = 0;

    for (size_t i = row->placed; i + 1 < row->count; i++, count++) {
        later_rows -= cutter->pieces[i].tally.rows;
        if (now_ns - row->items[i].to_ns < HOLD_NS || later_rows < LATER_ROWS)
            break;
    }
    return is_overfull(cutter) ? MAX(count, (row->count - row->placed) / 2) : count;
}

void cutter_place(struct cutter *cutter, const struct hitch_list *hitches)
{
    struct row_of_pieces *row = &cutter->row;
    const size_t first = row->placed, end = row->count;

    if (cutter->is_open)
        fill_in(&row->items[end - 1], &cutter->pieces[end - 1].tally);
    cutter->due_ns = cutter->waiting[(cutter->entered - 1) % CUTTER_SPAN].end_ns + HOLD_NS;

    const size_t count = count_ready_blocks(cutter);
    size_t *pieces = memory_new(count, sizeof *pieces);
    pieces_place(row, count, hitches, cutter->begins_with_launch, pieces);
    for (size_t i = 0, filled = first; i < count; i++) {
        struct piece *block = &cutter->pieces[first + i];

        cutter->block_rows -= block->tally.rows;
        if (pieces[i] < filled)
            tally_extend(&cutter->pieces[pieces[i]].tally, &block->tally);
        else
            memmove(&cutter->pieces[filled++], block, sizeof *block);
    }
    memmove(cutter->pieces + row->placed, cutter->pieces + first + count,
            (row->count - row->placed) * sizeof *cutter->pieces);
    free(pieces);
}

/* No row so far shares a block with a later one. */
static void break_off(struct cutter *cutter)
{
    while (cutter->left < cutter->entered)
        take_waiting_row(cutter);
    close_block(cutter);
}

void cutter_cut_at_stream(struct cutter *cutter, int64_t at_ns)
{
    if (at_ns - cutter->stream_cut_ns < STREAM_CUTS_APART_NS)
        return;
    break_off(cutter);
    cutter->cut = MAX(cutter->cut, CUT_STREAM);
    cutter->stream_cut_ns = at_ns;
}

void cutter_declare(struct cutter *cutter, const char *name)
{
    break_off(cutter);
    cutter->cut = CUT_DECLARED;
    if (name != NULL)
        text_format(cutter->name, sizeof cutter->name, "%s", name);
}

bool cutter_rename(struct cutter *cutter, int64_t cut_ns, const char *name)
{
    bool has_begun = false;

    for (size_t i = 0; i < cutter->row.count; i++) {
        if (cutter->row.items[i].from_ns < cut_ns)
            continue;
        if (has_begun && cutter->row.items[i].cut == CUT_DECLARED)
            return false;
        has_begun = true;
        text_format(cutter->pieces[i].name, SECTION_NAME_SIZE, "%s", name);
    }
    if (has_begun && cutter->cut == CUT_DECLARED)
        return false;
    text_format(cutter->name, sizeof cutter->name, "%s", name);
    return true;
}

void cutter_set_unfocused(struct cutter *cutter, bool is_unfocused)
{
    if (is_unfocused != cutter->is_unfocused)
        break_off(cutter);
    cutter->is_unfocused = is_unfocused;
}

struct tally *cutter_tally_at(const struct cutter *cutter, int64_t at_ns)
{
    size_t index = cutter->row.count;

    if (index == 0)
        return NULL;
    for (index--; index > 0 && cutter->row.items[index].from_ns >= at_ns;)
        index--;
    return &cutter->pieces[index].tally;
}

void cutter_forget_readings(struct cutter *cutter, const struct frame *stale, int64_t since_ns)
{
    for (size_t i = 0; i < CUTTER_SPAN; i++)
        if (cutter->waiting[i].end_ns > since_ns)
            cutter->waiting[i].frame.known &= ~stale->known;
    for (size_t i = cutter->row.count; i-- > 0;) {
        struct traits *traits = &cutter->row.items[i];
        struct tally *tally = &cutter->pieces[i].tally;
        /* The open block's end is not filled in. */
        const int64_t to_ns = cutter->is_open && i + 1 == cutter->row.count
                                  ? traits->from_ns + tally->length_ns
                                  : traits->to_ns;

        if (to_ns <= since_ns)
            return;
        if (to_ns - tally->length_ns >= since_ns)
            readings_forget(&tally->readings, stale->known);
        else
            readings_take_back(&tally->readings, stale, to_ns - since_ns);
        traits->load_pct = readings_mean(&tally->readings, VALUE_GPU_LOAD_PCT);
    }
}

void cutter_forget(struct cutter *cutter, size_t count)
{
    struct row_of_pieces *row = &cutter->row;

    ASSERT(count <= row->placed);
    row->placed -= count;
    row->count -= count;
    memmove(row->items, row->items + count, row->count * sizeof *row->items);
    memmove(cutter->pieces, cutter->pieces + count, row->count * sizeof *cutter->pieces);
}

/* Each waiting row is made a block of its own. */
static void end_waiting_rows(const struct cutter *cutter, struct traits *traits,
                             struct ended_pieces *ended)
{
    int64_t previous_ns[SERIES_COUNT];

    memcpy(previous_ns, cutter->previous_ns, sizeof previous_ns);
    for (size_t i = 0; i < cutter->entered - cutter->left; i++) {
        const struct timed_frame *row = &cutter->waiting[(cutter->left + i) % CUTTER_SPAN];

        begin_block(cutter, row, &traits[i], &ended->waiting[i]);
        if (i > 0)
            traits[i].cut = CUT_NONE;
        count_row(row, &traits[i], &ended->waiting[i].tally, previous_ns);
        fill_in(&traits[i], &ended->waiting[i].tally);
        ended->parts[cutter->row.count + i] = &ended->waiting[i];
    }
}

void cutter_end(const struct cutter *cutter, const struct hitch_list *hitches,
                struct ended_pieces *ended)
{
    const size_t kept = cutter->row.count, placed = cutter->row.placed;
    const size_t count = kept + (size_t)(cutter->entered - cutter->left);
    struct row_of_pieces row = {memory_new(count, sizeof *row.items), placed, count};
    size_t *pieces = memory_new(count, sizeof *pieces);

    ASSERT(count > 0);
    *ended =
        (struct ended_pieces){.traits = row.items,
                              .parts = memory_new(count, sizeof(const struct piece *)),
                              .first_parts = memory_new(count + 1, sizeof *ended->first_parts)};
    for (size_t i = 0; i < kept; i++) {
        row.items[i] = cutter->row.items[i];
        ended->parts[i] = &cutter->pieces[i];
        pieces[i] = i;
    }
    if (cutter->is_open)
        fill_in(&row.items[kept - 1], &cutter->pieces[kept - 1].tally);
    end_waiting_rows(cutter, row.items + kept, ended);
    pieces_place(&row, count - placed, hitches, cutter->begins_with_launch, pieces + placed);
    for (size_t i = count; i-- > 0;)
        ended->first_parts[pieces[i]] = i;
    ended->count = row.placed;
    ended->first_parts[ended->count] = count;
    free(pieces);
}

void ended_pieces_free(struct ended_pieces *ended)
{
    for (size_t i = 0; i < CUTTER_SPAN; i++)
        tally_free(&ended->waiting[i].tally);
    free(ended->traits);
    free((void *)ended->parts);
    free(ended->first_parts);
}

size_t cutter_bytes(const struct cutter *cutter)
{
    size_t bytes = cutter->row.count * (sizeof *cutter->pieces + sizeof *cutter->row.items);

    for (size_t i = 0; i < cutter->row.count; i++)
        bytes += tally_bytes(&cutter->pieces[i].tally);
    return bytes;
}

void cutter_unshare(struct cutter *cutter)
{
    cutter->capacity = cutter->row.count;
    cutter->choices = memory_copy(cutter->choices, cutter->choice_count, sizeof *cutter->choices);
    cutter->row.items = memory_copy(cutter->row.items, cutter->capacity, sizeof *cutter->row.items);
    cutter->pieces = memory_copy(cutter->pieces, cutter->capacity, sizeof *cutter->pieces);
    for (size_t i = 0; i < cutter->row.count; i++)
        tally_unshare(&cutter->pieces[i].tally);
}

void cutter_free(struct cutter *cutter)
{
    for (size_t i = 0; i < cutter->row.count; i++)
        tally_free(&cutter->pieces[i].tally);
    free(cutter->choices);
    free(cutter->row.items);
    free(cutter->pieces);
}
