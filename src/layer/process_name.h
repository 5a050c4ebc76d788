/* The name of the program that the layer is in. It never holds arguments, which may be secret. */
#ifndef FRAMETAIL_LAYER_PROCESS_NAME_H
#define FRAMETAIL_LAYER_PROCESS_NAME_H

#include <limits.h>

void process_name(char name[NAME_MAX + 1]);

#endif
