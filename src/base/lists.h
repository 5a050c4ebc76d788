/* Growing lists of strings and of messages. */
#ifndef FRAMETAIL_BASE_LISTS_H
#define FRAMETAIL_BASE_LISTS_H

#include "base/base.h"

/* All zeros is an empty list. */
struct strings {
    char **items;
    size_t count, capacity;
};

/* Add a copy. */
void strings_add(struct strings *list, const char *text);
/* The index of a text; the count if it is not there. */
size_t strings_find(const struct strings *list, const char *text);
/* Whether any item starts with a text. */
bool strings_has_start(const struct strings *list, const char *start);
/* Its index, after adding it if it is new. */
size_t strings_add_once(struct strings *list, const char *text);
/* The items with NULL after them, as a program takes its arguments, until the list is changed. */
char **strings_as_arguments(struct strings *list);
void strings_free(struct strings *list);

#define MESSAGE_SIZE 600
#define SUBJECT_SIZE 160

/* A warning or a note: a code for scripts, and words for people. */
struct message {
    const char *code;
    char text[MESSAGE_SIZE];
    char subject[SUBJECT_SIZE]; /* what it is about, for a summary of many; often empty */
};

/* All zeros is an empty list. */
struct messages {
    struct message *items;
    size_t count, capacity;
};

/* The code must outlive the list. */
void messages_add(struct messages *messages, const char *code, const char *format, ...)
    PRINTF_LIKE(3, 4);
/* Give a subject to those from an index on that have none. */
void messages_set_subject(struct messages *messages, size_t first, const char *format, ...)
    PRINTF_LIKE(3, 4);
void messages_append(struct messages *messages, const struct message *message);
void messages_free(struct messages *messages);

#endif
