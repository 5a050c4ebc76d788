/*
 * A command is read twice: by cmd.exe, and then by the C runtime of the program that it starts.
 * Each has its own escape for a quote, "^" and "\", so they may disagree about what is inside
 * quotes.
 */
#include <string.h>

#include "os/shell_draft.h"

const struct shell_syntax shell_syntax = {
    .quotes = "\"", .separators = "&|()\n", .escape = '^', .plain_signs = "_-+./:@\\"};

#define SHELL_SIGNS "&|<>^()"

struct writer {
    struct shell_draft *draft;
    bool has_signs_ahead; /* in the shell text that is still to come */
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

static void put_text(struct writer *writer, const char *text)
{
    for (; *text != '\0'; text++)
        put(writer, *text);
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

/* cmd.exe takes the program's escaped quote for a real one, unless it is hidden. That is done only
 * where it matters, since Wine's cmd.exe misreads a hidden one. */
static void put_quote(struct writer *writer, bool is_hidden)
{
    if (is_hidden && writer->shell_is_in_quotes)
        switch_quotes(writer);
    double_backslashes(writer);
    put(writer, '\\');
    if (is_hidden)
        put(writer, '^');
    put(writer, '"');
}

/* Nothing escapes it, but with a quote on either side it is next to no variable's name. */
static void put_percent_sign(struct writer *writer)
{
    switch_quotes(writer);
    put(writer, '%');
    switch_quotes(writer);
}

static void put_quoted(struct writer *writer, const char *value)
{
    bool is_second = false; /* the next quote is the second of a pair */

    for (; *value != '\0'; value++) {
        if (*value == '"') {
            const bool has_partner = is_second || strchr(value + 1, '"') != NULL;

            put_quote(writer, !has_partner && writer->has_signs_ahead);
            is_second = !is_second;
            continue;
        }
        if (!writer->program_is_in_quotes)
            switch_quotes(writer);
        if (!writer->shell_is_in_quotes && strchr(SHELL_SIGNS, *value) != NULL)
            put(writer, '^');
        if (*value == '%')
            put_percent_sign(writer);
        else
            put(writer, *value);
    }
}

static void put_value(struct writer *writer, const char *value, const char *next)
{
    const bool was_in_quotes = writer->program_is_in_quotes;

    if (writer->is_escaped)
        shell_draft_cut(writer->draft, writer->draft->length - 1);
    writer->is_escaped = false;
    /* It would be the descriptor in "2>". */
    if (is_digit(value[0]) && value[1] == '\0' && !writer->shell_is_in_quotes &&
        (*next == '<' || *next == '>'))
        put(writer, '^');
    if (shell_is_plain(value))
        put_text(writer, value);
    else
        put_quoted(writer, value);
    if (writer->program_is_in_quotes != was_in_quotes)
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
            writer.has_signs_ahead = false;
            for (size_t later = i + 1; later < pieces->count; later += 2)
                writer.has_signs_ahead |= strpbrk(pieces->items[later], SHELL_SIGNS) != NULL;
            put_value(&writer, piece, pieces->items[i + 1]);
            continue;
        }
        if (i > 0 && piece[0] == '"') {
            switch_quotes(&writer);
            piece++;
        }
        put_text(&writer, piece);
    }
    return true;
}
