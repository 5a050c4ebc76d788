/* A section of a run, and which sections count. */
#ifndef FRAMETAIL_CORE_SECTION_SECTION_H
#define FRAMETAIL_CORE_SECTION_SECTION_H

#include "base/base.h"

#define SECTION_NAME_SIZE 96
#define PICKS_MAX 32 /* a set of them is the bits of a uint32_t */
#define CHOICES_MAX 128

#define PICK_AUTO "auto"
#define PICK_ALL "all"

enum section_kind {
    SECTION_PART,
    SECTION_STALL,
    SECTION_STARTUP,
    SECTION_LIGHT,
    SECTION_BACKGROUND,
    SECTION_KIND_COUNT
};

extern const struct section_kind_info {
    const char *key;    /* in JSON */
    const char *label;  /* in a table */
    const char *plural; /* after a number */
    const char *phrase; /* after a length of time that is set aside; NULL for a kind that counts */
    bool is_loading;    /* so it tells nothing of the limit, and its hitches get no advice */
} section_kind_info[SECTION_KIND_COUNT];

/* What the user has said of a section in a replay. */
enum section_choice { CHOICE_NONE, CHOICE_DROPPED, CHOICE_RESTORED };

/* Why a section does not count. */
enum omission { OMISSION_NONE, OMISSION_BY_KIND, OMISSION_DROPPED, OMISSION_UNPICKED };

struct section {
    uint64_t number;              /* from 1 */
    char name[SECTION_NAME_SIZE]; /* as it was declared; else empty */
    enum section_kind kind;
    int64_t from_ns, to_ns; /* on the run's clock */
    bool is_known;          /* the log states its kind, so that is no guess */
    enum section_choice choice;
    enum omission omission;
};

/* The values of --section. With none, what is not set aside counts. */
struct selection {
    const char *picks[PICKS_MAX];
    size_t count;
};

/* A choice, by time, so that it holds whatever cuts a later version makes. */
struct timed_choice {
    uint64_t program; /* a hash of the process name, or 0 for any */
    int64_t from_ns, to_ns;
    enum section_choice choice;
};

/* The later of two that overlap holds. All zeros is none. */
struct choices {
    struct timed_choice items[CHOICES_MAX];
    size_t count;
};

/* The time that does not count. */
struct set_aside {
    int64_t by_kind_ns[SECTION_KIND_COUNT];
    int64_t dropped_ns, unpicked_ns;
    int64_t total_ns;
};

static inline bool section_counts(const struct section *section)
{
    return section->omission == OMISSION_NONE;
}

static inline int64_t section_length_ns(const struct section *section)
{
    return section->to_ns - section->from_ns;
}

/* Why it does not count; empty if it does. */
const char *section_omission_word(const struct section *section);
/* Whether it is set aside only because it looks like a light screen or a background limit. */
bool section_is_guessed_aside(const struct section *section);
/* Whether it has this name, and counts. With guesses, it may also be one of those, or unpicked. */
bool section_is_named(const struct section *section, const char *name, bool with_guesses);
/* Whether it would count without --section. */
bool section_counts_by_default(const struct section *section);

struct counting_rule {
    const struct selection *selection;
    bool picks_only_play; /* as in the options */
    bool spares_kinds;    /* no kind is set aside */
};

/* Whether it has the name that a pick gives, and yet does not count. */
bool section_is_left_out_of(const struct section *section, const char *pick);
/* Set its omission. Returns the picks that match it. */
uint32_t section_decide(struct section *section, struct counting_rule rule);
void set_aside_add(struct set_aside *set_aside, const struct section *section);
void set_aside_merge(struct set_aside *set_aside, const struct set_aside *more);

/* One for the same time replaces the old one. False if there is no room. */
bool choices_add(struct choices *choices, struct timed_choice choice);
/* The choice for a frame that starts at a moment, and until when that answer holds. */
enum section_choice choices_at(const struct timed_choice *choices, size_t count, int64_t at_ns,
                               int64_t *until_ns);

#endif
