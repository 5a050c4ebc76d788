/* Finds what must not leave this machine in a text: paths, addresses, and the names of people,
 * machines and other programs. */
#ifndef FRAMETAIL_OUTPUT_EXPORT_PRIVACY_H
#define FRAMETAIL_OUTPUT_EXPORT_PRIVACY_H

#include "base/lists.h"
#include "base/text.h"

enum private_kind {
    PRIVATE_NOTHING,
    PRIVATE_PATH,
    PRIVATE_ADDRESS,
    PRIVATE_USER,
    PRIVATE_HOST,
    PRIVATE_PROGRAM,
    PRIVATE_KIND_COUNT
};

extern const struct private_info {
    const char *phrase;   /* "a path" */
    const char *stand_in; /* what a page has in its place */
} private_info[PRIVATE_KIND_COUNT];

/* The names to look for, by kind. All zeros finds only paths and addresses. */
struct privacy {
    struct strings names[PRIVATE_KIND_COUNT];
};

struct private_part {
    enum private_kind kind;
    struct span text;
};

/* With the names of this user and this machine. */
struct privacy privacy_of_machine(void);
/* A name that says nothing of its owner, such as "root" or "desktop", is passed over. */
void privacy_add(struct privacy *privacy, enum private_kind kind, struct span name);
/* Add the user of each home folder that a text names. */
void privacy_learn_users(struct privacy *privacy, const char *text);
void privacy_free(struct privacy *privacy);

/* The first private part of a text, from an offset on. Its kind is PRIVATE_NOTHING for none. */
struct private_part privacy_find(const struct privacy *privacy, const char *text, size_t offset);

/* The last name in a path; empty if it is that of a home folder. */
struct span privacy_last_name(struct span path);

/* How much of a kernel's version may be shown. Whoever builds a kernel can add any word to it. */
size_t privacy_kernel_length(const char *version);

#endif
