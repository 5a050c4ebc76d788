#include "sources/layer_clock.h"

#include <string.h>

#include "layer/log_format.h"
#include "os/file.h"

#define HEAD_BYTES 1024
#define MOST_DIGITS 18

/* NO_CLOCK unless the text starts with a digit. */
static int64_t leading_ns(struct span text)
{
    int64_t ns = text.length > 0 && is_digit(text.text[0]) ? 0 : NO_CLOCK;

    for (size_t i = 0; i < MIN(text.length, MOST_DIGITS) && is_digit(text.text[i]); i++)
        ns = 10 * ns + (text.text[i] - '0');
    return ns;
}

int64_t layer_clock_start_ns(const char *path)
{
    static const char line[] = "\n" LAYER_CLOCK ",";
    char head[HEAD_BYTES] = "";
    const int fd = file_open(path);

    if (fd < 0)
        return NO_CLOCK;
    file_read_at(fd, head, sizeof head - 1, 0);
    file_close(fd);

    const char *found =
        span_starts_with(span_of(head), LAYER_SIGNATURE) ? strstr(head, line) : NULL;
    return found != NULL ? leading_ns(span_of(found + strlen(line))) : NO_CLOCK;
}

struct span layer_clock_cut(struct span text, int64_t until_ns, int64_t *next_ns)
{
    size_t length = 0;

    for (const char *end; (end = memchr(text.text + length, '\n', text.length - length)) != NULL;
         length = (size_t)(end + 1 - text.text)) {
        const int64_t at_ns = leading_ns(span_after(text, length));

        if (at_ns > until_ns) {
            *next_ns = at_ns;
            return (struct span){text.text, length};
        }
    }
    return length > 0 ? (struct span){text.text, length} : text;
}
