#include "base/lists.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"

void strings_add(struct strings *list, const char *text)
{
    list->items = memory_grow(list->items, list->count, &list->capacity, sizeof *list->items);
    list->items[list->count++] = text_copy(text);
}

size_t strings_find(const struct strings *list, const char *text)
{
    size_t index = 0;

    while (index < list->count && strcmp(list->items[index], text) != 0)
        index++;
    return index;
}

bool strings_has_start(const struct strings *list, const char *start)
{
    for (size_t i = 0; i < list->count; i++)
        if (strncmp(list->items[i], start, strlen(start)) == 0)
            return true;
    return false;
}

size_t strings_add_once(struct strings *list, const char *text)
{
    const size_t index = strings_find(list, text);

    if (index == list->count)
        strings_add(list, text);
    return index;
}

char **strings_as_arguments(struct strings *list)
{
    list->items = memory_grow(list->items, list->count, &list->capacity, sizeof *list->items);
    list->items[list->count] = NULL;
    return list->items;
}

void strings_free(struct strings *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
    *list = (struct strings){0};
}

void messages_add(struct messages *messages, const char *code, const char *format, ...)
{
    char raw[2 * MESSAGE_SIZE];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(raw, sizeof raw, format, arguments);
    va_end(arguments);

    struct message message = {.code = code};
    text_clean_words(message.text, sizeof message.text, raw);
    messages_append(messages, &message);
}

void messages_set_subject(struct messages *messages, size_t first, const char *format, ...)
{
    char raw[2 * SUBJECT_SIZE];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(raw, sizeof raw, format, arguments);
    va_end(arguments);
    for (size_t i = first; i < messages->count; i++)
        if (messages->items[i].subject[0] == '\0')
            text_clean_words(messages->items[i].subject, SUBJECT_SIZE, raw);
}

void messages_append(struct messages *messages, const struct message *message)
{
    messages->items =
        memory_grow(messages->items, messages->count, &messages->capacity, sizeof *messages->items);
    messages->items[messages->count++] = *message;
}

void messages_free(struct messages *messages)
{
    free(messages->items);
    *messages = (struct messages){0};
}
