#include "output/run/test_system.h"

#include <string.h>

#include "compare/run_figures.h"

static const struct {
    const char *key, *before;
} notes[TEST_SYSTEM_NOTES] = {{"CPU", ""},       {"GPU", ""}, {"Driver", "driver "},
                              {"RAM", "RAM "},   {"OS", ""},  {"Kernel", "kernel "},
                              {"Resolution", ""}};

void test_system_add_notes(struct test_system *system, const struct strings *run_notes)
{
    for (size_t i = 0; i < TEST_SYSTEM_NOTES; i++) {
        const char *text =
            run_note_if_telling(notes[i].key, run_notes_find(run_notes, notes[i].key));

        if (text != NULL && system->texts[i][0] == '\0')
            text_format(system->texts[i], sizeof system->texts[i], "%s", text);
        system->differs[i] |= text == NULL || strcmp(text, system->texts[i]) != 0;
    }
}

void test_system_add(struct test_system *system, const struct snapshot *snapshot)
{
    struct strings own = run_notes_of(snapshot);

    test_system_add_notes(system, &own);
    strings_free(&own);
}

void test_system_give(const struct test_system *system, struct page *page)
{
    char text[2 * MESSAGE_SIZE] = "";

    for (size_t i = 0; i < TEST_SYSTEM_NOTES; i++)
        if (system->texts[i][0] != '\0' && !system->differs[i])
            text_append(text, sizeof text, "%s%s%s",
                        text[0] != '\0' ? " · " : "Test system: ", notes[i].before,
                        system->texts[i]);
    text_clean_words(page->system, sizeof page->system, text);
}
