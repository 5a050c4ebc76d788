#include "os/windows/command_line.h"

#include <string.h>
#include <windows.h>

#include "base/text.h"

#define BLANKS_AND_QUOTE " \t\n\v\""
#define SHELL_SPECIALS " \t&|<>^(),;="
#define SHELL_START " /d /v:off /s /c \""

void command_line_shell(char path[PATH_SIZE])
{
    path[GetSystemDirectoryA(path, PATH_SIZE)] = '\0';
    text_append(path, PATH_SIZE, "\\cmd.exe");
}

/* Backslashes are literal except before a quote, where each pair stands for one. */
static char *put_word(char *out, const char *word, const char *specials)
{
    const bool is_quoted = word[0] == '\0' || strpbrk(word, specials) != NULL;
    size_t backslashes = 0;

    if (is_quoted)
        *out++ = '"';
    for (;; word++) {
        size_t escapes = *word == '\0' && is_quoted ? backslashes : 0;

        if (*word == '"')
            escapes = backslashes + 1;
        memset(out, '\\', escapes);
        out += escapes;
        if (*word == '\0')
            break;
        backslashes = *word == '\\' ? backslashes + 1 : 0;
        *out++ = *word;
    }
    if (is_quoted)
        *out++ = '"';
    return out;
}

static char *put_text(char *out, const char *text)
{
    while (*text != '\0')
        *out++ = *text++;
    return out;
}

/* cmd.exe has no way to quote these. It would run part of one, or put a variable in its place. */
static bool suits_batch_file(char *const *arguments, struct error *error)
{
    size_t percent_signs = 0;

    for (; *arguments != NULL; arguments++) {
        for (const char *at = *arguments; *at != '\0'; at++)
            percent_signs += *at == '%';
        if (strpbrk(*arguments, "\"\r\n") != NULL || percent_signs > 1)
            return error_set(error, "a batch file's arguments cannot hold a quote, a line break "
                                    "or two percent signs");
    }
    return true;
}

static bool is_shell_command(const char *program, char *const *arguments, size_t index)
{
    return span_ends_with(span_of(program), "\\cmd.exe") && index >= 2 &&
           arguments[index + 1] == NULL &&
           span_equals_ignoring_case(span_of(arguments[index - 2]), "/s") &&
           span_equals_ignoring_case(span_of(arguments[index - 1]), "/c");
}

bool command_line_make(struct command_line *line, const char *program, char *const *arguments,
                       struct error *error)
{
    const bool is_batch =
        span_ends_with(span_of(program), ".bat") || span_ends_with(span_of(program), ".cmd");
    size_t size = 4 * PATH_SIZE + sizeof SHELL_START;

    if (is_batch && !suits_batch_file(arguments, error))
        return false;
    for (size_t i = 0; arguments[i] != NULL; i++)
        size += 2 * strlen(arguments[i]) + sizeof " \"\"";
    if (is_batch)
        command_line_shell(line->program);
    else
        text_format(line->program, sizeof line->program, "%s", program);
    line->text = memory_new(size, 1);

    char *out = put_word(line->text, line->program, BLANKS_AND_QUOTE);
    if (is_batch)
        out = put_word(put_text(out, SHELL_START), program, SHELL_SPECIALS);
    for (size_t i = 0; arguments[i] != NULL; i++) {
        *out++ = ' ';
        if (is_shell_command(program, arguments, i))
            out = put_text(put_text(put_text(out, "\""), arguments[i]), "\"");
        else
            out = put_word(out, arguments[i], is_batch ? SHELL_SPECIALS : BLANKS_AND_QUOTE);
    }
    put_text(out, is_batch ? "\"" : "");
    return true;
}
