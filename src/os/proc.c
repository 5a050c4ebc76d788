#include "os/proc.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "os/directory.h"
#include "os/file.h"

#define DIGITS_MAX 18
#define LISTENING_FLAGS " 00010000 "

/* Fields of stat, counted from the state. */
enum {
    STAT_PARENT = 1,
    STAT_MAJOR_FAULTS = 9,
    STAT_FIRST_TIME = 11,
    STAT_LAST_TIME = 14,
    STAT_THREADS = 17,
    STAT_START_TICKS = 19,
    STAT_FIELDS
};

struct span proc_read(struct proc_text *text, int fd)
{
    const int64_t got = fd >= 0 ? file_read_at(fd, text->bytes, sizeof text->bytes, 0) : 0;

    return (struct span){text->bytes, (size_t)MAX(got, 0)};
}

PRINTF_LIKE(1, 0) static int open_list(const char *format, va_list arguments)
{
    char path[PATH_SIZE];

    vsnprintf(path, sizeof path, format, arguments);
    return file_open(path);
}

int proc_open(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const int fd = open_list(format, arguments);
    va_end(arguments);
    return fd;
}

struct span proc_read_path(struct proc_text *text, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const int fd = open_list(format, arguments);
    va_end(arguments);

    const struct span bytes = proc_read(text, fd);
    file_close(fd);
    return bytes;
}

static void add_id(void *context, const char *name, uint64_t number)
{
    struct proc_ids *ids = context;
    const int32_t id = proc_parse_id(name);

    (void)number;
    if (id == 0 && strcmp(name, "0") != 0)
        return;
    ids->items = memory_grow(ids->items, ids->count, &ids->capacity, sizeof id);
    ids->items[ids->count++] = id;
}

static int ascending(const void *left, const void *right)
{
    return *(const int32_t *)left - *(const int32_t *)right;
}

struct proc_ids proc_list(const char *format, ...)
{
    struct proc_ids ids = {0};
    char path[PATH_SIZE];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(path, sizeof path, format, arguments);
    va_end(arguments);
    directory_visit(path, add_id, &ids);
    if (ids.count > 0)
        qsort(ids.items, ids.count, sizeof *ids.items, ascending);
    return ids;
}

static bool is_space(char c)
{
    return c == ' ' || c == '\t' || c == '\n';
}

int64_t proc_take_number(struct span *rest)
{
    int64_t value = -1;
    size_t at = 0;

    while (at < rest->length && is_space(rest->text[at]))
        at++;
    for (size_t digits = 0; at < rest->length && is_digit(rest->text[at]) && digits < DIGITS_MAX;
         at++, digits++)
        value = MAX(value, 0) * 10 + (rest->text[at] - '0');
    while (at < rest->length && !is_space(rest->text[at]))
        at++;
    *rest = (struct span){rest->text + at, rest->length - at};
    return value;
}

bool proc_parse_schedstat(struct span text, struct schedstat *counts)
{
    counts->run_ns = proc_take_number(&text);
    counts->wait_ns = proc_take_number(&text);
    counts->times_scheduled = proc_take_number(&text);
    return counts->run_ns >= 0 && counts->wait_ns >= 0 && counts->times_scheduled >= 0;
}

bool proc_parse_stat(struct span text, struct task_stat *stat)
{
    const char *open = memchr(text.text, '(', text.length);
    int64_t fields[STAT_FIELDS];
    size_t after = text.length;

    /* The name may hold brackets and blanks. */
    while (after > 0 && text.text[after - 1] != ')')
        after--;
    if (open == NULL || text.text + after <= open || after + 2 > text.length)
        return false;
    text_clean(stat->name, sizeof stat->name,
               (struct span){open + 1, (size_t)(text.text + after - open) - 2});
    stat->state = text.text[after + 1];
    text = (struct span){text.text + after, text.length - after};
    for (size_t i = 0; i < STAT_FIELDS; i++)
        fields[i] = proc_take_number(&text);
    stat->parent = fields[STAT_PARENT];
    stat->cpu_ticks = 0;
    for (size_t i = STAT_FIRST_TIME; i <= STAT_LAST_TIME; i++)
        stat->cpu_ticks += MAX(fields[i], 0);
    stat->major_faults = fields[STAT_MAJOR_FAULTS];
    stat->threads = fields[STAT_THREADS];
    stat->start_ticks = fields[STAT_START_TICKS];
    return stat->major_faults >= 0 && stat->start_ticks >= 0;
}

