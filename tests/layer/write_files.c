/* Write the layer's files into a state folder as a launch does, and print the data folder. */
#include <stdio.h>

#include "launch/layer_files.h"

int main(int argc, char **argv)
{
    char folder[PATH_SIZE];
    struct error error;

    if (argc != 2) {
        fputs("usage: write_files STATE-FOLDER\n", stderr);
        return STATUS_USAGE;
    }
    if (!layer_files_write(argv[1], folder, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return STATUS_FAILED;
    }
    puts(folder);
    return STATUS_OK;
}
