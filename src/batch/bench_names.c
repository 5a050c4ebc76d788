#include "batch/bench_names.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "core/metadata.h"
#include "os/shell.h"

#define BLANKS " \t\r\n"

static bool is_one_of(const char *word, const char *const *list)
{
    while (*list != NULL && strcmp(word, *list) != 0)
        list++;
    return *list != NULL;
}

static bool is_assignment(const char *word)
{
    return word[strcspn(word, "=/\\")] == '=';
}

size_t bench_names_find_program(const struct strings *words)
{
    static const char *const prefixes[] = {"", SHELL_SEPARATOR, "exec", "env", "{", NULL};
    static const char *const settings[] = {"cd", "export", "set", "unset", "ulimit", ".", NULL};
    bool is_setting = false;

    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->items[i];

        is_setting =
            is_one_of(word, settings) || (is_setting && strcmp(word, SHELL_SEPARATOR) != 0);
        if (is_setting || is_one_of(word, prefixes) || is_assignment(word) ||
            strchr("-<>", word[0]) != NULL)
            continue;
        /* One that another command prints has that command's arguments in it. */
        return strstr(word, "$(") == NULL && strchr(word, '`') == NULL ? i : words->count;
    }
    return words->count;
}

static bool announces_a_secret(struct span word)
{
    static const char *const signs[] = {"token",      "passw",  "secret",  "auth",   "ticket",
                                        "credential", "apikey", "api-key", "api_key"};

    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (span_contains(word, signs[i]))
            return true;
    return false;
}

/* The words of one command that a name may hold. */
struct shown_words {
    struct strings list;
    size_t program; /* its place in the list */
};

/* A word in quotes may be a whole command for another shell, so it is split at its blanks too.
 * Returns whether the next word is the value of an option such as --password. */
static bool add_parts(struct strings *list, const char *word)
{
    char part[PATH_SIZE];

    while (*(word += strspn(word, BLANKS)) != '\0') {
        const struct span span = {word, strcspn(word, BLANKS)};

        text_format(part, sizeof part, "%.*s", (int)span.length, word);
        word += span.length;
        if (announces_a_secret(span))
            return strchr(part, '=') == NULL && *word == '\0';
        strings_add(list, part);
    }
    return false;
}

static struct shown_words shown_words_of(const char *command)
{
    struct strings words = {0};
    struct shown_words shown = {0};
    bool is_secret = false;

    shell_split(command, &words);

    const size_t program = bench_names_find_program(&words);
    if (program == words.count)
        strings_add(&shown.list, BENCH_UNKNOWN_PROGRAM);
    for (size_t i = 0; i < words.count; i++) {
        if (i == program) {
            shown.program = shown.list.count;
            strings_add(&shown.list, words.items[i]);
        }
        is_secret = i != program && !is_secret && add_parts(&shown.list, words.items[i]);
    }
    strings_free(&words);
    return shown;
}

static bool is_in_all(const struct shown_words *commands, size_t count, const char *word)
{
    for (const struct shown_words *command = commands; command < commands + count; command++)
        if (strings_find(&command->list, word) == command->list.count)
            return false;
    return true;
}

void bench_names_of(char *const *commands, struct strings *names)
{
    size_t count = 0;

    while (commands[count] != NULL)
        count++;

    struct shown_words *shown = memory_new(count, sizeof *shown);
    for (size_t i = 0; i < count; i++)
        shown[i] = shown_words_of(commands[i]);
    for (const struct shown_words *own = shown; own < shown + count; own++) {
        char name[NOTE_TEXT_SIZE] = "";

        for (size_t i = 0; i < own->list.count; i++)
            if (i == own->program || !is_in_all(shown, count, own->list.items[i]))
                text_append(name, sizeof name, "%s%s", name[0] != '\0' ? " " : "",
                            own->list.items[i]);
        strings_add(names, name);
    }
    for (size_t i = 0; i < count; i++)
        strings_free(&shown[i].list);
    free(shown);
}
