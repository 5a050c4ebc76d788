#include "batch/bench_plan.h"

#include <string.h>

#include "base/text.h"
#include "core/metadata.h"

#define KEY_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
#define COMMAND_SIZE (8 * PATH_SIZE)
#define FOLDER_NAME_SIZE 48
#define NUMBER_ROOM 8

bool bench_plan_check_variation(const char *text, struct error *error)
{
    const size_t length = strspn(text, KEY_CHARACTERS);

    return (length > 0 && text[length] == '=') || error_set(error, "needs KEY=A,B");
}

static size_t value_count(const char *variation)
{
    size_t count = 1;

    while ((variation = strchr(variation + 1, ',')) != NULL)
        count++;
    return count;
}

/* The value that one of the variations has in a combination. The last one changes fastest. */
static struct span value_in(const struct strings *variations, size_t index, size_t combination)
{
    const char *value = strchr(variations->items[index], '=') + 1;

    for (size_t later = index + 1; later < variations->count; later++)
        combination /= value_count(variations->items[later]);
    for (size_t skip = combination % value_count(variations->items[index]); skip > 0; skip--)
        value = strchr(value, ',') + 1;
    return (struct span){value, strcspn(value, ",")};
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

/* False if it is too long. */
static bool add_filled(struct strings *list, const char *text, const struct strings *variations,
                       size_t combination)
{
    char filled[COMMAND_SIZE];
    size_t length = 0;

    for (const char *at = text; *at != '\0';) {
        size_t i = 0;

        while (i < variations->count && field_at(text, at, variations->items[i]) == 0)
            i++;

        const struct span part =
            i < variations->count ? value_in(variations, i, combination) : (struct span){at, 1};
        if (length + part.length >= sizeof filled)
            return false;
        memcpy(filled + length, part.text, part.length);
        length += part.length;
        at += i < variations->count ? field_at(text, at, variations->items[i]) : 1;
    }
    filled[length] = '\0';
    strings_add(list, filled);
    return true;
}

/* One that is there already gets its number, whatever its letter case. */
static void add_distinct(struct strings *list, char *name, size_t size)
{
    for (size_t i = 0; i < list->count; i++)
        if (span_equals_ignoring_case(span_of(name), list->items[i]))
            text_append(name, size, " #%zu", list->count + 1);
    strings_add(list, name);
}

static void add_names(struct bench_plan *plan, const char *command,
                      const struct strings *variations, size_t combination)
{
    char whole[NOTE_TEXT_SIZE], name[NOTE_TEXT_SIZE], folder[FOLDER_NAME_SIZE];

    text_format(whole, sizeof whole, "%s", command);
    for (size_t i = 0; i < variations->count; i++) {
        const struct span value = value_in(variations, i, combination);

        text_append(whole, sizeof whole, "%s%.*s=%.*s", whole[0] != '\0' ? " " : "",
                    (int)strcspn(variations->items[i], "="), variations->items[i],
                    (int)value.length, value.text);
    }
    text_clean(name, sizeof name - NUMBER_ROOM, span_of(whole));
    text_format(folder, sizeof folder, "%zu-%s", plan->folders.count + 1, name);
    for (char *at = folder; *at != '\0'; at++)
        *at = strchr(KEY_CHARACTERS, *at) != NULL ? *at : '_';
    strings_add(&plan->folders, folder);
    add_distinct(&plan->names, name, sizeof name);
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
    for (char *const *command = commands; *command != NULL; command++) {
        for (size_t combination = 0; combination < combinations; combination++) {
            if (plan->names.count == BENCH_CONFIGURATIONS_MAX)
                return error_set(error, "there can be %d configurations", BENCH_CONFIGURATIONS_MAX);
            if (!add_filled(&plan->commands, *command, variations, combination) ||
                !add_filled(&plan->preparations, preparation, variations, combination))
                return error_set(error, "a command is too long");
            add_names(plan, commands[1] != NULL || variations->count == 0 ? *command : "",
                      variations, combination);
        }
    }
    return true;
}

void bench_plan_free(struct bench_plan *plan)
{
    strings_free(&plan->names);
    strings_free(&plan->commands);
    strings_free(&plan->preparations);
    strings_free(&plan->folders);
}
