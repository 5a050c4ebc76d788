/* A value that is not plain reaches sh in a variable, so no mistake about quotes can run it. */
#include <string.h>

#include "os/shell_draft.h"

#define NESTING_MAX 64
#define DELIMITER_SIZE 128

const struct shell_syntax shell_syntax = {
    .quotes = "'\"", .separators = ";&|()\n", .escape = '\\', .plain_signs = "_-+./:@="};

enum context {
    CONTEXT_COMMAND, /* also inside brackets and $(...) */
    CONTEXT_BACKQUOTES,
    CONTEXT_SINGLE_QUOTES,
    CONTEXT_DOUBLE_QUOTES,
    CONTEXT_ARITHMETIC,
    CONTEXT_DOCUMENT, /* a here-document */
    CONTEXT_QUOTED_DOCUMENT,
};

/* How sh reads the end of a text. */
struct scan {
    enum context outer[NESTING_MAX], context;
    size_t depth;
    bool is_escaped; /* it ends in a backslash that takes the next character */
    /* Of a here-document that starts on the next line, or empty. */
    char delimiter[DELIMITER_SIZE];
    bool has_quoted_delimiter;
};

static void enter(struct scan *scan, enum context context)
{
    if (scan->depth < NESTING_MAX)
        scan->outer[scan->depth++] = scan->context;
    scan->context = context;
}

static void leave(struct scan *scan)
{
    if (scan->depth > 0)
        scan->context = scan->outer[--scan->depth];
}

static bool is_unquoted(enum context context)
{
    return context == CONTEXT_COMMAND || context == CONTEXT_BACKQUOTES;
}

/* Each of these reads on from a place in the text, and returns the next place. */

static const char *scan_delimiter(struct scan *scan, const char *at)
{
    at += *at == '-';
    for (at += strspn(at, " \t"); strchr(" \t\n;&|<>()", *at) == NULL; at++)
        if (strchr("'\"\\", *at) != NULL)
            scan->has_quoted_delimiter = true;
        else
            text_append(scan->delimiter, sizeof scan->delimiter, "%c", *at);
    return at;
}

static const char *scan_document(struct scan *scan, const char *at)
{
    for (;;) {
        const char *start = at + strspn(at, "\t");
        const struct span line = {start, strcspn(start, "\n")};

        at = start + line.length;
        if (*at == '\0') {
            enter(scan, scan->has_quoted_delimiter ? CONTEXT_QUOTED_DOCUMENT : CONTEXT_DOCUMENT);
            for (size_t i = line.length; i-- > 0 && start[i] == '\\';)
                scan->is_escaped = !scan->is_escaped && !scan->has_quoted_delimiter;
            return at;
        }
        at++;
        if (span_equals(line, span_of(scan->delimiter)))
            break;
    }
    scan->delimiter[0] = '\0';
    scan->has_quoted_delimiter = false;
    return at;
}

static const char *scan_unquoted(struct scan *scan, const char *text, const char *at)
{
    if (*at == '#' && (at == text || strchr(" \t\n;&|(", at[-1]) != NULL))
        return at + strcspn(at, "\n");
    if (at[0] == '<' && at[1] == '<')
        return scan_delimiter(scan, at + 2);
    if (*at == '\n' && scan->delimiter[0] != '\0')
        return scan_document(scan, at + 1);
    if (*at == '\'')
        enter(scan, CONTEXT_SINGLE_QUOTES);
    else if (*at == '"')
        enter(scan, CONTEXT_DOUBLE_QUOTES);
    else if (*at == '(')
        enter(scan, CONTEXT_COMMAND);
    else if (*at == ')' && scan->context == CONTEXT_COMMAND)
        leave(scan);
    return at + 1;
}

static const char *scan_next(struct scan *scan, const char *text, const char *at)
{
    static const char closings[] = {[CONTEXT_BACKQUOTES] = '`',
                                    [CONTEXT_SINGLE_QUOTES] = '\'',
                                    [CONTEXT_DOUBLE_QUOTES] = '"',
                                    [CONTEXT_ARITHMETIC] = ')',
                                    [CONTEXT_QUOTED_DOCUMENT] = '\0'};

    if (*at == closings[scan->context]) {
        leave(scan);
    } else if (scan->context == CONTEXT_SINGLE_QUOTES) {
        return at + 1;
    } else if (*at == '\\') {
        scan->is_escaped = at[1] == '\0';
        at += !scan->is_escaped;
    } else if (*at == '`') {
        enter(scan, CONTEXT_BACKQUOTES);
    } else if (at[0] == '$' && at[1] == '(') {
        enter(scan, at[2] == '(' ? CONTEXT_ARITHMETIC : CONTEXT_COMMAND);
        at++;
    } else if (*at == '(' && scan->context == CONTEXT_ARITHMETIC) {
        enter(scan, CONTEXT_ARITHMETIC);
    } else if (is_unquoted(scan->context)) {
        return scan_unquoted(scan, text, at);
    }
    return at + 1;
}

/* Whether even a plain value would be read as more of "$NAME", or as the descriptor in "2>". */
static bool would_merge(const struct shell_draft *draft, const char *value, const char *next)
{
    size_t start = draft->length;

    while (start > 0 && strchr("-+./:@=", draft->text[start - 1]) == NULL &&
           shell_is_plain((const char[]){draft->text[start - 1], '\0'}))
        start--;
    return (start > 0 && draft->text[start - 1] == '$') ||
           (is_digit(value[0]) && (next[0] == '<' || next[0] == '>'));
}

static bool add_value(struct shell_draft *draft, const char *value, const char *next,
                      struct error *error)
{
    struct scan scan = {.context = CONTEXT_COMMAND};

    for (const char *at = draft->text; *at != '\0';)
        at = scan_next(&scan, draft->text, at);
    if (scan.is_escaped && is_unquoted(scan.context))
        shell_draft_cut(draft, draft->length - 1);
    else if (scan.is_escaped)
        shell_draft_add(draft, span_of("\\"));

    /* Some shells would run what such a variable holds inside $((...)). */
    const bool takes_variable =
        scan.context != CONTEXT_ARITHMETIC && scan.context != CONTEXT_QUOTED_DOCUMENT;
    if (value[0] == '\0' ||
        (shell_is_plain(value) && !(takes_variable && would_merge(draft, value, next)))) {
        shell_draft_add(draft, span_of(value));
        return true;
    }
    if (!takes_variable)
        return error_set(
            error, "the value \"%s\" cannot stand in $((...)) or in a quoted here-document", value);

    /* ${NAME+"$NAME"} is one word, inside double quotes or not. */
    const char *quote = scan.context == CONTEXT_SINGLE_QUOTES ? "'" : "";
    shell_draft_add(draft, span_of(quote));
    shell_draft_add(draft, span_of("${"));
    shell_draft_add_variable(draft, value);
    shell_draft_add(draft, span_of("+\"$"));
    shell_draft_add_variable(draft, value);
    shell_draft_add(draft, span_of("\"}"));
    shell_draft_add(draft, span_of(quote));
    return true;
}

bool shell_draft_add_pieces(struct shell_draft *draft, const struct strings *pieces,
                            struct error *error)
{
    for (size_t i = 0; i < pieces->count; i++)
        if (i % 2 == 0)
            shell_draft_add(draft, span_of(pieces->items[i]));
        else if (!add_value(draft, pieces->items[i], pieces->items[i + 1], error))
            return false;
    return true;
}
