/* frametail compare: configurations against a baseline, from repeated runs. */
#include <math.h>
#include <stdlib.h>

#include "batch/review_grouping.h"
#include "cli/option_values.h"
#include "cmd/commands.h"
#include "compare/layout_pattern.h"

struct typed_side {
    const char *name;
    double fps, sd, runs;
};

struct compare_options {
    struct grouping grouping;
    bool changed[CHANGED_COUNT];
    struct typed_side typed[2];
};

static const struct compare_options defaults = {
    .typed = {{NULL, NAN, NAN, NAN}, {NULL, NAN, NAN, NAN}},
};

static bool parse_divide(const struct argument *argument, struct error *error)
{
    struct grouping *grouping = argument->target;

    if (grouping->divide_count == DIVIDES_MAX)
        return error_set(error, "--vs can be given %d times", DIVIDES_MAX);
    grouping->divides[grouping->divide_count++] = argument->operands_before;
    return true;
}

static bool parse_layout(const struct argument *argument, struct error *error)
{
    return layout_pattern_check(argument->text, error) && parse_text(argument, error);
}

static const char *changed_name(unsigned changed)
{
    static const char *const names[CHANGED_COUNT] = {[CHANGED_RESOLUTION] = "resolution",
                                                     [CHANGED_TEXTURES] = "textures",
                                                     [CHANGED_PROGRAM] = "program",
                                                     [CHANGED_GENERATION] = "frame-generation"};

    return names[changed];
}

static bool parse_changed(const struct argument *argument, struct error *error)
{
    bool *changed = argument->target;
    unsigned choice = 0;

    if (!parse_choice(&(struct argument){argument->option, argument->text, &choice, 0}, error))
        return false;
    changed[choice] = true;
    return true;
}

#define OWN(member) offsetof(struct compare_options, member)

static const struct option options[] = {
    {.name = "vs",
     .help = "ends one configuration's logs; may repeat",
     .parse = parse_divide,
     .offset = OWN(grouping)},
    {.name = "layout",
     .value = "PATTERN",
     .example = "{game}/{config}",
     .help = "take games and configurations from the folders",
     .parse = parse_layout,
     .offset = OWN(grouping.layout),
     .is_path = true},
    {.name = "by",
     .value = "KEY",
     .example = "preset",
     .help = "take the configurations from this note",
     .parse = parse_text,
     .offset = OWN(grouping.note_key)},
    {.name = "a-section",
     .value = "NAME|N",
     .example = "2",
     .help = "side A is this section of the logs",
     .parse = parse_text,
     .offset = OWN(grouping.sections[0])},
    {.name = "b-section",
     .value = "NAME|N",
     .example = "4",
     .help = "side B is this one",
     .parse = parse_text,
     .offset = OWN(grouping.sections[1])},
    {.name = "a-name",
     .value = "NAME",
     .example = "stock",
     .help = "what to call side A",
     .parse = parse_text,
     .offset = OWN(typed[0].name)},
    {.name = "b-name",
     .value = "NAME",
     .example = "tuned",
     .help = "what to call side B",
     .parse = parse_text,
     .offset = OWN(typed[1].name)},
    {.name = "a-fps",
     .value = "FPS",
     .example = "120",
     .help = "instead of logs: the mean of A's averages",
     .parse = parse_fps,
     .offset = OWN(typed[0].fps)},
    {.name = "a-sd",
     .value = "FPS",
     .example = "3",
     .help = "their standard deviation",
     .parse = parse_spread_fps,
     .offset = OWN(typed[0].sd)},
    {.name = "a-runs",
     .value = "N",
     .example = "10",
     .help = "their number",
     .parse = parse_count,
     .offset = OWN(typed[0].runs)},
    {.name = "b-fps",
     .value = "FPS",
     .example = "135",
     .help = "instead of logs: the mean of B's averages",
     .parse = parse_fps,
     .offset = OWN(typed[1].fps)},
    {.name = "b-sd",
     .value = "FPS",
     .example = "3.5",
     .help = "their standard deviation",
     .parse = parse_spread_fps,
     .offset = OWN(typed[1].sd)},
    {.name = "b-runs",
     .value = "N",
     .example = "10",
     .help = "their number",
     .parse = parse_count,
     .offset = OWN(typed[1].runs)},
    {.name = "changed",
     .help = "the sides are meant to differ in this; may repeat",
     .parse = parse_changed,
     .offset = OWN(changed),
     .choice_name = changed_name,
     .choice_count = CHANGED_COUNT},
    {0},
};

static bool is_typed(const struct typed_side *side)
{
    return !isnan(side->fps) || !isnan(side->sd) || !isnan(side->runs);
}

static bool take_typed(const struct compare_options *own, size_t index, struct review *review,
                       struct error *error)
{
    const struct typed_side *side = &own->typed[index];
    const char letter = "ab"[index];
    const char *missing = NULL;

