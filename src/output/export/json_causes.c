#include "output/export/json_causes.h"

#include "output/export/json_value.h"
#include "output/run/cause_wording.h"

static json_t *cause_of(const struct cause *cause)
{
    if (cause->kind == CAUSE_NOT_PROBED)
        return json_null();
    return json_pack("{ss so so}", "kind", cause_info[cause->kind].key, "name",
                     to_json_text(cause->name), "evidence",
                     to_json_text(wording_clues(cause).text));
}

json_t *to_json_hitches(const struct hitch *hitches, size_t count)
{
    json_t *array = json_array();

    for (size_t i = 0; i < count && hitches[i].frames > 0; i++) {
        const struct hitch *hitch = &hitches[i];

        json_array_append_new(
            array,
            json_pack("{sf sf sI ss? so}", "at_s", ns_to_s(hitch->start_ns), "length_ms",
                      ns_to_ms(hitch->length_ns), "frames", (json_int_t)hitch->frames, "side",
                      processor_key(hitch->slow_processor), "cause", cause_of(&hitch->cause)));
    }
    return array;
}

json_t *to_json_causes(const struct hitches *hitches)
{
    json_t *object = json_object();

    for (enum cause_kind kind = CAUSE_FIRST; kind < CAUSE_COUNT; kind++)
        if (hitches->causes[kind].count > 0)
            json_object_set_new(object, cause_info[kind].key,
                                json_pack("{sI sf}", "count",
                                          (json_int_t)hitches->causes[kind].count, "total_ms",
                                          ns_to_ms(hitches->causes[kind].total_ns)));
    return object;
}

json_t *to_json_threads(const struct snapshot *snapshot)
{
    const struct load_history *loads = snapshot->loads;

    if (loads == NULL || loads->counted == 0)
        return json_null();

    json_t *array = json_array();
    for (const struct task_total *total = loads->threads;
         total < loads->threads + LOAD_NAMES_KEPT && total->run_pct > 0; total++)
        json_array_append_new(
            array, json_pack("{so sf sf}", "name", to_json_text(total->name), "busy_share",
                             load_history_share(loads, total->run_pct), "waiting_share",
                             load_history_share(loads, total->wait_pct)));
    return array;
}

json_t *to_json_limiting_thread(const struct thread_signal *threads)
{
    if (threads->name[0] == '\0')
        return json_null();
    return json_pack("{so so so}", "name", to_json_text(threads->name), "busy_share",
                     to_json_number(threads->run_share), "waiting_share",
                     to_json_number(threads->wait_share));
}
