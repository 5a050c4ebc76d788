/* The game's swap chains: their numbers, their presents, and the end of the last one. */
#ifndef FRAMETAIL_LAYER_SWAP_CHAINS_H
#define FRAMETAIL_LAYER_SWAP_CHAINS_H

#include "layer/objects.h"

/* Let go of what the game has not destroyed before its device or its instance. */
void swap_chains_leave_device(const struct device *device);
void swap_chains_leave_instance(const struct instance *instance);
/* In the child of a fork, where the parent's swap chains do not count as alive. */
void swap_chains_forget(void);

#endif