    if (isnan(side->fps))
        missing = "fps";
    else if (isnan(side->runs))
        missing = "runs";
    else if (isnan(side->sd) && side->runs > 1)
        missing = "sd";
    if (missing != NULL)
        return error_set(
            error, "--%c-%s is missing; a side is typed as in --%c-fps 120 --%c-sd 3 --%c-runs 10",
            letter, missing, letter, letter, letter);
    review_configuration(review, index == 0 ? "A" : "B");
    review->typed[index] =
        (struct sample){side->fps, side->runs > 1 ? side->sd : NAN, (size_t)side->runs};
    return true;
}

static bool check_usage(const struct common_options *common, const struct compare_options *own,
                        struct review *review, struct error *error)
{
    const bool has_sections =
        own->grouping.sections[0] != NULL || own->grouping.sections[1] != NULL;

    if (!reviewing_check(&common->review, error))
        return false;
    if (has_sections &&
        (common->session.log.measure.selection.count > 0 || review->terms.judges_each_section ||
         is_typed(&own->typed[0]) || is_typed(&own->typed[1])))
        return error_set(error, "--a-section and --b-section do not go with --section, "
                                "--each-section or typed figures");
    if (!is_typed(&own->typed[0]) && !is_typed(&own->typed[1]))
        return grouping_check(&own->grouping, error);
    if (common->operand_count > 0)
        return error_set(error, "give logs, or typed figures such as --a-fps, but not both");
    if (review->limits.count > 0 || name_filter_is_given(own->grouping.filter))
        return error_set(error,
                         "--min, --max, --only and --exclude need logs, and not typed figures");
    for (size_t slot = METRIC_AVG_FPS + 1; slot < METRIC_SLOTS_MAX; slot++)
        if (review->terms.gates[slot])
            return error_set(error, "--metric: typed figures have only avg_fps");
    return take_typed(own, 0, review, error) && take_typed(own, 1, review, error);
}

/* Two sides that the user has not named are A and B. They may be given the same name. */
static bool name_sides(const struct common_options *common, const struct compare_options *own,
                       struct review *review, struct error *error)
{
    const bool is_named = own->typed[0].name != NULL || own->typed[1].name != NULL;

    if (review->names.count > 2 && is_named)
        return error_set(error,
                         "--a-name and --b-name are for two configurations; --name names more");
    review->is_lettered = review_is_two_sided(review) && own->grouping.divide_count == 1 &&
                          !is_named && common->review.names.count == 0 &&
                          common->review.baseline == NULL;
    if (!reviewing_name(&common->review, review, error))
        return false;
    for (size_t i = 0; is_named && i < 2; i++) {
        const char *letter = i == 0 ? "A" : "B";
        char name[RUN_NAME_SIZE];

        text_clean(name, sizeof name,
                   span_of(own->typed[i].name != NULL ? own->typed[i].name : letter));
        free(review->names.items[i]);
        review->names.items[i] = text_copy(name);
    }
    if (common->operand_count > 0)
        grouping_warn_of_baseline(&own->grouping, review);
    return reviewing_declare(&common->review, review, error);
}

static enum status run(const struct common_options *common, void *own_options)
{
    struct compare_options *own = own_options;
    const struct exports exports = common_exports(common);
    struct review review = reviewing_start(&common->review, &common->session.log.measure,
                                           &common->session.gate, &exports);
    enum status status = STATUS_OK;
    struct error error;

    own->grouping.operands = common->operands;
    own->grouping.operand_count = common->operand_count;
    own->grouping.baseline = common->review.baseline;
    own->grouping.filter = &common->review.filter;
    memcpy(review.terms.changed, own->changed, sizeof own->changed);
    if (!check_usage(common, own, &review, &error))
        status = STATUS_USAGE;
    else if (common->operand_count > 0)
        status = grouping_read(&own->grouping, &common->session.log, &exports, &review, &error);
    if (status == STATUS_OK && !name_sides(common, own, &review, &error))
        status = STATUS_USAGE;
    if (status == STATUS_OK)
        status = reviewing_finish(&exports, &review);
    else if (status == STATUS_USAGE)
        command_misused(&command_compare, "%s", error.message);
    else
        complain_unusable(&error);
    review_free(&review);
    return status;
}

const struct command command_compare = {
    .name = "compare",
    .synopsis = "A... --vs B... [--vs C...] | FOLDER --layout PATTERN",
    .summary = "tell whether B is really faster than A, from repeated runs",
    .examples = "  frametail compare before/ --vs after/\n"
                "  frametail compare review --layout '{game}/{config}' --html out.html\n"
                "  frametail compare @1 --a-section 2 --b-section 'shadows off'\n"
                "  frametail compare --a-fps 120 --a-sd 3 --a-runs 10 \\\n"
                "      --b-fps 135 --b-sd 3.5 --b-runs 10\n",
    .own_options = options,
    .own_defaults = &defaults,
    .own_size = sizeof defaults,
    .common_options = {options_review, options_filter, options_regression, options_gate,
                       options_each_section, options_percentile, options_measure, options_column,
                       options_json, options_export},
    .run = run,
};
