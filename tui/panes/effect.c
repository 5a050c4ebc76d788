/* Before the latest mark and since, side by side. */
#include "output/run/effect_wording.h"
#include "tui/panes/panes.h"

#define LABEL_COLUMNS 10
#define FIGURE_COLUMNS 8
#define TABLE_COLUMNS (LABEL_COLUMNS + 3 * FIGURE_COLUMNS)
#define OUTCOME_LEAST_COLUMNS 14
#define OUTCOME_GAP 3
#define NAME_MARGIN_COLUMNS 24 /* for the corners and the rest of the title */

pane_painter paint_effect;

static enum style style_of(enum effect_outcome outcome)
{
    if (outcome == EFFECT_FASTER)
        return STYLE_GOOD;
    return outcome == EFFECT_SLOWER ? STYLE_WARN : STYLE_VALUE;
}

static struct sentence title_of(const struct mark_effect *effect, int columns)
{
    char name[SECTION_NAME_SIZE + 4];
    struct sentence title = {"Since "};

    text_shorten(name, sizeof name, effect->name, MAX(columns - NAME_MARGIN_COLUMNS, 8));
    if (name[0] != '\0')
        SAY(title, "\"%s\"", name);
    else
        SAY(title, "the mark");
    SAY(title, " at %s", format_clock(ns_to_s(effect->mark_ns), 0).text);
    return title;
}

/* Without room for the sides, there are the changes alone. */
static void put_row(struct area line, const struct effect_row *row, enum style change_style)
{
    const int width = line.rect.width, column = (width - LABEL_COLUMNS) / 3;
    const bool has_sides = column >= FIGURE_COLUMNS;

    area_text(line, 0, 0, STYLE_LABEL, row->label);
    if (has_sides) {
        area_right(line, width - 2 * column, 0, STYLE_PLAIN, row->before.text);
        area_right(line, width - column, 0, pane_value_style(row->since.text), row->since.text);
    }
    area_right(line, width, 0, change_style, row->change.text);
}

static void put_table(struct area area, const struct render_context *context)
{
    const struct mark_effect *effect = &context->effect;
    const int width = area.rect.width, column = (width - LABEL_COLUMNS) / 3;
    const int top = area.rect.height > EFFECT_LIMIT + 1 && column >= FIGURE_COLUMNS;
    const enum effect_figure last = column >= FIGURE_COLUMNS ? EFFECT_SWING : EFFECT_HITCH_TIME;

    if (top > 0) {
        area_right(area, width - 2 * column, 0, STYLE_LABEL, "before");
        area_right(area, width - column, 0, STYLE_LABEL, "since");
        area_right(area, width, 0, STYLE_LABEL, "change");
    }
    for (enum effect_figure figure = 0; figure <= last; figure++) {
        const struct effect_row row = wording_effect_row(&context->snapshot, effect, figure);
        const enum style style = figure == EFFECT_AVERAGE ? style_of(effect->outcome) : STYLE_VALUE;

        put_row(area_line(area, top + (int)figure), &row,
                effect->outcome == EFFECT_TOO_SHORT ? STYLE_LABEL : style);
    }
}

static void put_outcome(struct area area, const struct render_context *context)
{
    const struct mark_effect *effect = &context->effect;
    const bool goes_on =
        context->input->state == STATE_LIVE && context->snapshot.series->trails.is_after_mark;
    struct short_text outcome = format_short("%s", wording_effect_outcome(effect));

    if (effect->outcome == EFFECT_FASTER || effect->outcome == EFFECT_SLOWER)
        outcome = format_short("%s", effect->outcome == EFFECT_FASTER ? "▲ FASTER" : "▼ SLOWER");

    const int y = area_wrap(area, area.rect.height > 3, style_of(effect->outcome), outcome.text);
    area_wrap(area, y, STYLE_LABEL, wording_effect_reason(effect, goes_on).text);
}

static struct short_text lengths_of(const struct mark_effect *effect)
{
    const unsigned stalls = effect->before.stalls + effect->since.stalls;
    struct short_text text =
        format_short("%.0f s vs %.0f s", effect->before.length_s, effect->since.length_s);

    if (stalls > 0)
        SAY(text, ", less %u stall%s", stalls, text_plural(stalls));
    return text;
}

void paint_effect(struct area area, const struct render_context *context)
{
    const struct mark_effect *effect = &context->effect;
    const int spare = area.rect.width - 4 - TABLE_COLUMNS - OUTCOME_GAP;
    const bool is_wide = spare >= OUTCOME_LEAST_COLUMNS;
    const struct sentence title = title_of(effect, area.rect.width);
    const struct short_text lengths = lengths_of(effect);
    const struct area inside = area_box(
        area,
        is_wide ? (struct captions){title.text, NULL, lengths.text, "one try each is no proof"}
                : (struct captions){title.text, NULL, wording_effect_outcome(effect), "no proof"});
    const int table =
        is_wide ? TABLE_COLUMNS + clamp_int((spare - 18) / 3, 0, 4) * 3 : inside.rect.width;

    put_table(area_cut(inside, 0, 0, table, inside.rect.height), context);
    if (is_wide)
        put_outcome(area_cut(inside, table + OUTCOME_GAP, 0, inside.rect.width, inside.rect.height),
                    context);
}
