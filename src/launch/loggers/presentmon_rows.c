#include "launch/loggers/presentmon_rows.h"

#include <string.h>

#include "core/frame.h"
#include "core/run/process_name.h"

#define PID_DIGITS_MAX 10

/* A row starts "NAME,PID,0x". The name is not quoted, and may have commas. */
static bool read_process(struct span line, char name[NAME_SIZE], int64_t *pid)
{
    for (size_t comma = 0; comma < line.length; comma++) {
        size_t end = comma + 1;

        if (line.text[comma] != ',')
            continue;
        for (*pid = 0;
             end < line.length && end - comma <= PID_DIGITS_MAX && is_digit(line.text[end]); end++)
            *pid = 10 * *pid + (line.text[end] - '0');
        if (end > comma + 1 &&
            span_starts_with((struct span){line.text + end, line.length - end}, ",0x")) {
            text_clean(name, NAME_SIZE, (struct span){line.text, comma});
            return true;
        }
    }
    return false;
}

size_t presentmon_rows_keep(char *lines, size_t length,
                            bool (*is_of_game)(const void *context, int64_t pid),
                            const void *context)
{
    size_t kept = 0;

    for (size_t at = 0; at < length;) {
        const char *end = memchr(lines + at, '\n', length - at);
        const struct span line = {lines + at,
                                  end != NULL ? (size_t)(end + 1 - lines) - at : length - at};
        char name[NAME_SIZE];
        int64_t pid = 0;

        at += line.length;
        if (read_process(line, name, &pid) && !is_of_game(context, pid) &&
            !process_name_is_scaler(name))
            continue;
        memmove(lines + kept, line.text, line.length);
        kept += line.length;
    }
    return kept;
}
