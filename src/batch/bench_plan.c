#include "batch/bench_plan.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "batch/bench_names.h"
#include "core/metadata.h"
#include "os/shell.h"

#define FOLDER_NAME_SIZE 48
#define NUMBER_ROOM 8

bool bench_plan_check_variation(const char *text, struct error *error)
{
    const size_t length = strspn(text, BENCH_NAME_CHARACTERS);

    return (length > 0 && text[length] == '=') || error_set(error, "needs KEY=A,B");
}

static size_t value_count(const char *variation)
{
    size_t count = 1;

    while ((variation = strchr(variation + 1, ',')) != NULL)
        count++;
    return count;
}

/* One choice of a value for each variation. The last variation changes fastest. */
struct combination {
    const struct strings *variations;
    size_t number;
};

/* All that stands between the commas. */
static struct span raw_value_in(struct combination combination, size_t index)
{
    const struct strings *variations = combination.variations;
    const char *value = strchr(variations->items[index], '=') + 1;
    size_t number = combination.number;

    for (size_t later = index + 1; later < variations->count; later++)
        number /= value_count(variations->items[later]);
    for (size_t skip = number % value_count(variations->items[index]); skip > 0; skip--)
        value = strchr(value, ',') + 1;
    return (struct span){value, strcspn(value, ",")};
}

static struct span value_in(struct combination combination, size_t index)
{
    const struct span raw = raw_value_in(combination, index);

    return span_after(raw, strspn(raw.text, " \t"));
}

/* The length of a variation's "{KEY}" at a place in a text, or 0. The shell's "${KEY}" is none. */
static size_t field_at(const char *text, const char *at, const char *variation)
{
    const size_t length = strcspn(variation, "=");

    return at[0] == '{' && (at == text || at[-1] != '$') &&
                   strncmp(at + 1, variation, length) == 0 && at[1 + length] == '}'
               ? length + 2
               : 0;
}

static bool has_field(const char *text, const char *variation)
{
    for (const char *at = text; *at != '\0'; at++)
        if (field_at(text, at, variation) > 0)
            return true;
    return false;
}

typedef struct span value_reader(struct combination combination, size_t index);

static void add_span(struct strings *list, struct span span)
{
    char *text = memory_new(span.length + 1, 1);

    memcpy(text, span.text, span.length);
    strings_add(list, text);
    free(text);
}

/* The text between the fields and the fields' values by turns, as shell_join takes them. */
static struct strings pieces_of(const char *text, struct combination combination,
                                value_reader *read)
{
    const struct strings *variations = combination.variations;
    struct strings pieces = {0};
    const char *start = text;

    for (const char *at = text; *at != '\0'; at++) {
        for (size_t i = 0; at >= start && i < variations->count; i++) {
            if (field_at(text, at, variations->items[i]) == 0)
                continue;
            add_span(&pieces, (struct span){start, (size_t)(at - start)});
            add_span(&pieces, read(combination, i));
            start = at + field_at(text, at, variations->items[i]);
        }
    }
    strings_add(&pieces, start);
    return pieces;
}

static void add_unquoted(struct strings *list, const char *text, struct combination combination,
                         value_reader *read)
{
    struct strings pieces = pieces_of(text, combination, read);
    char filled[SHELL_COMMAND_SIZE] = "";

    for (size_t i = 0; i < pieces.count; i++)
        text_append(filled, sizeof filled, "%s", pieces.items[i]);
    strings_add(list, filled);
    strings_free(&pieces);
}

static bool add_for_shell(struct strings *list, const char *text, struct combination combination,
                          struct strings *variables, struct error *error)
{
    struct strings pieces = pieces_of(text, combination, value_in);
    char command[SHELL_COMMAND_SIZE];
    const bool is_joined = shell_join(&pieces, command, variables, error);

    strings_add(list, command);
    strings_free(&pieces);
    return is_joined;
}

static void add_program(struct bench_plan *plan, const char *command,
                        struct combination combination)
{
    struct strings words = {0}, filled = {0};

    shell_split(command, &words);
    for (size_t i = 0; i < words.count; i++)
        add_unquoted(&filled, words.items[i], combination, value_in);

    const size_t program = bench_names_find_program(&filled);
    strings_add(&plan->programs,
                program < filled.count ? filled.items[program] : BENCH_UNKNOWN_PROGRAM);
    strings_free(&words);
    strings_free(&filled);
}

