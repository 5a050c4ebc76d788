/* The top line: what is being watched, and how it is going. */
#include <math.h>

#include "tui/panes/panes.h"

#define DATED_AFTER_S 60

pane_painter paint_status;

static struct short_text stale_word(const struct input_status *input, const char *silence,
                                    int width)
{
    const char *unexplained = input->is_remote ? "no data arriving for" : "stale";
    const struct short_text age = format_short("○ %s %s", silence != NULL ? silence : unexplained,
                                               format_duration(floor(input->age_s)).text);

    if (input->age_s < DATED_AFTER_S || width < 60)
        return age;

    const struct short_text date = format_date(input->last_frame_date_s, "%Y-%m-%d %H:%M");
    return date.text[0] != '\0' ? format_short("%s, since %s", age.text, date.text) : age;
}

static struct short_text past_word(const struct input_status *input, int width)
{
    const struct playback *playback = input->playback;
    const double back_s = ns_to_s(playback->length_ns - playback->position_ns) +
                          (input->state == STATE_STALE ? input->age_s : 0);
    const struct short_text back = format_duration(floor(back_s));

    if (width < 60)
        return format_short("%s PAST", playback->is_paused ? "‖" : "▶");
    return format_short("%s %s IN THE PAST", playback->is_paused ? "‖ paused" : "▶ playing",
                        back.text);
}

static struct short_text state_word(const struct render_context *context, int width,
                                    enum style *style)
{
    const struct input_status *input = context->input;
    const struct playback *playback = input->playback;

    *style = STYLE_WARN;
    if (playback != NULL && playback->is_loading)
        return (struct short_text){"○ loading"};
    if (pane_is_past(context))
        return past_word(input, width);
    if (playback != NULL && playback->is_paused && input->state != STATE_ENDED)
        return (struct short_text){"‖ paused"};
    if (input->state == STATE_STALE)
        return stale_word(input, snapshot_silence(&context->snapshot), width);
    if (input->state == STATE_WAITING)
        return (struct short_text){"○ waiting"};
    *style = input->state == STATE_ENDED ? STYLE_VALUE : STYLE_GOOD;
    if (input->state == STATE_ENDED)
        return (struct short_text){"■ ended"};
    return playback != NULL ? (struct short_text){"▶ replay"} : (struct short_text){"● live"};
}

static struct sentence describe(const struct snapshot *snapshot)
{
    const struct stream_id *id = snapshot->id;
    struct sentence text = {""};

    if (id->process[0] != '\0' || id->origin[0] != '\0')
        SAY(text, "%s · ", stream_id_name(id));
    SAY(text, "%s · frames %s%s", id->format, pane_series_words[snapshot->basis],
        snapshot->sampled ? ", sampled" : "");
    return text;
}

static void put_status(struct area area, const struct render_context *context)
{
    const struct snapshot *snapshot = &context->snapshot;
    const int width = area.rect.width;
    enum style style = STYLE_PLAIN;
    const struct short_text state = state_word(context, width, &style);
    char label[sizeof(struct sentence)];
    int end = width - 1, x = 1;

    if (snapshot->has_frames && width >= 40)
        end = area_right(area, end, 0, STYLE_PLAIN,
                         format_clock(ns_to_s(snapshot->to_ns - snapshot->from_ns), 0).text) -
              2;
    end = area_right(area, end, 0, style, state.text) - 2;
    if (context->input->is_recording && width >= 40)
        end = area_right(area, end, 0, STYLE_BAD, "rec") - 2;

    area = area_cut(area, 0, 0, end + 1, 1);
    if (end >= 60)
        x = area_text(area, x, 0, STYLE_ACCENT, "frametail") + 2;
    if (context->input->is_demo)
        x = area_text(area, x, 0, STYLE_WARN, "demo") + 1;
    text_clean(label, sizeof label, span_of(context->input->label));
    if (!snapshot->has_frames) {
        area_text(area, x, 0, STYLE_PLAIN, label);
        return;
    }

    /* The basis is always named, so where room is short it is the name that is cut. */
    const char *basis = pane_series_words[snapshot->basis];
    const struct stream_id *id = snapshot->id;
    const int room = area.rect.width - x;
    const struct sentence subject = describe(snapshot);

    if (text_width(subject.text) <= room) {
        area_text(area, x, 0, STYLE_PLAIN, subject.text);
        return;
    }
    if (room >= text_width(basis) + 9) {
        x = area_text(area_cut(area, 0, 0, area.rect.width - text_width(basis) - 3, 1), x, 0,
                      STYLE_PLAIN, id->process[0] != '\0' ? id->process : id->format);
        x = area_text(area, x, 0, STYLE_PLAIN, " · ");
    }
    area_text(area, x, 0, STYLE_PLAIN, basis);
}

/* The past must not be taken for the present, even from across the room and without colour. */
void paint_status(struct area area, const struct render_context *context)
{
    put_status(area, context);
    if (pane_is_past(context))
        area_restyle(area, STYLE_SELECTED);
}
