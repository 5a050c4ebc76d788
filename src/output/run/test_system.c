#include "output/run/test_system.h"

#include <string.h>

#include "compare/likeness.h"

static const struct {
    const char *key, *before;
} notes[TEST_SYSTEM_NOTES] = {{"CPU", ""},       {"GPU", ""}, {"Driver", "driver "},
                              {"RAM", "RAM "},   {"OS", ""},  {"Kernel", "kernel "},
                              {"Resolution", ""}};

const char *test_system_key(size_t index)
{
    return notes[index].key;
}

void test_system_add_note(struct test_system *system, size_t index, const char *text)
{
    if (text != NULL && system->texts[index][0] == '\0')
        text_format(system->texts[index], sizeof system->texts[index], "%s", text);
    system->differs[index] |= text == NULL || strcmp(text, system->texts[index]) != 0;
}

void test_system_add(struct test_system *system, const struct snapshot *snapshot)
{
    for (size_t i = 0; i < TEST_SYSTEM_NOTES; i++)
        test_system_add_note(system, i, likeness_note_of(snapshot, notes[i].key));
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
