#include "core/run/log_name.h"

#include <string.h>

#include "base/text.h"

bool log_name_is_packed(const char *name)
{
    return span_ends_with(span_of(name), LOG_NAME_GZIP_ENDING);
}

struct span log_name_unpacked(const char *name)
{
    struct span span = span_of(name);

    if (log_name_is_packed(name))
        span.length -= strlen(LOG_NAME_GZIP_ENDING);
    return span;
}

void log_name_write_unpacked(char *unpacked, size_t size, const char *name)
{
    text_format(unpacked, size, "%.*s", (int)log_name_unpacked(name).length, name);
}

/* "FPS.Latency.20260101-120000.CSV" and "Hardware.20260101-120000.CSV" */
bool log_name_is_adrenalin_polls(const char *name)
{
    const struct span whole = log_name_unpacked(name);

    if (span_starts_with(whole, "FPS.Latency.") || span_ends_with(whole, ".FPS.Latency"))
        return true;
    return span_starts_with(whole, "Hardware.20") &&
           whole.length == strlen("Hardware.YYYYMMDD-HHMMSS.CSV");
}

/* Whether the text is a name and a date, and if so how long the name is. */
static bool is_dated(struct span text, size_t *name_length)
{
    static const char pattern[] = "_0000-00-00_00-00-00";
    const size_t length = sizeof pattern - 1;

    if (text.length <= length)
        return false;
    *name_length = text.length - length;
    for (size_t i = 0; i < length; i++) {
        const char c = text.text[*name_length + i];
        if (pattern[i] == '0' ? !is_digit(c) : c != pattern[i])
            return false;
    }
    return true;
}

static bool program_of(struct span name, const char *suffix, char program[NAME_SIZE])
{
    size_t length = 0;

    if (!span_ends_with(name, suffix) ||
        !is_dated((struct span){name.text, name.length - strlen(suffix)}, &length))
        return false;
    text_clean(program, NAME_SIZE, (struct span){name.text, length});
    return true;
}

static bool program_of_folder(struct span path, char program[NAME_SIZE])
{
    while (path.length > 0 && path.text[path.length - 1] == '/')
        path.length--;

    size_t start = path.length;
    while (start > 0 && path.text[start - 1] != '/')
        start--;
    return program_of((struct span){path.text + start, path.length - start}, RUN_FOLDER_SUFFIX,
                      program);
}

bool log_name_is_dated(const char *path)
{
    char program[NAME_SIZE];

    return program_of(log_name_unpacked(text_base_name(path)), ".csv", program);
}

bool log_name_program(const char *path, char program[NAME_SIZE])
{
    const char *name = text_base_name(path);

    program[0] = '\0';
    return program_of(log_name_unpacked(name), ".csv", program) ||
           program_of_folder((struct span){path, (size_t)(name - path)}, program);
}

bool log_name_launched(const char *folder, char program[NAME_SIZE])
{
    program[0] = '\0';
    return program_of_folder(span_of(folder), program);
}

bool log_name_is_plausible(const char *name)
{
    static const char *const endings[] = {".csv", ".tsv",  ".txt",
                                          ".log", ".json", LOG_NAME_ADRENALIN_ENDING};
    const struct span whole = log_name_unpacked(name);

    if (name[0] == '.' || span_ends_with(whole, "_summary.csv") ||
        span_ends_with(whole, "-stats.csv") || log_name_is_adrenalin_polls(name))
        return false;
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (span_ends_with(whole, endings[i]))
            return true;
    return memchr(whole.text, '.', whole.length) == NULL;
}

bool log_name_is_origin(const char *name, const char *origin)
{
    char start[LOG_NAME_ORIGIN_SIZE];

    text_clean(start, sizeof start, span_of(name));
    if (start[0] == '\0' || strncmp(origin, start, strlen(start)) != 0)
        return false;
    const char *rest = origin + strlen(start);
    if (*rest == '.')
        for (rest++; is_letter(*rest);)
            rest++;
    if (span_starts_with(span_of(rest), LOG_NAME_GZIP_ENDING))
        rest += strlen(LOG_NAME_GZIP_ENDING);
    return *rest == '\0' || span_starts_with(span_of(rest), LOG_NAME_NUMBER_PREFIX);
}
