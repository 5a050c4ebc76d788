#include "compare/layout_pattern.h"

#include <string.h>

/* The next name of a path; empty at its end. */
static struct span take_name(struct span *path)
{
    struct span name = {path->text, 0};

    while (path->length > 0 && (name.length == 0 || path->text[0] != '/')) {
        name = path->text[0] == '/' ? (struct span){path->text + 1, 0}
                                    : (struct span){name.text, name.length + 1};
        *path = (struct span){path->text + 1, path->length - 1};
    }
    return name;
}

bool layout_pattern_check(const char *pattern, struct error *error)
{
    struct span rest = span_of(pattern);

    for (struct span name; (name = take_name(&rest)).length > 0;)
        if (!span_equals_ignoring_case(name, "{game}") &&
            !span_equals_ignoring_case(name, "{config}") &&
            memchr(name.text, '{', name.length) != NULL)
            return error_set(
                error, "\"%.*s\" is no field; a whole folder's name may be {game}, {config} or *",
                (int)name.length, name.text);
    return true;
}

bool layout_pattern_has(const char *pattern, const char *field)
{
    return span_contains(span_of(pattern), field);
}

size_t layout_pattern_depth(const char *pattern)
{
    struct span rest = span_of(pattern);
    size_t depth = 0;

    while (take_name(&rest).length > 0)
        depth++;
    return depth;
}

static void join(char field[RUN_NAME_SIZE], struct span name)
{
    char clean[RUN_NAME_SIZE];

    text_clean(clean, sizeof clean, name);
    text_append(field, RUN_NAME_SIZE, "%s%s", field[0] != '\0' ? " " : "", clean);
}

bool layout_pattern_match(const char *pattern, struct span folder, struct layout_match *match)
{
    struct span rest = span_of(pattern);

    *match = (struct layout_match){"", ""};
    for (;;) {
        const struct span wanted = take_name(&rest), name = take_name(&folder);

        if (wanted.length == 0 || name.length == 0)
            return wanted.length == name.length;
        if (span_equals_ignoring_case(wanted, "{game}"))
            join(match->game, name);
        else if (span_equals_ignoring_case(wanted, "{config}"))
            join(match->configuration, name);
        else if (!span_equals_ignoring_case(wanted, "*") &&
                 (wanted.length != name.length || memcmp(wanted.text, name.text, name.length) != 0))
            return false;
    }
}

bool layout_pattern_is_above(const char *pattern, struct span folder)
{
    struct span below = folder;
    struct layout_match match;

    for (size_t depth = layout_pattern_depth(pattern); depth > 0; depth--)
        take_name(&below);
    folder.length -= below.length;
    return take_name(&below).length > 0 && layout_pattern_match(pattern, folder, &match);
}
