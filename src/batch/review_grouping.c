#include "batch/review_grouping.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "batch/bench_folder.h"
#include "batch/logs.h"
#include "batch/review_filter.h"
#include "compare/layout_pattern.h"
#include "output/format.h"

static bool is_by_section(const struct grouping *grouping)
{
    return grouping->sections[0] != NULL || grouping->sections[1] != NULL;
}

static bool check_sections(const struct grouping *grouping, struct error *error)
{
    if (grouping->sections[0] == NULL || grouping->sections[1] == NULL ||
        grouping->operand_count == 0)
        return error_set(error,
                         "two sections are compared as in: compare @1 --a-section 2 --b-section 4");
    if (grouping->divide_count > 0 || grouping->layout != NULL || grouping->note_key != NULL)
        return error_set(error,
                         "--a-section and --b-section take the place of --vs, --by and --layout");
    if (name_filter_is_given(grouping->filter))
        return error_set(error, "--only and --exclude do not go with --a-section and --b-section");
    if (span_equals_ignoring_case(span_of(grouping->sections[0]), grouping->sections[1]))
        return error_set(error, "--a-section and --b-section name the same section");
    for (size_t i = 0; i < grouping->operand_count; i++)
        if (strcmp(grouping->operands[i], "-") == 0 || file_is(grouping->operands[i], FILE_PIPE))
            return error_set(error, "a log is read once for each section, so it cannot be a pipe");
    return true;
}

bool grouping_check(const struct grouping *grouping, struct error *error)
{
    const char *layout = grouping->layout;
    bool has_all_sides =
        grouping->operand_count > 0 &&
        (grouping->divide_count > 0 || layout != NULL || grouping->note_key != NULL);

    if (is_by_section(grouping))
        return check_sections(grouping, error);
    for (size_t i = 0; i < grouping->divide_count; i++)
        has_all_sides &= grouping->divides[i] > (i > 0 ? grouping->divides[i - 1] : 0) &&
                         grouping->divides[i] < grouping->operand_count;
    if (!has_all_sides)
        return error_set(error,
                         "compare needs logs on both sides of --vs, as in: compare a1.csv a2.csv "
                         "a3.csv --vs b1.csv b2.csv b3.csv; or a folder with --layout or --by");
    if ((grouping->divide_count > 0) + (grouping->note_key != NULL) +
            (layout != NULL && layout_pattern_has(layout, "{config}")) !=
        1)
        return error_set(error,
                         "the configurations come from one of --vs, --by, or {config} in --layout");
    return true;
}

/* The logs of all operands, and where each operand's begin. */
struct found_logs {
    struct strings paths, lacks;
    size_t *firsts;
};

static size_t side_of(const struct grouping *grouping, size_t operand)
{
    size_t side = 0;

    while (side < grouping->divide_count && grouping->divides[side] <= operand)
        side++;
    return side;
}

/* What a side's operands have in common: the one itself, or their folder. */
static struct span place_of(const struct grouping *grouping, size_t side)
{
    const size_t first = side > 0 ? grouping->divides[side - 1] : 0,
                 end = side < grouping->divide_count ? grouping->divides[side]
                                                     : grouping->operand_count;
    struct span place = span_of(grouping->operands[first]);

    for (size_t i = first + 1; i < end; i++)
        while (place.length > 0 && (place.text[place.length - 1] != '/' ||
                                    strncmp(grouping->operands[i], place.text, place.length) != 0))
            place.length--;
    while (place.length > 0 && place.text[place.length - 1] == '/')
        place.length--;
    return place;
}

static struct span last_names(struct span path, int count)
{
    size_t from = path.length;

    while (from > 0 && (path.text[from - 1] != '/' || --count > 0))
        from--;
    return (struct span){path.text + from, path.length - from};
}

/* Sides are named by as much of the end of their paths as tells them apart, or failing that by
 * letters. */
