/* The panes that are only words: waiting, notices and hints. */
#include <math.h>

#include "tui/panes/panes.h"

#define MESSAGE_COLUMNS 72

pane_painter paint_waiting, paint_notices, paint_hints;

/* Each sentence starts a line, so that a command in one is seldom broken. Returns the next row. */
static int put_sentences(struct area area, const char *text, int *widest)
{
    int y = 0;

    for (const char *end = text; *text != '\0'; text = end + strspn(end, " ")) {
        const char *stop = strstr(text, ". ");
        struct sentence sentence = {""};

        end = stop != NULL ? stop + 1 : text + strlen(text);
        SAY(sentence, "%.*s", (int)(end - text), text);
        *widest = MAX(*widest, MIN(text_width(sentence.text), area.rect.width));
        y = area_wrap(area, y, y == 0 ? STYLE_VALUE : STYLE_PLAIN, sentence.text);
    }
    return y;
}

/* Which loggers are ready, and the one next step. Returns the next row. */
static int put_guidance(struct area area, const struct input_status *input)
{
    const char *unlogged = input->unlogged_game;
    int y = area_wrap(area, 0, STYLE_VALUE, "Waiting for a game.") + 1;

    for (size_t i = 0; i < input->loggers->count; i++)
        y = area_wrap(area, y, STYLE_LABEL, input->loggers->items[i]);
    y = area_wrap(area, y + 1, STYLE_ACCENT, "Next step");
    return area_wrap(area, y, unlogged != NULL ? STYLE_WARN : STYLE_PLAIN,
                     unlogged != NULL ? unlogged : input->next_step);
}

static void paint_guidance(struct area area, const struct input_status *input)
{
    const int width = MIN(MESSAGE_COLUMNS, area.rect.width);
    const int lines = put_guidance(area_cut(area, 0, 0, width, 0), input);

    put_guidance(
        area_cut(area, (area.rect.width - width) / 2, (area.rect.height - lines) / 2, width, lines),
        input);
}

void paint_waiting(struct area area, const struct render_context *context)
{
    const struct snapshot *snapshot = &context->snapshot;
    const struct playback *playback = context->input->playback;
    struct sentence message = {""};

    if (playback != NULL && playback->is_loading)
        SAY(message, "Loading, %s rows so far%s. Press q to stop.",
            format_count(context->loaded_rows).text,
            isnan(playback->loaded_share)
                ? ""
                : format_short(" (%.0f%%)", 100 * playback->loaded_share).text);
    else if (snapshot->log.is_skipping)
        SAY(message, "Frames are coming. Leaving out the first %s, as --skip asks.",
            format_duration(ns_to_s(snapshot->measure.skip_ns)).text);
    else if (snapshot->log.stream_count > 0)
        SAY(message, "Waiting: %s. Press p to pick one.", wording_no_frames(snapshot).text);
    else
        text_clean(message.text, sizeof message.text, span_of(context->input->waiting));

    if (area.rect.height >= 7 && area.rect.width >= 30)
        area = area_box(area, (struct captions){0});
    if (context->input->loggers != NULL && snapshot->log.stream_count == 0) {
        paint_guidance(area, context->input);
        return;
    }

    int width = 0;
    const int lines = put_sentences(area_cut(area, 0, 0, MESSAGE_COLUMNS, 0), message.text, &width);
    put_sentences(
        area_cut(area, (area.rect.width - width) / 2, (area.rect.height - lines) / 2, width, lines),
        message.text, &width);
}

void paint_notices(struct area area, const struct render_context *context)
{
    const int count = (int)context->notices.count, rows = area.rect.height;

    for (int y = 0; y < MIN(rows, count); y++) {
        const char *message = context->notices.items[y].text;
        const enum style style = y == 0 && context->input->trouble != NULL ? STYLE_BAD : STYLE_WARN;
        int end = area.rect.width;

        if (y == rows - 1 && count > rows)
            end = area_right(area, end - 1, y, STYLE_LABEL,
                             format_short("+%d: w", count - rows).text) -
                  1;
        else if (text_width(message) + 3 > end)
            end = area_right(area, end - 1, y, STYLE_LABEL, "w") - 1;
        area_put(area, 1, y, style, '!');
        area_text(area_cut(area, 0, y, end, 1), 3, 0, style, message);
    }
}

void paint_hints(struct area area, const struct render_context *context)
{
    const struct view *view = context->view;
    const unsigned scopes = pane_key_scopes(context);
    int x = 1;

    if (view->message.text[0] != '\0')
        x = area_text(area, x, 0, STYLE_VALUE, view->message.text) + 2;
    if (view->has_marked)
        x = area_hint(area, x, "Enter", "name it");
    for (const struct binding *binding = bindings; binding < bindings + binding_count; binding++)
        if (binding->hint != NULL && (binding->scopes & scopes) != 0)
            x = area_hint(area, x, binding->name, binding->hint);
}
