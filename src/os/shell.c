/* The part of os/shell.h that is the same on every system. */
#include "os/shell.h"

#include <stdlib.h>
#include <string.h>

#include "os/shell_draft.h"
#include "os/system.h"

#define VARIABLE_NAME_SIZE 40

static void name_variable(char name[VARIABLE_NAME_SIZE], size_t index)
{
    text_format(name, VARIABLE_NAME_SIZE, "FRAMETAIL_VALUE_%zu", index + 1);
}

void shell_set_variables(const struct strings *variables)
{
    char name[VARIABLE_NAME_SIZE];

    for (size_t i = 0; i < variables->count; i++) {
        name_variable(name, i);
        system_set_variable(name, variables->items[i]);
    }
}

void shell_draft_add(struct shell_draft *draft, struct span text)
{
    draft->is_too_long |= draft->length + text.length >= SHELL_COMMAND_SIZE;
    if (draft->is_too_long)
        return;
    memcpy(draft->text + draft->length, text.text, text.length);
    draft->length += text.length;
    draft->text[draft->length] = '\0';
}

void shell_draft_add_variable(struct shell_draft *draft, const char *value)
{
    char name[VARIABLE_NAME_SIZE];

    name_variable(name, strings_add_once(draft->variables, value));
    shell_draft_add(draft, span_of(name));
}

void shell_draft_cut(struct shell_draft *draft, size_t length)
{
    draft->length = MIN(length, draft->length);
    draft->text[draft->length] = '\0';
}

bool shell_is_plain(const char *value)
{
    for (; *value != '\0'; value++)
        if (!is_digit(*value) && !is_letter(*value) && (unsigned char)*value < 0x80 &&
            strchr(shell_syntax.plain_signs, *value) == NULL)
            return false;
    return true;
}

bool shell_join(const struct strings *pieces, char command[SHELL_COMMAND_SIZE],
                struct strings *variables, struct error *error)
{
    struct shell_draft draft = {.text = command, .variables = variables};

    ASSERT(pieces->count % 2 == 1);
    command[0] = '\0';
    return shell_draft_add_pieces(&draft, pieces, error) &&
           (!draft.is_too_long || error_set(error, "a command is too long"));
}

/* The length of the "$(...)" or "`...`" that a text starts with, or 0. */
static size_t substitution_length(const char *text)
{
    size_t length = 1, depth = 0;

    if (text[0] == '`') {
        length += strcspn(text + 1, "`");
        return length + (text[length] != '\0');
    }
    if (text[0] != '$' || text[1] != '(')
        return 0;
    do {
        depth += text[length] == '(';
        depth -= text[length] == ')';
    } while (text[++length] != '\0' && depth > 0);
    return length;
}

/* The "&" of "2>&1" is none. */
static bool is_separator(const char *command, const char *at)
{
    return strchr(shell_syntax.separators, *at) != NULL && (at == command || at[-1] != '>');
}

/* Copy the word that starts at a place in a command, and return where it ends. */
static const char *take_word(const char *command, const char *at, char *word)
{
    char quote = '\0';

    while (*at != '\0' &&
           (quote != '\0' || !(*at == ' ' || *at == '\t' || is_separator(command, at)))) {
        size_t length = quote != '\'' ? substitution_length(at) : 0;

        if (*at == quote || (quote == '\0' && strchr(shell_syntax.quotes, *at) != NULL)) {
            quote = (char)(quote == '\0' ? *at : '\0');
            at++;
            continue;
        }
        at += *at == shell_syntax.escape && quote != '\'' && at[1] != '\0';
        length = MAX(length, 1);
        memcpy(word, at, length);
        word += length;
        at += length;
    }
    *word = '\0';
    return at;
}

void shell_split(const char *command, struct strings *words)
{
    char *word = memory_new(strlen(command) + 1, 1);

    for (const char *at = command; *(at += strspn(at, " \t")) != '\0';) {
        if (is_separator(command, at)) {
            strings_add(words, SHELL_SEPARATOR);
            at++;
        } else {
            at = take_word(command, at, word);
            strings_add(words, word);
        }
    }
    free(word);
}
