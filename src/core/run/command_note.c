#include "core/run/command_note.h"

#include <string.h>

#include "base/text.h"
#include "core/run/log_name.h"

#define QUOTED_APOSTROPHE "'\\''"
#define CHARACTER_MAX_BYTES 4

void command_append_quoted(char *out, size_t size, const char *word)
{
    const bool is_plain = word[0] != '\0' && strpbrk(word, " \t\n'\"\\$`&|;<>()*?[]#~!") == NULL;

    text_append(out, size, "%s", is_plain ? "" : "'");
    for (size_t length; *word != '\0'; word += length) {
        length = MAX(strcspn(word, "'"), 1);
        text_append(out, size, "%s%.*s", *word == '\'' ? "'\\'" : "", (int)length, word);
    }
    text_append(out, size, "%s", is_plain ? "" : "'");
}

void command_note_write(char text[NOTE_TEXT_SIZE], const char *program)
{
    const char *name = text_base_name(program), *backslash = strrchr(name, '\\');
    char clean[NOTE_TEXT_SIZE];

    text_clean(clean, sizeof clean, span_of(backslash != NULL ? backslash + 1 : name));
    text[0] = '\0';
    if (clean[0] != '\0')
        command_append_quoted(text, NOTE_TEXT_SIZE, clean);
}

void command_note_cut(char text[NOTE_TEXT_SIZE])
{
    char word[NOTE_TEXT_SIZE];
    size_t length = 0;
    char quote = '\0';

    for (const char *at = text; *at != '\0' && (quote != '\0' || *at != ' '); at++) {
        if (*at == quote)
            quote = '\0';
        else if (quote == '\0' && (*at == '\'' || *at == '"'))
            quote = *at;
        else if (quote == '\0' && at[0] == '\\' && at[1] == '\'')
            word[length++] = *++at;
        else
            word[length++] = *at;
    }
    word[length] = '\0';
    command_note_write(text, word);
}

/* A folder's name has "_" for each byte that is not plain, and the program may be cut short. */
static bool starts_with_program(const char *text, const char *program)
{
    size_t length = 0;

    for (; program[length] != '\0'; length++) {
        if (span_starts_with(span_of(text), QUOTED_APOSTROPHE))
            text += strlen(QUOTED_APOSTROPHE) - 1;
        if (*text == '\0' || (program[length] != '_' && program[length] != *text))
            return false;
        text++;
    }
    return length + 1 >= RUN_FOLDER_PROGRAM_SIZE || *text == '\0' ||
           strchr(" '\";?", *text) != NULL;
}

bool command_note_may_name(const char *text, const char *program)
{
    /* A note that was cut short may have lost the program. */
    if (text[0] == '\0' || strlen(text) + CHARACTER_MAX_BYTES >= NOTE_TEXT_SIZE)
        return true;
    for (const char *at = text; *at != '\0'; at++)
        if ((at == text || strchr(" '\"/\\", at[-1]) != NULL) && starts_with_program(at, program))
            return true;
    return false;
}
