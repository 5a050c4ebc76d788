/* Adds each of its arguments to the file "arguments" as a line, as the C runtime has split them. */
#include <stdio.h>

int main(int argc, char **argv)
{
    FILE *file = fopen("arguments", "ab");

    if (file == NULL)
        return 1;
    for (int i = 1; i < argc; i++)
        fprintf(file, "%s\n", argv[i]);
    return fclose(file) != 0;
}
