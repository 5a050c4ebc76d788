/* Indented JSON that is written piece by piece, since the tree of a whole result can be large. */
#ifndef FRAMETAIL_OUTPUT_EXPORT_JSON_WRITER_H
#define FRAMETAIL_OUTPUT_EXPORT_JSON_WRITER_H

#include "output/export/json.h"

/* Only `out` need be set. What it writes is what json_print would. */
struct json_writer {
    FILE *out;
    int depth;
    bool has_members; /* the object or array that is open */
};

/* A key needs no escapes. It is NULL in an array, and for the outermost value. */
void json_open_object(struct json_writer *writer, const char *key);
void json_open_array(struct json_writer *writer, const char *key);
/* The outermost value is followed by a line end. */
void json_close_object(struct json_writer *writer);
void json_close_array(struct json_writer *writer);
/* Write a member, and let go of the value. */
void json_write(struct json_writer *writer, const char *key, json_t *value);
/* The messages as an array. */
void json_write_messages(struct json_writer *writer, const char *key,
                         const struct messages *messages);

/* Let go of a value, and keep it as a text, which is a tenth of the size. The caller frees that. */
char *json_to_text(json_t *value);
/* Write such a text of an object. `changes` is a text of members to replace, or NULL. */
void json_write_text(struct json_writer *writer, const char *key, const char *text,
                     const char *changes);
/* The members of the second object that differ from the first's. It lets go of both. */
json_t *json_changes(json_t *before, json_t *after);

#endif
