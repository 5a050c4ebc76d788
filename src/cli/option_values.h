/* Values as people type them: "3,600", "1.5m", "55%". Each parse_ function fills an option's
 * target. */
#ifndef FRAMETAIL_CLI_OPTION_VALUES_H
#define FRAMETAIL_CLI_OPTION_VALUES_H

#include "cli/option.h"

/* A list ends with a NULL name. The empty name allows a bare number. */
struct unit {
    const char *name;
    double scale;
};

extern const struct unit units_none[], units_fps[], units_ms[], units_percent[], units_time[],
    units_multiple[], units_gigabytes[];

enum zero { ZERO_REFUSED, ZERO_ALLOWED };

bool quantity_read(const char *text, const struct unit *units, enum zero zero, double *value,
                   struct error *error);
/* Whether a word by itself is a unit, as the "s" of "60 s" is. */
bool quantity_is_unit(const char *word);
/* A rate in FPS, from a number that says whether it is one or a frame time. */
bool quantity_read_rate(const char *text, double *fps, struct error *error);
/* Set the error to some words and the keys of the metrics, and return false. */
bool metric_keys_refuse(const char *words, bool only_compared, struct error *error);

value_parser parse_flag, parse_flag_off;     /* bool */
value_parser parse_text;                     /* const char * */
value_parser parse_choice;                   /* an enum, by the option's choice_name */
value_parser parse_time_ns, parse_offset_ns; /* int64_t; an offset may be 0 */
value_parser parse_bytes;                    /* uint64_t */
/* These fill a double. */
value_parser parse_seconds, parse_count, parse_fps, parse_spread_fps, parse_rate, parse_multiple,
    parse_gigabytes, parse_percent;

#endif
