#include "output/chart/flags.h"

/* For the widest of the usual fonts, since the reader's is not known. */
#define LETTER_WIDTH 7.6
#define LINE_GAP 3
#define LABEL_GAP 6

static bool covers(const struct flag *flag, double left, double right)
{
    return flag->left - LABEL_GAP < right && left < flag->right + LABEL_GAP;
}

static bool has_room(const struct flags *flags, const struct flag *flag)
{
    for (const struct flag *other = flags->items; other < flags->items + flags->count; other++) {
        if ((other->lane == flag->lane && covers(other, flag->left, flag->right)) ||
            (other->lane > flag->lane && covers(other, flag->x, flag->x)) ||
            (other->lane < flag->lane && covers(flag, other->x, other->x)))
            return false;
    }
    return flag->left >= flags->left && flag->right <= flags->right;
}

bool flags_add(struct flags *flags, double x, double y, const char *label, const char *details)
{
    const double width = LINE_GAP + LETTER_WIDTH * text_width(label);
    struct flag flag = {.x = x, .y = y};

    for (int place = 0; flags->count < FLAGS_MAX && place < 2 * flags->lanes_most; place++) {
        flag.lane = place / 2;
        flag.left = place % 2 == 0 ? x : x - width;
        flag.right = flag.left + width;
        if (!has_room(flags, &flag))
            continue;
        SAY(flag.label, "%s", label);
        SAY(flag.details, "%s", details);
        flags->items[flags->count++] = flag;
        flags->lanes = MAX(flags->lanes, flag.lane + 1);
        return true;
    }
    return false;
}

void flags_put(const struct page *page, const struct flags *flags, double bottom)
{
    for (const struct flag *flag = flags->items; flag < flags->items + flags->count; flag++) {
        const double base = bottom - (flags->lanes - 1 - flag->lane) * FLAG_LANE_HEIGHT;
        const bool is_left = flag->left < flag->x;

        page_enclose(page, "<g class=\"flag\"><title>", flag->details.text, "</title>");
        fprintf(page->out, "<path d=\"M%.1f %.1fV%.1f\"/><circle cx=\"%.1f\" cy=\"%.1f\" r=\"2\"/>",
                flag->x, base - 10, flag->y, flag->x, flag->y);
        svg_label(page, flag->x + (is_left ? -LINE_GAP : LINE_GAP), base,
                  is_left ? "text-anchor=\"end\"" : "", flag->label.text);
        fputs("</g>\n", page->out);
    }
}
