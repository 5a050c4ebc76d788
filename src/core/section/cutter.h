/* Counts a run's rows into blocks, and keeps the blocks and the pieces that they become. */
#ifndef FRAMETAIL_CORE_SECTION_CUTTER_H
#define FRAMETAIL_CORE_SECTION_CUTTER_H

#include "core/section/piece_rule.h"
#include "core/section/tally.h"

/* A sudden change is one against this many frames, since frame generation repeats within them. */
#define CUTTER_SPAN 8

/* What is counted in a block or a piece. */
struct piece {
    char name[SECTION_NAME_SIZE];
    struct tally tally;
};

/* All zeros has seen nothing. */
struct cutter {
    bool begins_with_launch;
    struct timed_choice *choices;
    size_t choice_count;

    /* A row waits until enough have followed to tell whether a block begins with it. */
    struct timed_frame waiting[CUTTER_SPAN];
    int64_t paces_ns[4 * CUTTER_SPAN];
    uint64_t entered, left;
    int64_t previous_ns[SERIES_COUNT];

    /* What holds for the next block. */
    char name[SECTION_NAME_SIZE];
    enum cut cut;
    bool is_unfocused;
    int64_t choice_until_ns, stream_cut_ns;

    struct row_of_pieces row;
    struct piece *pieces; /* one for each item of the row */
    size_t capacity;
    bool is_open;        /* the last block takes more rows, so its traits are not filled in */
    uint64_t block_rows; /* in all blocks */
    int64_t due_ns;      /* when blocks are next placed */
};

/* True if blocks are due to be placed. */
bool cutter_add(struct cutter *cutter, const struct timed_frame *row);
/* Place the blocks after which enough is known. */
void cutter_place(struct cutter *cutter, const struct hitch_list *hitches);

/* Each of these holds from the next row on. */
void cutter_cut_at_stream(struct cutter *cutter, int64_t at_ns);
void cutter_declare(struct cutter *cutter, const char *name);
void cutter_set_unfocused(struct cutter *cutter, bool is_unfocused);

/* Name the pieces from the declaration at a moment up to the next one. Returns whether there is no
 * next one, so that the rows to come get the name too. */
bool cutter_rename(struct cutter *cutter, int64_t cut_ns, const char *name);

/* The tally in which a moment lies, or else the nearest. NULL while all rows are waiting. */
struct tally *cutter_tally_at(const struct cutter *cutter, int64_t at_ns);
/* Take back the readings that a frame has, which all rows since a moment have repeated. */
void cutter_forget_readings(struct cutter *cutter, const struct frame *stale, int64_t since_ns);
/* Forget the first so many pieces, whose tallies have been freed. */
void cutter_forget(struct cutter *cutter, size_t count);

/* The cutter's pieces as they would be if the run ended here. It holds until the cutter changes. */
struct ended_pieces {
    struct traits *traits;
    size_t count;
    const struct piece **parts; /* the cutter's pieces and blocks, and then `waiting` */
    size_t *first_parts;        /* of each piece, and then the number of parts */
    struct piece waiting[CUTTER_SPAN];
};

/* There must have been a row. */
void cutter_end(const struct cutter *cutter, const struct hitch_list *hitches,
                struct ended_pieces *ended);
void ended_pieces_free(struct ended_pieces *ended);

size_t cutter_bytes(const struct cutter *cutter);
/* Give a struct that was copied by assignment its own memory. */
void cutter_unshare(struct cutter *cutter);
void cutter_free(struct cutter *cutter);

#endif
