#include "core/cause/thread_names.h"

#include <string.h>

#include "base/text.h"

static struct span without_number(const char *name)
{
    struct span span = span_of(name);

    while (span.length > 0 && is_digit(name[span.length - 1]))
        span.length--;
    return span;
}

bool thread_name_compiles_shaders(const char *name)
{
    static const char *const prefixes[] = {"dxvk-shader", "dxvk-pcompiler", "PSOPrecompile"};
    /* Mesa calls a queue's threads "PROGRAM:QUEUE0". */
    static const char *const queues[] = {":sh", ":shlo", ":zcfq"};

    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (span_starts_with(span_of(name), prefixes[i]))
            return true;
    for (size_t i = 0; i < COUNT_OF(queues); i++)
        if (span_ends_with(without_number(name), queues[i]))
            return true;
    return false;
}

bool thread_name_renders_in_software(const char *name)
{
    return span_starts_with(span_of(name), "llvmpipe") ||
           span_starts_with(span_of(name), "SwiftShader");
}

bool thread_name_is_of_a_pool(const char *name)
{
    static const char *const words[] = {"job", "work", "pool", "task", "spin"};

    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (span_contains(span_of(name), words[i]))
            return true;
    return false;
}

bool thread_names_are_alike(const char *left, const char *right)
{
    const size_t length = without_number(left).length;

    return length == without_number(right).length && memcmp(left, right, length) == 0;
}
