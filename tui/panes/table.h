/* The table of panes. A pane is a file in this folder and a row of the table. */
#ifndef FRAMETAIL_TUI_PANES_TABLE_H
#define FRAMETAIL_TUI_PANES_TABLE_H

#include "tui/canvas.h"

#define PANES_MAX 32 /* a set of panes is the bits of an unsigned */
#define WISHES_MAX 5

struct render_context;
struct view;

/* The two rows that other code names. */
enum { PANE_WAITING, PANE_GLANCE };

enum pane_place {
    PLACE_ALONE,  /* nowhere, unless it is the one pane that takes all the room */
    PLACE_HEAD,   /* lines at the top of the screen */
    PLACE_UPPER,  /* side by side, over the graph */
    PLACE_MIDDLE, /* the graph, which takes what is left */
    PLACE_LOWER,  /* side by side, under the graph; only these can be left out with --hide */
    PLACE_FOOT,   /* lines at the bottom of the screen */
};

/* What may be true of a picture, as bits of a set. */
enum condition {
    ALWAYS = 0,
    IF_FRAMES = 1 << 0,
    IF_REPLAY = 1 << 1,
    IF_CURSOR = 1 << 2, /* a frame or a hitch is chosen */
    IF_RANGE = 1 << 3,
    IF_OVERLAY = 1 << 4,
    IF_PROBED = 1 << 5,
    IF_SECTIONS = 1 << 6, /* the run has several */
    IF_MARKED = 1 << 7,   /* a short while ago */
    /* The layout works out the others. */
    IF_UNPROBED = 1 << 8,
    IF_UNMARKED = 1 << 9,
    IF_NO_GLANCE = 1 << 10,
    /* What the upper panes have room for. Exactly one of these holds. */
    IF_LINE = 1 << 11,
    IF_PAIR = 1 << 12,
    IF_BRIEF = 1 << 13,
    IF_FULL = 1 << 14,
};

/* In columns for panes that lie side by side, and in rows for lines. */
struct wish {
    unsigned when; /* all of these conditions hold */
    int from;      /* and the screen is at least so large */
    int size;
    double share; /* of what the screen has beyond `from`, on top of the size */
};

typedef void pane_preparer(struct area area, const struct render_context *context,
                           struct view *view);
typedef void pane_painter(struct area area, const struct render_context *context);

struct pane {
    const char *name;
    pane_preparer *prepare; /* updates what it keeps in the view, and draws nothing; or NULL */
    pane_painter *paint;
    enum pane_place place;
    unsigned when;                  /* it is wanted if all of these conditions hold */
    struct wish wishes[WISHES_MAX]; /* the first that applies counts; with none, it is left out */
    bool lists_notices;             /* it takes no more rows than there are notices */
    int least_columns;              /* of a lower pane, when it gets the room of hidden ones */
    int zoom_rank;                  /* from 1, its turn with the zoom key */
    bool can_fill;                  /* without such a turn, it may still be given all the room */
    bool stays_bright;              /* it is not dimmed when frames stop coming */
};

extern const struct pane panes[];
extern const size_t pane_count;

/* NULL if none has that name. */
const struct pane *pane_named(struct span name);
/* The zoom key goes through the panes that are wanted and have a rank, and then back to NULL. */
const struct pane *pane_next_zoomed(const struct pane *alone, unsigned conditions);

static inline bool pane_can_be_alone(const struct pane *pane)
{
    return pane->can_fill || pane->zoom_rank > 0;
}

static inline unsigned pane_bit(const struct pane *pane)
{
    return 1U << (pane - panes);
}

static inline bool conditions_met(unsigned needed, unsigned conditions)
{
    return (needed & ~conditions) == 0;
}

#endif
