/*
 * A command is read twice: by cmd.exe, and then by the C runtime of the program that it starts.
 * Each has its own escape for a quote, "^" and "\", so they may disagree about what is inside
 * quotes.
 */
#include <string.h>

#include "os/shell_draft.h"

const struct shell_syntax shell_syntax = {
    .quotes = "\"", .separators = "&|()\n", .escape = '^', .plain_signs = "_-+./:@\\"};

struct writer {
    struct shell_draft *draft;
    bool shell_is_in_quotes, program_is_in_quotes;
    bool is_escaped;    /* the draft ends in a "^" that takes the next character */
    size_t backslashes; /* at the draft's end */
    /* If the draft ends in a quote that closes: how it was before that. Else `closed_at` is 0. */
    size_t closed_at, backslashes_before_closing;
};

/* Add one character as it is, and follow what it means. */
static void put(struct writer *writer, char c)
{
    const bool is_caret = c == '^' && !writer->is_escaped && !writer->shell_is_in_quotes;
    const bool closes =
        c == '"' && !writer->is_escaped && writer->backslashes == 0 && writer->program_is_in_quotes;

    writer->closed_at = closes ? writer->draft->length : 0;
    writer->backslashes_before_closing = 0;
    shell_draft_add(writer->draft, (struct span){&c, 1});
    writer->shell_is_in_quotes ^= c == '"' && !writer->is_escaped;
    writer->program_is_in_quotes ^= c == '"' && writer->backslashes % 2 == 0;
    writer->is_escaped = is_caret;
    if (!is_caret)
        writer->backslashes = c == '\\' ? writer->backslashes + 1 : 0;
}

/* Backslashes stand for themselves, except before a quote. */
static void double_backslashes(struct writer *writer)
{
    for (size_t left = writer->backslashes; left > 0; left--)
        put(writer, '\\');
}

/* Open or close quotes for both readers. To close and at once open them would give the program a
 * quote, so the closing is taken back. */
static void switch_quotes(struct writer *writer)
{
    const size_t length = writer->draft->length, backslashes = writer->backslashes;

    if (writer->closed_at > 0) {
        shell_draft_cut(writer->draft, writer->closed_at);
        writer->backslashes = writer->backslashes_before_closing;
        writer->closed_at = 0;
        writer->shell_is_in_quotes = !writer->shell_is_in_quotes;
        writer->program_is_in_quotes = true;
        return;
    }
    double_backslashes(writer);
    put(writer, '"');
    writer->closed_at = writer->program_is_in_quotes ? 0 : length;
    writer->backslashes_before_closing = backslashes;
}

static void put_quoted(struct writer *writer, char c)
{
    if (c == '"') {
        if (writer->shell_is_in_quotes)
            switch_quotes(writer);
        double_backslashes(writer);
        for (const char *at = "\\^\""; *at != '\0'; at++)
            put(writer, *at);
        return;
    }
    if (!writer->program_is_in_quotes)
        switch_quotes(writer);
    if (!writer->shell_is_in_quotes && strchr("&|<>^()", c) != NULL)
        put(writer, '^');
    put(writer, c);
    /* Nothing escapes this sign inside quotes, but what a variable holds is not expanded again. */
    if (c == '%') {
        shell_draft_add_variable(writer->draft, "%");
        put(writer, '%');
    }
}

static void put_value(struct writer *writer, const char *value, const char *next)
{
    const bool was_in_quotes = writer->shell_is_in_quotes, is_plain = shell_is_plain(value);

    if (writer->is_escaped)
        shell_draft_cut(writer->draft, writer->draft->length - 1);
    writer->is_escaped = false;
    /* It would be the descriptor in "2>". */
    if (is_digit(value[0]) && value[1] == '\0' && !was_in_quotes && (*next == '<' || *next == '>'))
        put(writer, '^');
    for (; *value != '\0'; value++)
        (is_plain ? put : put_quoted)(writer, *value);
    if (writer->shell_is_in_quotes != was_in_quotes)
        switch_quotes(writer);
}

bool shell_draft_add_pieces(struct shell_draft *draft, const struct strings *pieces,
                            struct error *error)
{
    struct writer writer = {.draft = draft};

    for (size_t i = 0; i < pieces->count; i++) {
        const char *piece = pieces->items[i];

        if (i % 2 == 1) {
            if (strpbrk(piece, "\r\n") != NULL)
                return error_set(error, "cmd.exe cannot pass on a value with a line break in it");
            put_value(&writer, piece, pieces->items[i + 1]);
            continue;
        }
        if (i > 0 && piece[0] == '"') {
            switch_quotes(&writer);
            piece++;
        }
        for (; *piece != '\0'; piece++)
            put(&writer, *piece);
    }
    return true;
}