static void name_sides(const struct grouping *grouping, struct review *review)
{
    const size_t count = grouping->divide_count + 1;

    for (int depth = 1; review->names.count < count; depth++) {
        strings_free(&review->names);
        for (size_t side = 0; side < count; side++) {
            const struct span place = last_names(place_of(grouping, side), depth);
            char name[RUN_NAME_SIZE];

            if (depth > 4 || place.length == 0)
                text_format(name, sizeof name, "%c%.0zu", (int)('A' + side % 26), side / 26);
            else
                text_clean(name, sizeof name, place);
            review_configuration(review, name);
        }
    }
}

static struct span folder_under(const char *path, const char *operand)
{
    const size_t skipped =
        strncmp(path, operand, strlen(operand)) == 0 ? strlen(operand) : strlen(path);
    const char *name = text_base_name(path);

    return (struct span){path + skipped,
                         name > path + skipped ? (size_t)(name - path) - skipped : 0};
}

static struct span folder_of(const struct recorded_run *run)
{
    const char *name = run->record->name;

    return (struct span){name, (size_t)(text_base_name(name) - name)};
}

/* A run without the note is left out. In a bench, one folder is one configuration, though two
 * releases may have given it different names. */
static void group_by_note(const char *key, struct review *review)
{
    struct run_list *runs = &review->runs;
    size_t kept = 0;

    for (size_t i = 0; i < runs->count; i++) {
        const struct recorded_run run = runs->items[i];
        const char *value = run_notes_find(&run.record->notes, key);

        if (value == NULL) {
            messages_add(&review->warnings, "unmatched-logs", "%s is left out: it has no note %s.",
                         run.record->name, key);
            continue;
        }
        runs->items[kept] = run;
        if (review->terms.is_bench && kept > 0 &&
            span_equals(folder_of(&run), folder_of(&runs->items[kept - 1])))
            runs->items[kept].configuration = runs->items[kept - 1].configuration;
        else
            runs->items[kept].configuration = review_configuration(review, value);
        kept++;
    }
    runs->count = kept;
    review->terms.varied_note = key;
}

static void note_too_deep(const char *path, struct review *review)
{
    char name[RUN_NAME_SIZE];

    text_clean(name, sizeof name, span_of(path));
    text_format(review->lack, sizeof review->lack,
                "a folder that matches --layout was left out: its logs lie deeper, as %s does",
                name);
}

/* Give each log its configuration and game, as far as its path tells them. */
static bool place_logs(const struct grouping *grouping, const struct found_logs *found,
                       struct review *review, struct review_logs *logs, struct error *error)
{
    const char *first_unmatched = NULL;
    size_t unmatched = 0;

    for (size_t operand = 0; operand < grouping->operand_count; operand++) {
        for (size_t i = found->firsts[operand]; i < found->firsts[operand + 1]; i++) {
            const char *path = found->paths.items[i];
            const struct span folder = folder_under(path, grouping->operands[operand]);
            struct layout_match match = {"", ""};

            if (grouping->layout == NULL ||
                layout_pattern_match(grouping->layout, folder, &match)) {
                review_logs_add(logs, path,
                                match.configuration[0] != '\0'
                                    ? review_configuration(review, match.configuration)
                                    : side_of(grouping, operand),
                                match.game);
                continue;
            }
            if (unmatched++ == 0)
                first_unmatched = path;
            /* The search goes so deep only where a matching folder has no logs of its own. */
            if (review->lack[0] == '\0' && layout_pattern_is_above(grouping->layout, folder))
                note_too_deep(path, review);
        }
    }
    if (unmatched == 0)
        return true;

    char example[RUN_NAME_SIZE];
    text_clean(example, sizeof example, span_of(first_unmatched));
    if (unmatched == found->paths.count)
        return error_set(error, "no log lies in a folder that matches --layout %s; one is %s",
                         grouping->layout, example);
    messages_add(&review->warnings, "unmatched-logs",
                 "%s log%s left out for not matching --layout, such as %s.",
                 format_count(unmatched).text, unmatched == 1 ? " is" : "s are", example);
    return true;
}

