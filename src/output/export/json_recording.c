#include "output/export/json_recording.h"

static json_t *limit_of(int64_t limit_ns)
{
    return limit_ns > 0 ? json_real(ns_to_s(limit_ns)) : json_null();
}

void json_add_recording(json_t *log, const struct snapshot *snapshot)
{
    const struct time_limits limits = snapshot->log.recorded_limits;
    json_t *marks = json_array();

    for (const struct mark *mark = NULL; (mark = snapshot_next_mark(snapshot, mark)) != NULL;)
        json_array_append_new(marks, json_pack("{sf}", "at_s", ns_to_s(mark->at_ns)));
    json_object_set_new(log, "marks", marks);
    json_object_set_new(log, "recorded_with",
                        json_pack("{so so}", "skip_s", limit_of(limits.skip_ns), "until_s",
                                  limit_of(limits.until_ns)));
}
