#include "session/result.h"

#include "output/export/json.h"
#include "output/export/junit.h"
#include "output/run/effect_wording.h"
#include "output/run/report.h"
#include "output/run/section_wording.h"
#include "output/wording.h"
#include "session/console.h"

/* Whether the input itself was at fault. With requirements, having no frames is their business. */
static bool input_is_usable(const struct session_end *end, struct error *error)
{
    const struct input_state *input = &end->input;
    const bool has_gate = session_is_judged(end->options);

    if (input->failure != NULL && !(has_gate && input->failed_for_no_frames)) {
        *error = *input->failure;
        return false;
    }
    if (end->snapshot.has_frames && end->snapshot.account->unmatched_pick != NULL &&
        input->is_live && !has_gate)
        return log_has_figures(&end->snapshot, input->label, error);
    if (end->snapshot.has_frames || !input->is_live || has_gate || input->full_disk != NULL)
        return true;
    if (end->snapshot.log.stream_count > 0)
        return log_has_figures(&end->snapshot, input->label, error);
    if (input->advice != NULL)
        return error_set(error, "no frames came. %s", input->advice);
    /* Someone who stops waiting has made no mistake. */
    return !end->snapshot.course.time_is_up ||
           error_set(error, "no frames came. %s", input->waiting);
}

static void print_line(const struct session_end *end, struct sentence line)
{
    if (end->options->json)
        complain("%s", line.text);
    else
        puts(line.text);
}

static void print_last(const struct session_end *end, const struct gate_result *result)
{
    struct page page = console_page();

    if (end->options->json) {
        json_t *line =
            to_json_live(end->input.label, &end->snapshot, STATE_ENDED, end->status.age_s);

        json_object_set_new(line, "gate", to_json_gate(result));
        json_print(stdout, line, JSON_ONE_LINE);
    } else if (snapshot_total(&end->snapshot)->frames > 0) {
        report_briefly(&page, &end->snapshot);
        if (end->input.is_live)
            last_run_put(end->last_run, &page, end->input.label, &end->snapshot);
        section_table_put(&page, &end->snapshot);
        effect_put(&page, &end->snapshot);
    }
    if (wording_coverage(result).text[0] != '\0')
        print_line(end, wording_coverage(result));
    for (size_t i = 0; i < result->count; i++)
        print_line(end, wording_finding(&result->findings[i]));
}

static enum status conclude(struct session_end *end, struct junit *junit)
{
    const struct snapshot *snapshot = &end->snapshot;
    struct error error;
    const bool is_usable = input_is_usable(end, &error);

    if (!is_usable)
        end->snapshot.course.doubt = "the input was unusable";

    const struct gate_result result = gate_judge(&end->options->gate, snapshot);
    const struct finding whole = gate_judge_whole(snapshot);
    enum status status =
        status_graver(result.status, end->options->requires_whole_run ? whole.status : STATUS_OK);
    if (end->input.full_disk != NULL)
        status = status_graver(status, STATUS_INCONCLUSIVE);
    junit_add_gate(junit, "frametail", &result);
    if (!is_usable)
        junit_add(junit, "frametail", "input", STATUS_UNUSABLE, error.message);
    if (!end->can_print)
        return is_usable ? status : STATUS_UNUSABLE;
    print_last(end, &result);
    if (!is_usable)
        return complain_unusable(&error);
    if (end->input.full_disk != NULL)
        complain("%s", end->input.full_disk);
    else if (!snapshot->has_frames && snapshot->log.stream_count > 0 &&
             !log_has_figures(snapshot, end->input.label, &error))
        complain("%s", error.message);
    else if (!snapshot->has_frames && end->input.advice != NULL)
        complain("no frames came. %s", end->input.advice);
    else if (end->options->requires_whole_run && whole.status != STATUS_OK)
        complain("the run is not whole: %s", whole.reason);
    return status;
}

enum status result_conclude(struct session_end *end)
{
    struct junit junit = {0};
    struct error error;
    const enum status status = conclude(end, &junit);

    if (junit_finish(&junit, end->options->junit_path, end->options->force, &error))
        return status;
    return end->can_print ? complain_unusable(&error) : STATUS_UNUSABLE;
}