static void note_lacks(const struct strings *lacks, struct review *review)
{
    char name[RUN_NAME_SIZE];

    for (size_t i = 0; i < lacks->count; i++) {
        const bool is_lost = bench_folder_is_lost_run(lacks->items[i]);

        text_clean(name, sizeof name, span_of(lacks->items[i]));
        text_format(review->lack, sizeof review->lack, "%s",
                    is_lost ? "a run crashed twice" : "the bench was not finished");
        if (is_lost)
            messages_add(&review->warnings, "crashed-run",
                         "A run of the bench crashed twice, and is left out (see %s).", name);
        else
            messages_add(&review->warnings, "unfinished",
                         "The bench was not finished, so it lacks runs (see %s).", name);
    }
}

static bool has_enough(const struct grouping *grouping, const struct review *review,
                       struct error *error)
{
    const bool is_filtered = name_filter_is_given(grouping->filter);

    if (is_filtered && (review->names.count < 2 || review->runs.count == 0))
        return error_set(error, "--only and --exclude leave no two configurations to compare");
    if (review->names.count == 0)
        return error_set(error, "no log has the note %s",
                         grouping->note_key != NULL ? grouping->note_key : "");
    for (size_t i = 0; i < review->names.count; i++) {
        size_t run = 0;

        while (run < review->runs.count && review->runs.items[run].configuration != i)
            run++;
        if (run == review->runs.count)
            return error_set(error, "%s: it has no log of frames%s", review->names.items[i],
                             is_filtered ? " in the games that are left; leave it out too"
                                         : "; a summary is not enough");
    }
    return review->names.count >= 2 || error_set(error,
                                                 "the logs are all of one configuration, \"%s\", "
                                                 "so there is nothing to compare it with",
                                                 review->names.items[0]);
}

/* Free what was found whatever the result. */
static bool find_logs(const struct grouping *grouping, struct log_search search,
                      struct found_logs *found, struct error *error)
{
    found->firsts = memory_new(grouping->operand_count + 1, sizeof *found->firsts);
    search.lacks = &found->lacks;
    search.least_depth = grouping->layout != NULL ? layout_pattern_depth(grouping->layout) : 0;
    for (size_t i = 0; i < grouping->operand_count; i++) {
        if (!logs_find(&found->paths, grouping->operands[i], search, error))
            return false;
        found->firsts[i + 1] = found->paths.count;
    }
    return true;
}

static bool is_one_bench(const struct grouping *grouping)
{
    return grouping->operand_count == 1 && grouping->note_key != NULL &&
           span_equals_ignoring_case(span_of(grouping->note_key), BENCH_NOTE) &&
           bench_folder_is(grouping->operands[0]);
}

/* Only --vs, two sections and a bench put the configurations in an order that the user chose. */
static bool assumes_baseline(const struct grouping *grouping, const struct review *review)
{
    return grouping->baseline == NULL && grouping->divide_count == 0 && !review->terms.is_bench &&
           !is_by_section(grouping);
}

static enum status refuse_to_guess(const struct grouping *grouping, const struct review *review,
                                   struct error *error)
{
    const char *gate = isnan(review->terms.allowed_pct) ? "--min or --max" : "--fail-if-worse";

    error_set(error, "%s needs --baseline, to say which configuration the others are compared with",
              gate);
    if (grouping->note_key != NULL)
        text_append(error->message, sizeof error->message,
                    "; give it a value of the note %s. Without %s, compare lists them",
                    grouping->note_key, gate);
    reviewing_list_names(review, error);
    return STATUS_USAGE;
}

/* Each log gives a run to each side. */
static bool read_sections(const struct grouping *grouping, const struct log_options *options,
                          const struct found_logs *found, struct review *review,
                          struct error *error)
{
    bool is_read = true;

