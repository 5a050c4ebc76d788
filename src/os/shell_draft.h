/* What shell.c and each system's own part of os/shell.h share. */
#ifndef FRAMETAIL_OS_SHELL_DRAFT_H
#define FRAMETAIL_OS_SHELL_DRAFT_H

#include "base/lists.h"
#include "base/text.h"

struct shell_syntax {
    const char *quotes, *separators;
    char escape;
    const char *plain_signs; /* which, like letters and digits, need no quoting */
};

extern const struct shell_syntax shell_syntax;

/* A command that is being written. */
struct shell_draft {
    char *text;
    size_t length;
    bool is_too_long;
    struct strings *variables;
};

void shell_draft_add(struct shell_draft *draft, struct span text);
/* Add the name of the variable that will hold a value. */
void shell_draft_add_variable(struct shell_draft *draft, const char *value);
void shell_draft_cut(struct shell_draft *draft, size_t length);
bool shell_is_plain(const char *value);
/* Each system has its own. The pieces are those of shell_join. */
bool shell_draft_add_pieces(struct shell_draft *draft, const struct strings *pieces,
                            struct error *error);

#endif
