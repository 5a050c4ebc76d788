/* Any bytes as each of the files that are read from /proc. */
#include <stdlib.h>
#include <string.h>

#include "os/proc.h"
#include "sources/probe/drm.h"
#include "tests/fuzz/outputs.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct span text = {(const char *)data, size};
    struct task_stat stat = {0};
    struct drm_usage usage = {0};

    if (proc_parse_stat(text, &stat) && memchr(stat.name, '\0', sizeof stat.name) == NULL)
        abort();
    if (drm_usage_parse(text, &usage) &&
        (memchr(usage.device, '\0', sizeof usage.device) == NULL || usage.vram_bytes < 0))
        abort();
    if (proc_parse_field(text, "syscw:") < -1)
        abort();
    proc_parse_schedstat(text, &(struct schedstat){0});
    return 0;
}
