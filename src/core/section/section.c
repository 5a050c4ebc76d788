#include "core/section/section.h"

#include <inttypes.h>

#include "base/text.h"

const struct section_kind_info section_kind_info[SECTION_KIND_COUNT] = {
    [SECTION_PART] = {"part", "part", "parts", NULL, false},
    [SECTION_STALL] = {"stall", "load or stall", "loads or stalls", NULL, true},
    [SECTION_STARTUP] = {"startup", "start-up", "start-ups", "of start-up", true},
    [SECTION_LIGHT] = {"light", "light screen", "light screens", "with the GPU nearly idle", false},
    [SECTION_BACKGROUND] = {"background", "background", "spells in the background",
                            "in the background", false},
};

const char *section_omission_word(const struct section *section)
{
    static const char *const words[] = {[OMISSION_NONE] = "",
                                        [OMISSION_BY_KIND] = "set aside",
                                        [OMISSION_DROPPED] = "dropped",
                                        [OMISSION_UNPICKED] = "not picked"};

    return words[section->omission];
}

static enum omission default_omission(const struct section *section, bool spares_kinds)
{
    if (section->choice != CHOICE_NONE)
        return section->choice == CHOICE_DROPPED ? OMISSION_DROPPED : OMISSION_NONE;
    if (section_kind_info[section->kind].phrase == NULL || spares_kinds)
        return OMISSION_NONE;
    return OMISSION_BY_KIND;
}

bool section_is_guessed_aside(const struct section *section)
{
    return section->omission == OMISSION_BY_KIND && !section->is_known &&
           section->kind != SECTION_STARTUP;
}

bool section_is_named(const struct section *section, const char *name, bool with_guesses)
{
    return strcmp(section->name, name) == 0 &&
           (section_counts(section) || (with_guesses && (section_is_guessed_aside(section) ||
                                                         section->omission == OMISSION_UNPICKED)));
}

bool section_counts_by_default(const struct section *section)
{
    return default_omission(section, false) == OMISSION_NONE;
}

static bool is_picked(const struct section *section, const char *pick, bool by_name)
{
    char number[24], name[SECTION_NAME_SIZE];

    text_format(number, sizeof number, "%" PRIu64, section->number);
    text_clean(name, sizeof name, span_trim(span_of(pick)));
    return strcmp(pick, PICK_ALL) == 0 || strcmp(pick, number) == 0 ||
           (by_name && name[0] != '\0' && span_equals_ignoring_case(span_of(section->name), name));
}

bool section_is_left_out_of(const struct section *section, const char *pick)
{
    return !section_counts(section) && is_picked(section, pick, true);
}

uint32_t section_decide(struct section *section, struct counting_rule rule)
{
    const struct selection *selection = rule.selection;
    const enum omission usual = default_omission(section, rule.spares_kinds);
    const bool by_name =
        !rule.picks_only_play || (usual == OMISSION_NONE && section->kind != SECTION_STALL);
    enum omission unmatched = selection->count == 0 ? usual : OMISSION_UNPICKED;
    uint32_t matches = 0;

    for (size_t i = 0; i < selection->count; i++) {
        const bool is_auto = strcmp(selection->picks[i], PICK_AUTO) == 0;

        if (is_auto ? usual == OMISSION_NONE : is_picked(section, selection->picks[i], by_name))
            matches |= UINT32_C(1) << i;
        if (is_auto)
            unmatched = usual;
    }
    section->omission = matches != 0 ? OMISSION_NONE : unmatched;
    return matches;
}

void set_aside_add(struct set_aside *set_aside, const struct section *section)
{
    const int64_t length_ns = section_length_ns(section);

    if (section_counts(section))
        return;
    set_aside->total_ns += length_ns;
    if (section->omission == OMISSION_BY_KIND)
        set_aside->by_kind_ns[section->kind] += length_ns;
    else if (section->omission == OMISSION_DROPPED)
        set_aside->dropped_ns += length_ns;
    else
        set_aside->unpicked_ns += length_ns;
}

void set_aside_merge(struct set_aside *set_aside, const struct set_aside *more)
{
    for (enum section_kind kind = 0; kind < SECTION_KIND_COUNT; kind++)
        set_aside->by_kind_ns[kind] += more->by_kind_ns[kind];
    set_aside->dropped_ns += more->dropped_ns;
    set_aside->unpicked_ns += more->unpicked_ns;
    set_aside->total_ns += more->total_ns;
}

bool choices_add(struct choices *choices, struct timed_choice choice)
{
    size_t kept = 0;

    for (size_t i = 0; i < choices->count; i++) {
        const struct timed_choice *old = &choices->items[i];

        if (old->program != choice.program || old->from_ns < choice.from_ns ||
            old->to_ns > choice.to_ns)
            choices->items[kept++] = *old;
    }
    if (kept == CHOICES_MAX)
        return false;
    choices->items[kept] = choice;
    choices->count = kept + 1;
    return true;
}

enum section_choice choices_at(const struct timed_choice *choices, size_t count, int64_t at_ns,
                               int64_t *until_ns)
{
    enum section_choice found = CHOICE_NONE;

    *until_ns = INT64_MAX;
    for (size_t i = 0; i < count; i++) {
        if (choices[i].from_ns > at_ns) {
            *until_ns = MIN(*until_ns, choices[i].from_ns);
        } else if (choices[i].to_ns > at_ns) {
            *until_ns = MIN(*until_ns, choices[i].to_ns);
            found = choices[i].choice;
        }
    }
    return found;
}