    review->terms.is_of_sections = true;
    for (size_t side = 0; is_read && side < COUNT_OF(grouping->sections); side++) {
        const char *pick = grouping->sections[side];
        const bool is_number = pick[strspn(pick, "0123456789")] == '\0';
        struct log_options picking = *options;
        struct review_logs logs = {0};
        char name[RUN_NAME_SIZE];

        text_format(name, sizeof name, "%s", is_number ? "section " : "");
        text_clean(name + strlen(name), sizeof name - strlen(name), span_of(pick));

        const size_t configuration = review_configuration(review, name);
        for (size_t i = 0; i < found->paths.count; i++)
            review_logs_add(&logs, found->paths.items[i], configuration, "");
        picking.measure.selection = (struct selection){{pick}, 1};
        picking.measure.picks_only_play = true;
        is_read = reviewing_read(&picking, review, &logs, error);
        review_logs_free(&logs);
    }
    return is_read;
}

/* The first side of --vs is the baseline, and so stays whatever --only says. */
static enum status read_placed(const struct grouping *grouping, const struct log_options *options,
                               struct review_logs *logs, struct review *review, struct error *error)
{
    struct name_sieve sieve = {.filter = grouping->filter};
    char baseline[RUN_NAME_SIZE] = "";
    struct error unmatched;

    if (grouping->baseline != NULL || grouping->divide_count > 0)
        text_format(baseline, sizeof baseline, "%s",
                    grouping->baseline != NULL ? grouping->baseline : review->names.items[0]);
    review_filter_logs(&sieve, baseline, review, logs);
    review->needs.grouping_note = grouping->note_key;

    const bool is_read = reviewing_read(options, review, logs, error);
    if (is_read && grouping->note_key != NULL)
        group_by_note(grouping->note_key, review);
    if (is_read)
        review_filter_runs(&sieve, baseline, grouping->note_key != NULL, review);
    if (!name_sieve_end(&sieve, &unmatched) && is_read) {
        *error = unmatched;
        return STATUS_USAGE;
    }
    return is_read ? STATUS_OK : STATUS_UNUSABLE;
}

static enum status read_found(const struct grouping *grouping, const struct log_options *options,
                              const struct found_logs *found, struct review *review,
                              struct error *error)
{
    struct review_logs logs = {0};
    enum status status = STATUS_UNUSABLE;

    if (is_by_section(grouping))
        return read_sections(grouping, options, found, review, error) ? STATUS_OK : STATUS_UNUSABLE;
    if (place_logs(grouping, found, review, &logs, error)) {
        if (assumes_baseline(grouping, review) && review_has_gate(review))
            status = refuse_to_guess(grouping, review, error);
        else
            status = read_placed(grouping, options, &logs, review, error);
    }
    review_logs_free(&logs);
    return status;
}

enum status grouping_read(const struct grouping *grouping, const struct log_options *options,
                          const struct exports *exports, struct review *review, struct error *error)
{
    const struct log_search search = {.column = options->column,
                                      .is_for_gate = review_has_gate(review)};
    struct found_logs found = {0};
    enum status status = STATUS_UNUSABLE;

    if (grouping->divide_count > 0)
        name_sides(grouping, review);
    review->terms.is_bench = is_one_bench(grouping);
    review->has_named_games =
        grouping->layout != NULL && layout_pattern_has(grouping->layout, "{game}");
    if (find_logs(grouping, search, &found, error) && exports_check(exports, &found.paths, error))
        status = read_found(grouping, options, &found, review, error);
    note_lacks(&found.lacks, review);
    strings_free(&found.paths);
    strings_free(&found.lacks);
    free(found.firsts);
    if (status != STATUS_OK)
        return status;
    if (!has_enough(grouping, review, error))
        return STATUS_UNUSABLE;
    review->lacks_baseline = review->terms.is_bench && grouping->baseline == NULL &&
                             !bench_folder_is_of_first(review->runs.items[0].record->name);
    return STATUS_OK;
}

void grouping_warn_of_baseline(const struct grouping *grouping, struct review *review)
{
    if (assumes_baseline(grouping, review) || review->lacks_baseline)
        messages_add(&review->warnings, "assumed-baseline",
                     "%s is the baseline only because it comes first; name one with --baseline.",
                     review->names.items[0]);
}
