#include "sources/local_names.h"

#include <stdlib.h>

#include "base/text.h"
#include "core/run/process_name.h"
#include "os/clock.h"
#include "os/process_table.h"
#include "os/trace.h"

/* Listing the processes takes milliseconds, and a PID is seldom used again so soon. */
#define NAME_HOLDS_NS (30 * NS_PER_S)

/* The name stays if there is no such process. */
static bool look_up(int64_t pid, char name[NAME_SIZE])
{
    const struct process_table table = process_table_of_all();
    size_t i = 0;

    while (i < table.count && table.rows[i].pid != pid)
        i++;
    if (i < table.count)
        text_format(name, NAME_SIZE, "%s", table.rows[i].name);
    free(table.rows);
    return i < table.count;
}

/* A new process takes the place of the one that was looked up longest ago. */
static struct local_name *entry_of(struct local_names *names, int64_t pid)
{
    struct local_name *oldest = names->items;

    for (struct local_name *each = names->items; each < names->items + LOCAL_NAMES_KEPT; each++) {
        if (each->pid == pid)
            return each;
        if (each->asked_ns < oldest->asked_ns)
            oldest = each;
    }
    *oldest = (struct local_name){.pid = pid};
    return oldest;
}

const char *local_name_of(struct local_names *names, int64_t pid, int64_t now_ns)
{
    struct local_name *entry = entry_of(names, pid);

    if (entry->asked_ns == 0 || now_ns - entry->asked_ns >= NAME_HOLDS_NS) {
        entry->asked_ns = now_ns;
        look_up(pid, entry->name);
    }
    return entry->name;
}

/* No file on Windows has a question mark in its name. */
bool local_name_is_needed(const char *name)
{
    return process_name_is_stand_in(name) || strchr(name, '?') != NULL;
}

static bool runs_presentmon(struct local_names *names)
{
    if (names->has_looked)
        return names->runs_presentmon;

    const struct process_table table = process_table_of_all();
    for (size_t i = 0; i < table.count; i++)
        names->runs_presentmon |= span_starts_with(span_of(table.rows[i].name), "PresentMon-") ||
                                  process_name_is(table.rows[i].name, "PresentMon");
    free(table.rows);
    names->has_looked = true;
    return names->runs_presentmon;
}

const struct stream_id *local_names_fill(struct local_names *names, const struct stream_id *id)
{
    if (!system_has_event_tracing() || !local_name_is_needed(id->process) ||
        !runs_presentmon(names))
        return id;

    const char *name = local_name_of(names, id->pid, clock_now_ns());
    if (name[0] == '\0')
        return id;
    names->filled = *id;
    text_format(names->filled.process, sizeof names->filled.process, "%s", name);
    stream_id_seal(&names->filled);
    return &names->filled;
}

bool local_process_runs(int64_t pid, const char *name)
{
    char found[NAME_SIZE];

    return look_up(pid, found) && strcmp(found, name) == 0;
}
