/* Results as JSON. Unknown is null, and every string is valid UTF-8. */
#ifndef FRAMETAIL_OUTPUT_EXPORT_JSON_H
#define FRAMETAIL_OUTPUT_EXPORT_JSON_H

#include <jansson.h>
#include <stdio.h>

#include "base/lists.h"
#include "core/gate/gate.h"
#include "core/history.h"

#define JSON_SCHEMA 1
#define JSON_DIGITS 12 /* the significant ones of a number */

enum json_layout { JSON_ONE_LINE, JSON_INDENTED };

/* The object takes the value over. */
static inline void json_put(json_t *object, const char *key, json_t *value)
{
    json_object_set_new(object, key, value);
}

json_t *to_json_number(double value);
json_t *to_json_whole(double value);
/* Null for NULL and for an empty text. */
json_t *to_json_text(const char *text);
/* Seconds since 1970 as RFC 3339 has them, in the local time zone. */
json_t *to_json_date(int64_t date_s);
json_t *to_json_message(const struct message *message);
json_t *to_json_messages(const struct messages *messages);
json_t *to_json_finding(const struct finding *finding);
/* With the file of the worst run, which may be NULL. */
json_t *to_json_finding_tally(const struct finding_tally *tally, const char *file);
/* Null when there were no requirements. */
json_t *to_json_gate(const struct gate_result *result);
/* A LOG. */
json_t *to_json_log(const char *file, const struct snapshot *snapshot);
/* A LOG with what only a live view has. `age_s` is that of the last frame, or NAN. */
json_t *to_json_live(const char *file, const struct snapshot *snapshot, enum live_state state,
                     double age_s);
/* Newest first. */
json_t *to_json_history(const struct history *history);

/* Write a value and a line end, and let go of the value. */
void json_print(FILE *out, json_t *value, enum json_layout layout);

#endif
