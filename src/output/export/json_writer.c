#include "output/export/json_writer.h"

#include <string.h>

#define INDENT_COLUMNS 2

static void start_line(const struct json_writer *writer)
{
    fprintf(writer->out, "\n%*s", writer->depth * INDENT_COLUMNS, "");
}

static void start_member(struct json_writer *writer, const char *key)
{
    if (writer->has_members)
        fputc(',', writer->out);
    if (writer->depth > 0)
        start_line(writer);
    if (key != NULL)
        fprintf(writer->out, "\"%s\": ", key);
    writer->has_members = true;
}

static void open_with(struct json_writer *writer, const char *key, char bracket)
{
    start_member(writer, key);
    fputc(bracket, writer->out);
    writer->depth++;
    writer->has_members = false;
}

static void close_with(struct json_writer *writer, char bracket)
{
    ASSERT(writer->depth > 0);
    writer->depth--;
    if (writer->has_members)
        start_line(writer);
    fputc(bracket, writer->out);
    if (writer->depth == 0)
        fputc('\n', writer->out);
    writer->has_members = true;
}

void json_open_object(struct json_writer *writer, const char *key)
{
    open_with(writer, key, '{');
}

void json_open_array(struct json_writer *writer, const char *key)
{
    open_with(writer, key, '[');
}

void json_close_object(struct json_writer *writer)
{
    close_with(writer, '}');
}

void json_close_array(struct json_writer *writer)
{
    close_with(writer, ']');
}

/* A line end inside a string is escaped, so each one here is of the layout. */
static int write_indented(const char *text, size_t length, void *context)
{
    const struct json_writer *writer = context;
    const char *const end = text + length;

    for (const char *line_end; (line_end = memchr(text, '\n', (size_t)(end - text))) != NULL;
         text = line_end + 1) {
        fwrite(text, 1, (size_t)(line_end - text), writer->out);
        start_line(writer);
    }
    fwrite(text, 1, (size_t)(end - text), writer->out);
    return 0;
}

void json_write(struct json_writer *writer, const char *key, json_t *value)
{
    start_member(writer, key);
    json_dump_callback(value, write_indented, writer,
                       JSON_ENCODE_ANY | JSON_REAL_PRECISION(JSON_DIGITS) |
                           JSON_INDENT(INDENT_COLUMNS));
    json_decref(value);
}

void json_write_messages(struct json_writer *writer, const char *key,
                         const struct messages *messages)
{
    json_open_array(writer, key);
    for (size_t i = 0; i < messages->count; i++)
        json_write(writer, NULL, to_json_message(&messages->items[i]));
    json_close_array(writer);
}

char *json_to_text(json_t *value)
{
    char *text = json_dumps(value, JSON_REAL_PRECISION(JSON_DIGITS) | JSON_COMPACT);

    json_decref(value);
    return text;
}

void json_write_text(struct json_writer *writer, const char *key, const char *text,
                     const char *changes)
{
    json_t *object = json_loads(text, 0, NULL);

    ASSERT(json_is_object(object));
    if (changes != NULL) {
        json_t *members = json_loads(changes, 0, NULL);

        json_object_update(object, members);
        json_decref(members);
    }
    json_write(writer, key, object);
}

json_t *json_changes(json_t *before, json_t *after)
{
    for (void *at = json_object_iter(before); at != NULL; at = json_object_iter_next(before, at)) {
        const char *key = json_object_iter_key(at);

        if (json_equal(json_object_iter_value(at), json_object_get(after, key)))
            json_object_del(after, key);
    }
    json_decref(before);
    return after;
}
