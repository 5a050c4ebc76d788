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
    messages->items =
        memory_grow(messages->items, messages->count, &messages->capacity, sizeof *messages->items);
    messages->items[messages->count].code = code;
    text_clean(messages->items[messages->count++].text, MESSAGE_SIZE, span_of(raw));
}

void messages_free(struct messages *messages)
{
    free(messages->items);
    *messages = (struct messages){0};
}
