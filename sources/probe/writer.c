#include "sources/probe/writer.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "os/proc.h"

int64_t writer_count_writes(int32_t pid)
{
    struct proc_text text;

    return proc_parse_field(proc_read_path(&text, "/proc/%" PRId32 "/io", pid), "syscw:");
}

bool writer_has_open(struct writer writer, struct file_id log)
{
    char path[PATH_SIZE];
    struct file_status status;

    text_format(path, sizeof path, "/proc/%" PRId32 "/fd/%" PRId32, writer.pid, writer.fd);
    return proc_descriptor_writes(path) && file_status_of(path, &status) &&
           file_id_equals(status.id, log);
}

/* It holds every file that a Windows program has open, and writes much else. */
static bool is_wineserver(int32_t pid)
{
    struct proc_text text;

    return span_starts_with(proc_read_path(&text, "/proc/%" PRId32 "/comm", pid), "wineserver");
}

static void add_if_writer(struct writers *found, int32_t pid, struct file_id log)
{
    const struct proc_ids fds = proc_list("/proc/%" PRId32 "/fd", pid);

    for (size_t i = 0; i < fds.count; i++) {
        if (writer_has_open((struct writer){.pid = pid, .fd = fds.items[i]}, log)) {
            if (!is_wineserver(pid))
                found->items[found->count++] =
                    (struct writer){pid, fds.items[i], writer_count_writes(pid)};
            break;
        }
    }
    free(fds.items);
}

struct writers writers_find(struct file_id log)
{
    const struct proc_ids pids = proc_list("/proc");
    struct writers found = {0};

    for (size_t i = 0; i < pids.count && found.count < WRITERS_MAX; i++)
        add_if_writer(&found, pids.items[i], log);
    free(pids.items);
    return found;
}

const struct writer *writers_busiest(const struct writers *writers)
{
    const struct writer *busiest = NULL;
    int64_t most_writes = 0;

    for (size_t i = 0; i < writers->count; i++) {
        const int64_t writes =
            writer_count_writes(writers->items[i].pid) - writers->items[i].writes;

        if (writes > most_writes) {
            most_writes = writes;
            busiest = &writers->items[i];
        }
    }
    return busiest;
}

bool writer_is_go_between(const char *name)
{
    static const char *const names[] = {"mangoapp", "frametail", "cat",   "tee",  "tail",
                                        "ssh",      "nc",        "socat", "rsync"};

    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(name, names[i]) == 0)
            return true;
    return false;
}
