#include "sources/decode/scenes.h"

#include <math.h>
#include <string.h>

void scene_column_start(struct scene_column *scenes, const struct header *header)
{
    const char *title = header_has(header, "scene") ? "scene" : "section";

    *scenes = (struct scene_column){.column = header_find(header, title), .title = title};
}

static bool is_whole_number(struct span text)
{
    size_t digits = 0;

    while (digits < text.length && is_digit(text.text[digits]))
        digits++;
    return digits > 0 && digits == text.length;
}

void scene_name(char name[SECTION_NAME_SIZE], const char *word, struct span text)
{
    text = span_trim(text);
    name[0] = '\0';
    if (is_whole_number(text) || span_equals_ignoring_case(text, PICK_ALL) ||
        span_equals_ignoring_case(text, PICK_AUTO))
        text_format(name, SECTION_NAME_SIZE, "%s ", word);
    text_clean(name + strlen(name), SECTION_NAME_SIZE - strlen(name), text);
}

/* An engine's own log may give the time that its scene took to draw under this name. */
static bool is_name(const struct scene_column *scenes, struct span cell)
{
    return !number_is_missing(cell) && header_key(cell) != header_key(span_of(scenes->title)) &&
           (is_whole_number(cell) || isnan(number_parse(cell, SEPARATOR_UNKNOWN)));
}

bool scene_column_read(struct scene_column *scenes, const struct row *row)
{
    const struct span cell = row_cell(row, scenes->column);
    const uint64_t hash = span_hash(cell, 0);
    char name[SECTION_NAME_SIZE];

    if (hash == scenes->cell_hash || span_starts_with(row_cell(row, 0), "#"))
        return false;
    scenes->cell_hash = hash;
    scene_name(name, scenes->title, cell);
    if (name[0] == '\0' || !is_name(scenes, span_trim(cell)) || strcmp(name, scenes->name) == 0)
        return false;
    memcpy(scenes->name, name, sizeof name);
    return true;
}

bool scene_read_mark(struct span text, char name[SECTION_NAME_SIZE])
{
    if (!span_starts_with(text, "#"))
        return false;
    text = span_trim(span_after(text, 1));
    if (!span_starts_with(text, "mark"))
        return false;

    const struct span rest = span_after(text, strlen("mark"));
    if (rest.length > 0 && span_trim(rest).text == rest.text)
        return false;
    scene_name(name, "mark", rest);
    return true;
}
