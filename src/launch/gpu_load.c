#include "launch/gpu_load.h"

#include <math.h>

#include "os/directory.h"
#include "os/file.h"
#include "sources/decode/numbers.h"

struct gpu_load gpu_load_open(const char *pattern)
{
    struct gpu_load load = {0};
    struct strings files = {0};

    directory_match(pattern, &files);
    for (size_t i = 0; i < files.count && load.count < GPU_LOAD_FILES_MAX; i++) {
        const int fd = file_open(files.items[i]);

        if (fd >= 0)
            load.fds[load.count++] = fd;
    }
    strings_free(&files);
    return load;
}

double gpu_load_read_pct(const struct gpu_load *load)
{
    double busiest_pct = NAN;

    for (size_t i = 0; i < load->count; i++) {
        char text[16];
        const int64_t got = file_read_at(load->fds[i], text, sizeof text, 0);
        if (got > 0)
            busiest_pct =
                fmax(busiest_pct,
                     number_parse((struct span){text, (size_t)got - (text[got - 1] == '\n')}, '.'));
    }
    return busiest_pct;
}

void gpu_load_close(struct gpu_load *load)
{
    while (load->count > 0)
        file_close(load->fds[--load->count]);
}