/* One that is there already gets its number, whatever its letter case. */
static void add_distinct(struct strings *list, char *name, size_t size)
{
    for (size_t i = 0; i < list->count; i++)
        if (span_equals_ignoring_case(span_of(name), list->items[i]))
            text_append(name, size, " #%zu", list->count + 1);
    strings_add(list, name);
}

static void append_values(char *name, size_t size, struct combination combination)
{
    for (size_t i = 0; i < combination.variations->count; i++) {
        const char *variation = combination.variations->items[i];
        const struct span value = value_in(combination, i);

        text_append(name, size, "%s%.*s=%.*s", name[0] != '\0' ? " " : "",
                    (int)strcspn(variation, "="), variation, (int)value.length, value.text);
    }
}

static void add_names(struct bench_plan *plan, const char *command, const char *command_name,
                      struct combination combination)
{
    char raw[SHELL_COMMAND_SIZE], name[NOTE_TEXT_SIZE], folder[FOLDER_NAME_SIZE];

    text_format(raw, sizeof raw, "%s", command);
    append_values(raw, sizeof raw, combination);
    strings_add(&plan->whole_names, raw);
    text_format(raw, sizeof raw, "%s", command_name);
    append_values(raw, sizeof raw, combination);
    text_clean(name, sizeof name - NUMBER_ROOM, span_of(raw));
    text_format(folder, sizeof folder, "%zu-%s", plan->folders.count + 1, name);
    for (char *at = folder; *at != '\0'; at++)
        *at = strchr(BENCH_NAME_CHARACTERS, *at) != NULL ? *at : '_';
    strings_add(&plan->folders, folder);
    add_distinct(&plan->names, name, sizeof name);
}

static bool add_configuration(struct bench_plan *plan, const char *command, const char *preparation,
                              struct combination combination, struct error *error)
{
    if (plan->commands.count == BENCH_CONFIGURATIONS_MAX)
        return error_set(error, "there can be %d configurations", BENCH_CONFIGURATIONS_MAX);
    add_program(plan, command, combination);
    add_unquoted(&plan->unquoted_commands, command, combination, raw_value_in);
    add_unquoted(&plan->unquoted_preparations, preparation, combination, raw_value_in);
    return add_for_shell(&plan->commands, command, combination, &plan->variables, error) &&
           add_for_shell(&plan->preparations, preparation, combination, &plan->variables, error);
}

bool bench_plan_make(struct bench_plan *plan, char *const *commands, const char *preparation,
                     const struct strings *variations, struct error *error)
{
    size_t combinations = 1;

    *plan = (struct bench_plan){0};
    for (size_t i = 0; i < variations->count; i++) {
        const char *variation = variations->items[i];
        const int key_length = (int)strcspn(variation, "=");
        bool is_used = has_field(preparation, variation);

        for (char *const *command = commands; *command != NULL; command++)
            is_used |= has_field(*command, variation);
        for (size_t earlier = 0; earlier < i; earlier++)
            if (strncmp(variations->items[earlier], variation, (size_t)key_length + 1) == 0)
                return error_set(error, "--vary: %.*s is varied twice", key_length, variation);
        if (!is_used)
            return error_set(error, "--vary: no command has {%.*s} in it", key_length, variation);
        combinations = MIN(combinations * value_count(variation), BENCH_CONFIGURATIONS_MAX + 1);
    }

    struct strings command_names = {0};
    bool is_made = true;

    bench_names_of(commands, &command_names);
    for (size_t i = 0; is_made && i < command_names.count * combinations; i++) {
        const struct combination combination = {variations, i % combinations};
        const size_t command = i / combinations;
        const bool values_suffice = command_names.count == 1 && variations->count > 0;

        is_made = add_configuration(plan, commands[command], preparation, combination, error);
        add_names(plan, commands[command], values_suffice ? "" : command_names.items[command],
                  combination);
    }
    strings_free(&command_names);
    return is_made;
}

size_t bench_plan_find_command(const struct bench_plan *plan, const char *command)
{
    size_t i = 0;

    while (i < plan->names.count && strcmp(command, plan->whole_names.items[i]) != 0 &&
           strcmp(command, plan->unquoted_commands.items[i]) != 0)
        i++;
    return i;
}

void bench_plan_free(struct bench_plan *plan)
{
    strings_free(&plan->names);
    strings_free(&plan->programs);
    strings_free(&plan->folders);
    strings_free(&plan->commands);
    strings_free(&plan->preparations);
    strings_free(&plan->unquoted_commands);
    strings_free(&plan->unquoted_preparations);
    strings_free(&plan->whole_names);
    strings_free(&plan->variables);
}
