#include "output/export/public_text.h"

#include <jansson.h>

#include "output/export/privacy.h"

#define STAND_IN_SIZE 320

/* The JSON objects serve as hash tables. */
static struct {
    struct privacy privacy;
    json_t *stand_ins; /* of each text that has been replaced */
    json_t *uses;      /* how many texts have had each stand-in */
} known;

static void prepare(void)
{
    if (known.stand_ins != NULL)
        return;
    known.privacy = privacy_of_machine();
    known.stand_ins = json_object();
    known.uses = json_object();
}

void public_text_learn(const char *path)
{
    prepare();
    privacy_learn_users(&known.privacy, path);
}

/* The second text that would get a stand-in gets it with " (2)", and so on. */
static const char *stand_in_of(struct span private_text, const char *usual)
{
    char key[PATH_SIZE], text[STAND_IN_SIZE];

    text_format(key, sizeof key, "%.*s", (int)private_text.length, private_text.text);
    if (json_object_get(known.stand_ins, key) == NULL) {
        const int uses = (int)json_integer_value(json_object_get(known.uses, usual)) + 1;

        text_format(text, sizeof text, "%s", usual);
        if (uses > 1)
            text_append(text, sizeof text, " (%d)", uses);
        json_object_set_new_nocheck(known.uses, usual, json_integer(uses));
        json_object_set_new_nocheck(known.stand_ins, key, json_string_nocheck(text));
    }
    return json_string_value(json_object_get(known.stand_ins, key));
}

/* The last name of a path may have names and addresses in it. */
static const char *stand_in_of_path(struct span path)
{
    const struct span last = privacy_last_name(path);
    char name[STAND_IN_SIZE], usual[STAND_IN_SIZE] = "";

    /* A name in the root, as in "RTX 4070 /w DLSS", has no folder to hide. */
    if (path.text[0] == '/' && path.length == last.length + 1)
        text_format(usual, sizeof usual, "/");
    text_format(name, sizeof name, "%.*s", (int)last.length, last.text);
    for (size_t offset = 0; name[offset] != '\0';) {
        const struct private_part part = privacy_find(&known.privacy, name, offset);

        text_append(usual, sizeof usual, "%.*s%s", (int)(part.text.text - name) - (int)offset,
                    name + offset, private_info[part.kind].stand_in);
        offset = (size_t)(part.text.text - name) + part.text.length;
    }
    return stand_in_of(path, usual[0] != '\0' ? usual : private_info[PRIVATE_PATH].stand_in);
}

void public_text(char *out, size_t size, const char *text)
{
    public_text_learn(text);
    out[0] = '\0';
    for (size_t offset = 0; text[offset] != '\0';) {
        const struct private_part part = privacy_find(&known.privacy, text, offset);
        const size_t start = (size_t)(part.text.text - text);

        text_append(out, size, "%.*s", (int)(start - offset), text + offset);
        if (part.kind == PRIVATE_PATH)
            text_append(out, size, "%s", stand_in_of_path(part.text));
        else if (part.kind != PRIVATE_NOTHING)
            text_append(out, size, "%s", stand_in_of(part.text, private_info[part.kind].stand_in));
        offset = start + part.text.length;
    }
}