/* Calls have other numbers in a 32-bit program. But select's first argument is a count of at most
 * 0x400, and poll's is an address. */
bool proc_parse_is_select(struct span text)
{
    if (proc_take_number(&text) < 0 || !span_starts_with(text, " 0x"))
        return false;

    const char *end = memchr(text.text + 1, ' ', text.length - 1);
    return end != NULL && (size_t)(end - text.text) <= strlen(" 0x400");
}

bool proc_read_process(int32_t pid, struct task_stat *stat)
{
    struct proc_text text;

    return proc_parse_stat(proc_read_path(&text, "/proc/%" PRId32 "/stat", pid), stat) &&
           (stat->state != 'Z' || stat->threads > 1);
}

int64_t proc_parse_field(struct span text, const char *key)
{
    const size_t length = strlen(key);

    for (size_t at = 0; at + length <= text.length; at++)
        if ((at == 0 || is_space(text.text[at - 1])) && memcmp(text.text + at, key, length) == 0)
            return proc_take_number(
                &(struct span){text.text + at + length, text.length - at - length});
    return -1;
}

struct span proc_parse_line(struct span text, const char *key)
{
    const size_t skip = strlen(key);

    for (const char *line = text.text, *end;
         (end = memchr(line, '\n', text.length - (size_t)(line - text.text))) != NULL;
         line = end + 1)
        if ((size_t)(end - line) >= skip && memcmp(line, key, skip) == 0)
            return span_trim((struct span){line + skip, (size_t)(end - line) - skip});
    return span_of("");
}

int32_t proc_parse_id(const char *name)
{
    const int64_t id = name[strspn(name, "0123456789")] == '\0'
                           ? proc_take_number(&(struct span){name, strlen(name)})
                           : 0;

    return id > 0 && id <= INT32_MAX ? (int32_t)id : 0;
}

bool proc_maps_any(int32_t pid, const char *const *parts)
{
    FILE *maps = file_stream(proc_open("/proc/%" PRId32 "/maps", pid), "r");
    char line[PATH_SIZE];
    bool is_found = false;

    if (maps == NULL)
        return false;
    while (!is_found && fgets(line, sizeof line, maps) != NULL)
        for (const char *const *part = parts; *part != NULL; part++)
            is_found |= strstr(line, *part) != NULL;
    fclose(maps);
    return is_found;
}

/* What a descriptor of that socket links to. A line ends in the socket's number and its name. */
static bool find_listening_socket(const char *name, char link[PATH_SIZE])
{
    FILE *sockets = file_stream(proc_open("/proc/net/unix"), "r");
    char line[PATH_SIZE], ending[PATH_SIZE];
    bool is_found = false;

    if (sockets == NULL)
        return false;
    text_format(ending, sizeof ending, " @%s\n", name);
    while (!is_found && fgets(line, sizeof line, sockets) != NULL) {
        char *at = strstr(line, " @");

        is_found = at != NULL && strcmp(at, ending) == 0 && strstr(line, LISTENING_FLAGS) != NULL;
        if (is_found) {
            *at = '\0';
            text_format(link, PATH_SIZE, "socket:[%s]", strrchr(line, ' ') + 1);
        }
    }
    fclose(sockets);
    return is_found;
}

static bool has_descriptor(int32_t pid, const char *link)
{
    const struct proc_ids fds = proc_list("/proc/%" PRId32 "/fd", pid);
    char path[64], target[PATH_SIZE];
    bool is_found = false;

    for (size_t i = 0; i < fds.count && !is_found; i++) {
        text_format(path, sizeof path, "/proc/%" PRId32 "/fd/%" PRId32, pid, fds.items[i]);
        proc_read_link(path, target);
        is_found = strcmp(target, link) == 0;
    }
    free(fds.items);
    return is_found;
}

struct proc_ids proc_list_listeners(const char *name)
{
    char link[PATH_SIZE];
    size_t kept = 0;

    if (!find_listening_socket(name, link))
        return (struct proc_ids){0};

    struct proc_ids pids = proc_list("/proc");
    for (size_t i = 0; i < pids.count; i++)
        if (has_descriptor(pids.items[i], link))
            pids.items[kept++] = pids.items[i];
    pids.count = kept;
    return pids;
}
