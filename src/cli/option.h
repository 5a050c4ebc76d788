/* One row of a table of options. */
#ifndef FRAMETAIL_CLI_OPTION_H
#define FRAMETAIL_CLI_OPTION_H

#include "base/base.h"

struct argument;

/* The error need only give the cause. */
typedef bool value_parser(const struct argument *argument, struct error *error);

/* What an option has to do with the configuration file. A preference sets one scalar. */
enum option_role {
    ROLE_NONE,
    ROLE_PREFERENCE,        /* the file may hold it */
    ROLE_FIGURE_PREFERENCE, /* likewise, but it changes figures, so the next two set it aside */
    ROLE_REQUIREMENT,
    ROLE_SCRIPT_OUTPUT, /* it gives figures to a program */
};

/* A table ends with a row that has no name. */
struct option {
    const char *name;
    const char *value;   /* how the help names its value; NULL for a flag or a choice */
    const char *example; /* an accepted value */
    const char *help;
    value_parser *parse;
    size_t offset; /* of what it sets, in the struct that its table is for */
    /* For a choice: the name of each value of an enum below the count, or NULL if it is not
     * offered. */
    const char *(*choice_name)(unsigned value);
    unsigned choice_count;
    enum option_role role;
    bool is_path; /* shells complete its value as a file's name */
};

/* An option as it was given. */
struct argument {
    const struct option *option;
    const char *text;
    void *target;
    size_t operands_before;
};

static inline bool option_takes_value(const struct option *option)
{
    return option->value != NULL || option->choice_name != NULL;
}

static inline bool option_is_preference(const struct option *option)
{
    return option->role == ROLE_PREFERENCE || option->role == ROLE_FIGURE_PREFERENCE;
}

#endif
